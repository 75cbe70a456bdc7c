"""A role's worker: a Celery worker where there is a broker, else a loop on the ledger."""

import datetime as dt
import os
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from e1brief.workers.clock import now
from e1brief.workers.days.stages import code_version
from e1brief.workers.jobs.repeat import Guarded, Repeat
from e1brief.workers.jobs.runner import drain, perform
from e1brief.workers.jobs.site import Site
from e1brief.workers.service.process import broker_url, on_duty, open_site, stop_event, timekeeper

POLL_SECONDS = 0.15
UNDELIVERED = dt.timedelta(seconds=2)


def run_worker(root: Path, role: str, concurrency: int = 1) -> None:
    site = open_site(root)
    # These are loaded before any fork, so that no child has to load them again.
    site.handlers_of(role)
    code_version()
    chores = [timekeeper(site)] if role == "stephen" else []
    if url := broker_url():
        _consume(site, url, role, concurrency, chores)
        return
    stop = stop_event()
    work_off = Guarded(lambda: drain(site, role=role, until=stop.is_set))
    with on_duty(site, role, *chores):
        while not stop.is_set():
            work_off()
            time.sleep(POLL_SECONDS)


def _consume(site: Site, url: str, role: str, concurrency: int, chores: list[Repeat]) -> None:
    from e1brief.workers.jobs.celery_app import consume

    def perform_job(job: int) -> None:
        Guarded(lambda: perform(site, id=job, role=role, startable=True))()

    if role == "stephen":
        chores.append(Repeat(partial(_publish_without_redis, site), 0.5))
    with on_duty(site, role, *chores) as repeats:
        _guard_forks(site, repeats)
        consume(url, role, concurrency, perform_job)


def _publish_without_redis(site: Site) -> None:
    """The cutoff does not wait for Redis to come back."""
    drain(site, task="publish", due_before=now() - UNDELIVERED)


def _guard_forks(site: Site, repeats: Sequence[Repeat]) -> None:
    """Celery forks whenever it replaces a child. No connection, and no lock that is held, may cross over."""

    def before() -> None:
        for repeat in reversed(repeats):
            repeat.busy.acquire()
        site.close()

    def after() -> None:
        for repeat in repeats:
            repeat.busy.release()

    os.register_at_fork(before=before, after_in_parent=after, after_in_child=after)
