"""A Celery worker. Its tasks run in child processes, which Linux forks and macOS spawns.

A spawned child inherits nothing but the application's pickled settings. So the task is declared in a
module that the child imports, and what it calls travels in those settings.
"""

import os
import time
from collections.abc import Callable, Sequence
from typing import Any

from celery import bootsteps, shared_task, signals
from celery.worker.state import active_requests

from e1brief.schemas.errors import E1briefError
from e1brief.workers.jobs.celery_app import TASK, create_celery_app
from e1brief.workers.logs import configure_logging, is_configured

TRIAL_SECONDS = 2.0
NO_JOB = 0
"""No job has this id, so performing it does everything but the work."""
UNPROVEN_SECONDS = 15.0


class Readiness:
    """Knows whether the worker has lately been connected to Redis with a child that can perform a task."""

    def __init__(self) -> None:
        self._proven: float | None = None

    def record(self, worked: bool) -> None:
        self._proven = time.monotonic() if worked else None

    def problem(self) -> str | None:
        if self._proven is not None and time.monotonic() - self._proven <= UNPROVEN_SECONDS:
            return None
        return "it is not connected to Redis, or its child processes do not work"


def consume(
    url: str,
    roles: Sequence[str],
    concurrency: int,
    perform: Callable[[int], bool],
    readiness: Readiness,
    *,
    prefetch: bool = True,
) -> None:
    """Work on the roles' queues until told to stop. Raise E1briefError if Celery gives up before that.

    `perform` must be picklable. It takes a job's id, and tells whether the ledger could be used.
    Without `prefetch` no message waits behind a task that hangs, where another worker could take it.
    """
    app = create_celery_app(url)
    app.conf.update(imports=[__name__], e1brief_perform=perform, worker_disable_prefetch=not prefetch)
    app.steps["consumer"].add(_trials(readiness))
    quiet = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True, "quiet": True}
    worker = app.Worker(
        hostname=f"{roles[0]}-{os.getpid()}@%h",
        queues=list(roles),
        concurrency=concurrency,
        pool="prefork",
        **quiet,
    )
    stop_signals: list[str] = []
    signals.worker_shutting_down.connect(lambda sig, **_: stop_signals.append(sig), weak=False)
    worker.start()
    # Celery reports Ctrl-C as a failure too.
    if worker.exitcode and not stop_signals:
        raise E1briefError(f"the Celery worker of {', '.join(roles)} gave up: its log gives the cause")


def _perform(task: Any, job: int) -> bool:
    return bool(task.app.conf.e1brief_perform(job))


def _keep_our_logging(**_: object) -> None:
    """With a receiver connected, Celery leaves logging alone. A spawned child has yet to configure it."""
    if not is_configured():
        configure_logging()


_task = shared_task(name=TASK, bind=True)(_perform)
signals.setup_logging.connect(_keep_our_logging)


def _try_a_task() -> bool:
    return bool(_task(NO_JOB))


def _trials(readiness: Readiness) -> type:
    class Trials(bootsteps.StartStopStep):  # type: ignore[misc]
        """Gives an idle child a task to try, every so often. Celery stops this while Redis is away."""

        requires = ("celery.worker.consumer.tasks:Tasks",)
        repeating: Any = None

        def start(self, consumer: Any) -> None:
            self.repeating = consumer.timer.call_repeatedly(TRIAL_SECONDS, self.try_child, (consumer.pool,))

        def stop(self, _consumer: Any) -> None:
            if self.repeating:
                self.repeating.cancel()

        shutdown = stop

        def try_child(self, pool: Any) -> None:
            if active_requests:
                readiness.record(worked=True)
            else:
                pool.apply_async(_try_a_task, callback=readiness.record)

    return Trials
