"""A role's worker: a Celery worker where there is a broker, else a loop on the ledger."""

import datetime as dt
import os
import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path

from e1brief.workers.clock import now
from e1brief.workers.code_version import code_version
from e1brief.workers.garbage import collect_garbage_rarely
from e1brief.workers.jobs.repeat import LogFailures, Repeat
from e1brief.workers.jobs.runner import drain, perform
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.service.process import broker_url, open_runtime, running_as, stop_event, timekeeper

POLL_SECONDS = 0.1
STDOUT = 1
UNDELIVERED = dt.timedelta(seconds=2)
"""A job to publish that has waited this long is taken straight from the ledger."""


def run_worker(root: Path, role: str, concurrency: int = 1) -> None:
    collect_garbage_rarely()
    runtime = open_runtime(root)
    # These are loaded before any fork, so that no child has to load them again.
    runtime.handlers_of(role)
    code_version()
    routines = [timekeeper(runtime)] if role == "stephen" else []
    if url := broker_url():
        _run_celery_worker(runtime, url, role, concurrency, routines)
        return
    stop = stop_event()
    work_off = LogFailures(lambda: drain(runtime, role=role, until=stop.is_set))
    with running_as(runtime, role, *routines, problem=lambda: work_off.failure):
        poll_ledger(work_off, stop)


def poll_ledger(work_off: LogFailures, stop: threading.Event) -> None:
    while not stop.is_set():
        work_off()
        time.sleep(POLL_SECONDS)


def consume_queues(runtime: Runtime, url: str, roles: tuple[str, ...]) -> None:
    """Be one Celery worker for all these roles. Another process sends their heartbeats and keeps time."""
    from e1brief.workers.jobs.consumer import Readiness, consume

    # Celery announces each shutdown on stdout, and this worker ends after every lull.
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), STDOUT)
    with ExitStack() as stack:
        _guard_forks(runtime, [stack.enter_context(repeat) for repeat in _fallback_routines(runtime, roles)])
        consume(url, roles, 1, partial(_perform_in_child, runtime.root, roles), Readiness(), prefetch=False)


def _run_celery_worker(
    runtime: Runtime, url: str, role: str, concurrency: int, routines: list[Repeat]
) -> None:
    from e1brief.workers.jobs.consumer import Readiness, consume

    readiness, roles = Readiness(), (role,)
    routines += _fallback_routines(runtime, roles)
    with running_as(runtime, role, *routines, problem=readiness.problem) as repeats:
        _guard_forks(runtime, repeats)
        consume(url, roles, concurrency, partial(_perform_in_child, runtime.root, roles), readiness)


def _perform_in_child(root: Path, roles: tuple[str, ...], job: int) -> bool:
    attempt = LogFailures(
        lambda: perform(_runtime_of_child(root, roles), id=job, roles=roles, startable=True)
    )
    attempt()
    return attempt.failure is None


@cache
def _runtime_of_child(root: Path, roles: tuple[str, ...]) -> Runtime:
    """Each of Celery's children opens its own, because a spawned one inherits none."""
    runtime = open_runtime(root)
    for role in roles:
        runtime.handlers_of(role)
    return runtime


def _fallback_routines(runtime: Runtime, roles: tuple[str, ...]) -> list[Repeat]:
    """Give stephen a routine that publishes from the ledger, so that the cutoff does not wait for Redis."""
    publishing = Repeat(lambda: drain(runtime, task="publish", due_before=now() - UNDELIVERED), 0.5)
    return [publishing] if "stephen" in roles else []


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
