"""Sets the wall clock of this process, and of every process started through `tests.support.faulty`.

The monotonic clock and the times that the kernel gives to files stay true, as after a real step.
"""

import datetime as dt
import os
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from e1brief.workers import clock as product_clock

VARIABLE = "CLOCK_OFFSET_FILE"


def shifted_time():
    file = os.environ.get(VARIABLE)
    return time.time() + (float(Path(file).read_text()) if file else 0)


class Clock:
    def __init__(self, file):
        self.file = file
        self._write(0)

    def set(self, moment):
        """It runs on from there."""
        self._write(moment.timestamp() - time.time())

    def step(self, **span):
        """It takes the keywords of `timedelta`, as in `step(hours=-1)`."""
        self._write(float(self.file.read_text()) + dt.timedelta(**span).total_seconds())

    def _write(self, offset):
        self.file.with_suffix(".new").write_text(str(offset))
        self.file.with_suffix(".new").replace(self.file)


@pytest.fixture
def clock(tmp_path_factory, monkeypatch):
    made = Clock(tmp_path_factory.mktemp("clock") / "offset")
    monkeypatch.setenv(VARIABLE, str(made.file))
    return made


product_clock.time = SimpleNamespace(time=shifted_time)
