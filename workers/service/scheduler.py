"""The scheduler's process: the clock and the sweep, which go on when the watcher and stephen are down."""

import time
from pathlib import Path

from e1brief.workers.clock import now
from e1brief.workers.jobs.repeat import Repeat
from e1brief.workers.ledger.lag import sample_lag
from e1brief.workers.roles.publishing.alerts import deliver
from e1brief.workers.service.process import on_duty, open_site, stop_event, timekeeper


def run_scheduler(root: Path) -> None:
    site, stop = open_site(root), stop_event()
    chores = (
        timekeeper(site),
        Repeat(lambda: deliver(site) if site.has_folder() else None, 2),
        Repeat(lambda: sample_lag(site.ledger, now()), 2),
    )
    with on_duty(site, "scheduler", *chores):
        while not stop.is_set():
            time.sleep(0.1)
