"""A year of nights under cron: `python -m benchmarks.year [--keep DIR]`. It takes about an hour.

Each night a day's notes arrive, and `e1brief run` publishes its briefs in a new process whose clock is set
to just after the cutoff. Exits 1 if a night after a year costs much more than one after a month.
"""

import argparse
import datetime as dt
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.stretched import ORIGINAL, empty_workspace, stretched_days, write
from e1brief.pipeline.windows import DAY, cutoff_on, day_of
from e1brief.workers.clock import now
from e1brief.workers.ledger.connection import open_ledger
from e1brief.workers.workspace.settings import open_workspace
from tests.support.clock import VARIABLE, Clock

MONTH, YEAR = 28, 364
NIGHTS = 14
"""This many nights are compared after each. Both stretches are made from the same days of the corpus."""
MOST_GROWTH = 1.25
AFTER_THE_CUTOFF = dt.timedelta(minutes=5)
WITH_THE_SET_CLOCK = "import tests.support.clock; from e1brief.ops.cli.main import main; main()"


class Night(NamedTuple):
    processor_seconds: float
    added_megabytes: float


def nights(root: Path) -> Iterator[Night]:
    settings, clock = open_workspace(root).settings, Clock(root.with_name("clock"))
    day, size = day_of(now(), settings), 0.0
    for notes in stretched_days():
        day += DAY
        for path, text in notes:
            write(root / path.replace("{day}", str(day)), text)
        clock.set(cutoff_on(day, settings) + AFTER_THE_CUTOFF)
        start, before = time_of_children(), size
        subprocess.run(
            [sys.executable, "-c", WITH_THE_SET_CLOCK, "run", root],
            env=os.environ | {VARIABLE: str(clock.file)},
            stdout=subprocess.DEVNULL,
            check=True,
        )
        size = ledger_megabytes(root)
        yield Night(time_of_children() - start, size - before)


def time_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def ledger_megabytes(root: Path) -> float:
    with open_ledger(root) as ledger:
        file = ledger.file
    assert file
    return file.stat().st_size / 1e6


def mean(some: list[Night]) -> Night:
    return Night(*map(statistics.mean, zip(*some, strict=True)))


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.year", description=__doc__)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="copy both workspaces there, for profiling")
    keep = parser.parse_args().keep
    print(f"The notes are stretched from {ORIGINAL}.")
    costs = []
    with tempfile.TemporaryDirectory() as folder:
        root = empty_workspace(Path(folder), settle_seconds=0)
        lived, passed = nights(root), 0
        for age in (MONTH, YEAR):
            costs.append(cost := mean(list(islice(lived, age - passed, age - passed + NIGHTS))))
            passed = age + NIGHTS
            print(
                f"Nights {age + 1} to {passed}: {cost.processor_seconds:.1f} s of processor time and "
                f"{cost.added_megabytes:.2f} MB a night. The ledger has {ledger_megabytes(root):.0f} MB.",
                flush=True,
            )
            if keep:
                shutil.copytree(folder, keep / str(passed))
    return int(any(late > MOST_GROWTH * early for early, late in zip(*costs, strict=True)))


if __name__ == "__main__":
    sys.exit(main())
