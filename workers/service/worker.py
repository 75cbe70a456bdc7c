"""A role's worker: a Celery worker where there is a broker, else a loop on the ledger."""

import datetime as dt
import os
import time
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from e1brief.workers.clock import now
from e1brief.workers.days.stages import code_version
from e1brief.workers.jobs.repeat import LogFailures, Repeat
from e1brief.workers.jobs.runner import drain, perform
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.service.process import broker_url, open_runtime, running_as, stop_event, timekeeper

POLL_SECONDS = 0.15
UNDELIVERED = dt.timedelta(seconds=2)


def run_worker(root: Path, role: str, concurrency: int = 1) -> None:
    runtime = open_runtime(root)
    # These are loaded before any fork, so that no child has to load them again.
    runtime.handlers_of(role)
    code_version()
    routines = [timekeeper(runtime)] if role == "stephen" else []
    if url := broker_url():
        _consume(runtime, url, role, concurrency, routines)
        return
    stop = stop_event()
    work_off = LogFailures(lambda: drain(runtime, role=role, until=stop.is_set))
    with running_as(runtime, role, *routines, problem=lambda: work_off.failure):
        while not stop.is_set():
            work_off()
            time.sleep(POLL_SECONDS)


def _consume(runtime: Runtime, url: str, role: str, concurrency: int, routines: list[Repeat]) -> None:
    from e1brief.workers.jobs.consumer import Readiness, consume

    readiness = Readiness()
    if role == "stephen":
        routines.append(Repeat(partial(_publish_without_redis, runtime), 0.5))
    with running_as(runtime, role, *routines, problem=readiness.problem) as repeats:
        _guard_forks(runtime, repeats)
        consume(url, role, concurrency, partial(_perform_in_child, runtime.root, role), readiness)


def _perform_in_child(root: Path, role: str, job: int) -> bool:
    attempt = LogFailures(lambda: perform(_runtime_of_child(root, role), id=job, role=role, startable=True))
    attempt()
    return attempt.failure is None


@cache
def _runtime_of_child(root: Path, role: str) -> Runtime:
    """Each of Celery's children opens its own, because a spawned one inherits none."""
    runtime = open_runtime(root)
    runtime.handlers_of(role)
    return runtime


def _publish_without_redis(runtime: Runtime) -> None:
    """The cutoff does not wait for Redis to come back."""
    drain(runtime, task="publish", due_before=now() - UNDELIVERED)


def _guard_forks(runtime: Runtime, repeats: Sequence[Repeat]) -> None:
    """Celery forks whenever it replaces a child. No connection, and no lock that is held, may cross over."""

    def before() -> None:
        for repeat in reversed(repeats):
            repeat.busy.acquire()
        runtime.close()

    def after() -> None:
        for repeat in repeats:
            repeat.busy.release()

    os.register_at_fork(before=before, after_in_parent=after, after_in_child=after)
