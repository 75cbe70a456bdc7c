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
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.stretched import ORIGINAL, empty_workspace, stretched_days, write
from e1brief.pipeline.windows import DAY, cutoff_on, day_of
from e1brief.workers.clock import now
from e1brief.workers.days.archive import Archive
from e1brief.workers.ledger.connection import open_ledger
from e1brief.workers.workspace.settings import open_workspace
from tests.support.clock import VARIABLE, Clock

AGES = {"month": 28, "year": 364}
NIGHTS = 14
"""This many nights are compared at each age. Both stretches are made from the same days of the corpus."""
MOST_GROWTH = 1.25
AFTER_THE_CUTOFF = dt.timedelta(minutes=5)
WITH_THE_SET_CLOCK = "import tests.support.clock; from e1brief.ops.cli.main import main; main()"


class Night(NamedTuple):
    processor_seconds: float
    added_megabytes: float


def nights(root: Path, age: int) -> Iterator[Night]:
    """Go on with a workspace that has had that many nights."""
    settings, clock = open_workspace(root).settings, Clock(root.with_name("clock"))
    day = max((brief.date for brief in Archive(root).briefs()), default=day_of(now(), settings))
    size = ledger_megabytes(root)
    for notes in islice(stretched_days(), age, None):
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


def keep_aged_copies(kept: Path, scratch: Path) -> None:
    root, passed = empty_workspace(scratch, settle_seconds=0), 0
    lived = nights(root, passed)
    for name, age in AGES.items():
        # One night is left for the copy, whose files all look changed at first.
        deque(islice(lived, age - 1 - passed), maxlen=0)
        shutil.copytree(root, kept / name)
        passed = age - 1


def compared(kept: Path, scratch: Path) -> list[Night]:
    """The ages take turns, so that a slow minute on the machine weighs on both alike."""
    roots = {name: shutil.copytree(kept / name, scratch / name / "workspace") for name in AGES}
    turns = zip(*(nights(roots[name], age - 1) for name, age in AGES.items()), strict=True)
    costs = []
    for name, lived in zip(AGES, zip(*islice(turns, 1, 1 + NIGHTS), strict=True), strict=True):
        costs.append(cost := Night(*map(statistics.mean, zip(*lived, strict=True))))
        print(
            f"After a {name}: {cost.processor_seconds:.1f} s of processor time and "
            f"{cost.added_megabytes:.2f} MB a night. The ledger has {ledger_megabytes(roots[name]):.0f} MB."
        )
    return costs


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.year", description=__doc__)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the aged workspaces for the next run")
    keep = parser.parse_args().keep
    print(f"The notes are stretched from {ORIGINAL}.", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        kept = keep or Path(folder, "kept")
        if not kept.exists():
            keep_aged_copies(kept, Path(folder))
        costs = compared(kept, Path(folder))
    return int(any(late > MOST_GROWTH * early for early, late in zip(*costs, strict=True)))


if __name__ == "__main__":
    sys.exit(main())
