"""The main process of `serve`: it keeps time, beats for the roles, and starts the others when needed."""

import datetime as dt
import socket
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from multiprocessing.connection import wait
from typing import NamedTuple

import structlog

from e1brief.workers.clock import now
from e1brief.workers.jobs.repeat import LogFailures
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.jobs.sweep import sweep
from e1brief.workers.ledger.backlog import ROLES
from e1brief.workers.ledger.clock_steps import follow_clock
from e1brief.workers.ledger.connection import LedgerError
from e1brief.workers.ledger.heartbeats import BEAT_SECONDS, beat, remove_heartbeat
from e1brief.workers.ledger.work import PendingTask, pending_tasks
from e1brief.workers.logs import get_logger
from e1brief.workers.roles.publishing.schedule import tick
from e1brief.workers.service.bell import Bell
from e1brief.workers.service.on_demand import NOTES, Lane, lane_of, work_in_lane
from e1brief.workers.service.supervisor import ChildMain, Supervisor, is_spawning
from e1brief.workers.service.watcher import run_watcher

log = get_logger()

BEATS_AS = (*ROLES, "scheduler")
IDLE_SECONDS = BEAT_SECONDS
BUSY_SECONDS = 0.25
LINGER_SECONDS = 5
"""How long a worker stays after it was last needed."""
HELD_UP = dt.timedelta(seconds=0.5)
"""A stage that has run this long may be hanging, and one that has waited this long is behind many."""
MOST_NOTE_WORKERS = 6
PAGE = "web"


class Page(NamedTuple):
    """The web page, which is started when somebody connects, and ends by itself."""

    listener: socket.socket
    run: ChildMain


class Need(NamedTuple):
    worker: str
    lane: Lane
    now: bool
    """Whether to start the worker. Otherwise it is only kept, for a job that is running or not yet due."""


def run_dispatcher(runtime: Runtime, page: Page) -> None:
    structlog.contextvars.bind_contextvars(role="scheduler")
    log.info("started", ledger=str(runtime.ledger), broker=runtime.broker is not None)
    with Supervisor(before_start=runtime.close) as supervisor:
        Dispatcher(runtime, supervisor, page).run()
        with suppress(LedgerError), runtime.ledger.writing() as db:
            for role in BEATS_AS:
                remove_heartbeat(db, role)
    runtime.close()
    log.info("stopped")


class Dispatcher:
    def __init__(self, runtime: Runtime, supervisor: Supervisor, page: Page) -> None:
        self._runtime, self._supervisor, self._page = runtime, supervisor, page
        self._bell = Bell()
        """The watcher rings it when a note is coming, so that a worker is ready when it has settled."""
        self._is_busy = False
        self._next_beat = 0.0
        self._last_needed: dict[str, float] = {}

    def run(self) -> None:
        supervisor, listener, step = self._supervisor, self._page.listener, LogFailures(self._step)
        while not supervisor.stop.is_set():
            if wait([listener], timeout=0):
                supervisor.start_missing({PAGE: self._page.run})
            step()
            self._start("watcher", partial(run_watcher, self._runtime.root, self._bell))
            # A visitor who waits for a page that is starting must not wake this loop over and over.
            wakers = [self._bell.sound, listener] if supervisor.may_start(PAGE) else [self._bell.sound]
            supervisor.wait(BUSY_SECONDS if self._is_busy and not step.failure else IDLE_SECONDS, *wakers)

    def _step(self) -> None:
        runtime, is_note_coming = self._runtime, self._bell.has_rung()
        if time.monotonic() >= self._next_beat:
            self._beat()
        follow_clock(runtime.ledger)
        tick(runtime, now())
        with runtime.ledger.reading() as db:
            pending = pending_tasks(db, now() - HELD_UP)
        if pending:
            sweep(runtime)
        needs = list(_needs(pending, is_note_coming=is_note_coming))
        self._is_busy = bool(needs)
        for need in needs:
            if need.now:
                self._start(need.worker, partial(work_in_lane, runtime.root, need.lane))
            self._last_needed[need.worker] = time.monotonic()
        self._dismiss_idle_workers()

    def _beat(self) -> None:
        """Without Redis no worker would get a task, so the roles' heartbeats say when it is away."""
        broker = self._runtime.broker
        problem = None if broker is None or broker.answers() else "it is not connected to Redis"
        with self._runtime.ledger.writing() as db:
            beat(db, *BEATS_AS, problem=problem)
        self._next_beat = time.monotonic() + BEAT_SECONDS - BUSY_SECONDS

    def _start(self, name: str, part: ChildMain) -> None:
        self._supervisor.start_missing({name: partial(_run_without, self._page.listener, part)})

    def _dismiss_idle_workers(self) -> None:
        for worker, needed in list(self._last_needed.items()):
            # A spawned process has all its modules to load, which would keep a note waiting for seconds.
            stays = is_spawning() and worker == f"{NOTES.name}-1"
            if not stays and time.monotonic() > needed + LINGER_SECONDS:
                self._supervisor.dismiss(worker)
                del self._last_needed[worker]


def _run_without(listener: socket.socket, part: ChildMain) -> None:
    """A child that is stuck when `serve` is killed must not keep the page's port from the next `serve`."""
    listener.close()
    part()


def _needs(pending: list[PendingTask], *, is_note_coming: bool) -> Iterator[Need]:
    stages = []
    for one in pending:
        if (lane := lane_of(one.task)) == NOTES:
            stages.append(one)
        elif lane:
            yield Need(lane.name, lane, now=one.startable > 0)
    if stages or is_note_coming:
        count = 1 + sum(one.slow for one in stages) + any(one.held_up for one in stages)
        wanted_now = is_note_coming or any(one.startable for one in stages)
        for number in range(1, min(count, MOST_NOTE_WORKERS) + 1):
            yield Need(f"{NOTES.name}-{number}", NOTES, wanted_now)
