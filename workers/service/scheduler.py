"""The scheduler's process: the clock and the sweep, which go on when the watcher and stephen are down."""

import time
from pathlib import Path

from e1brief.workers.clock import now
from e1brief.workers.jobs.repeat import Repeat
from e1brief.workers.ledger.lag import sample_lag
from e1brief.workers.roles.publishing.alerts import deliver
from e1brief.workers.service.process import open_runtime, running_as, stop_event, timekeeper


def run_scheduler(root: Path) -> None:
    runtime, stop = open_runtime(root), stop_event()
    routines = (
        timekeeper(runtime),
        Repeat(lambda: deliver(runtime) if runtime.has_folder() else None, 2),
        Repeat(lambda: sample_lag(runtime.ledger, now()), 2),
    )
    with running_as(runtime, "scheduler", *routines):
        while not stop.is_set():
            time.sleep(0.1)
