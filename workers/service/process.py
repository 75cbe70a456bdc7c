"""What every long-running process does: send heartbeats, schedule jobs, and stop when asked."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import structlog

from e1brief.schemas.settings.environment import Environment
from e1brief.workers.clock import now
from e1brief.workers.jobs.repeat import Repeat
from e1brief.workers.jobs.runtime import Broker, Runtime
from e1brief.workers.jobs.sweep import sweep
from e1brief.workers.ledger.clock_steps import follow_clock
from e1brief.workers.ledger.connection import LedgerError, open_ledger
from e1brief.workers.ledger.heartbeats import BEAT_SECONDS, beat, remove_heartbeat
from e1brief.workers.logs import get_logger
from e1brief.workers.roles.publishing.schedule import tick
from e1brief.workers.roles.tasks import handlers_of

log = get_logger()

TICK_SECONDS = 0.5
STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)


def broker_url() -> str | None:
    url = Environment().broker_url
    return url.get_secret_value() if url else None


def open_broker() -> Broker | None:
    if (url := broker_url()) is None:
        return None
    from e1brief.workers.jobs.celery_app import CeleryBroker

    return CeleryBroker(url)


def open_runtime(root: Path) -> Runtime:
    root = Path(os.path.realpath(root))
    return Runtime(root, broker=open_broker(), ledger=open_ledger(root), handlers_of=handlers_of)


def stop_event() -> threading.Event:
    """Return an event that SIGTERM or SIGINT sets. Poll it, since waiting could deadlock with the handler."""
    stop = threading.Event()
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: stop.set())
    return stop


def timekeeper(runtime: Runtime) -> Repeat:
    """Schedule jobs and sweep. The watcher, stephen and the scheduler all do it, and any one is enough."""

    def keep_time() -> None:
        follow_clock(runtime.ledger)
        tick(runtime, now())
        sweep(runtime)

    return Repeat(keep_time, TICK_SECONDS)


@contextmanager
def running_as(
    runtime: Runtime, role: str, *routines: Repeat, problem: Callable[[], str | None] = lambda: None
) -> Iterator[list[Repeat]]:
    """Send heartbeats as this role, and repeat the routines, for the length of the block."""

    def send_heartbeat() -> None:
        current = problem()
        with runtime.ledger.writing() as db:
            beat(db, role, problem=current)

    repeats = [Repeat(send_heartbeat, BEAT_SECONDS), *routines]
    structlog.contextvars.bind_contextvars(role=role)
    log.info("started", ledger=str(runtime.ledger), broker=runtime.broker is not None)
    with ExitStack() as stack:
        for repeat in repeats:
            stack.enter_context(repeat)
        yield repeats
    with suppress(LedgerError), runtime.ledger.writing() as db:
        remove_heartbeat(db, role)
    runtime.close()
    log.info("stopped")
