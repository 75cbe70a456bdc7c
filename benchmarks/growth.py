"""What a small night costs early and late in a ledger's life: `python -m benchmarks.growth`.

A night is read, decided from the stored state and frozen. Exits 1 if a late night stores much more.
"""

import multiprocessing
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from e1brief.workers.ledger.connection import Ledger, open_ledger
from tests.support.days import Days
from tests.support.nights import publish_night

EARLY, LATE = 30, 300
NIGHTS = 10
"""Each figure is taken over this many nights, up to the one that is named."""
MOST_GROWTH = 1.25


def file_size(ledger: Ledger) -> int:
    ledger.close()
    assert ledger.file
    return ledger.file.stat().st_size


def night_in_a_new_process(root: Path, days: Days) -> float:
    """The processor time of the whole process, as under cron."""
    with open_ledger(root) as ledger:
        publish_night(ledger, days)
    return time.process_time()


def main() -> int:
    days, sizes, seconds, added = Days(), [0], [], {}
    with tempfile.TemporaryDirectory() as folder, open_ledger(Path(folder)) as ledger:
        for night in range(1, LATE + 1):
            start = time.process_time()
            told = len(publish_night(ledger, days).after.told)
            seconds.append(time.process_time() - start)
            sizes.append(file_size(ledger))
            if night not in (EARLY, LATE):
                continue
            added[night] = (sizes[-1] - sizes[-1 - NIGHTS]) / NIGHTS
            with tempfile.TemporaryDirectory() as copy, multiprocessing.get_context("spawn").Pool(1) as pool:
                shutil.copytree(folder, copy, dirs_exist_ok=True)
                alone = pool.apply(night_in_a_new_process, (Path(copy), days))
            print(
                f"Day {night}: {told:,} stories told, {sizes[-1] / 1e6:.1f} MB. "
                f"A night adds {added[night] / 1e3:.0f} kB. "
                f"It takes {statistics.median(seconds[-NIGHTS:]):.3f} s of processor time "
                f"in a running process, and {alone:.2f} s in a new one.",
                flush=True,
            )
    return int(added[LATE] > MOST_GROWTH * added[EARLY])


if __name__ == "__main__":
    sys.exit(main())
