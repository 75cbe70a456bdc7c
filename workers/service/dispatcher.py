"""The main process of `serve`: it keeps time, beats for the roles, and starts a worker when one is needed."""

import datetime as dt
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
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
from e1brief.workers.service.supervisor import Parts, Supervisor, is_spawning

log = get_logger()

BEATS_AS = (*ROLES, "scheduler")
IDLE_SECONDS = 1.0
BUSY_SECONDS = 0.25
LINGER_SECONDS = 5
"""How long a worker stays after it was last needed."""
HELD_UP = dt.timedelta(seconds=0.5)
"""A stage that has run this long may be hanging, and one that has waited this long is behind many."""
MOST_NOTE_WORKERS = 6


class Need(NamedTuple):
    worker: str
    lane: Lane
    now: bool
    """Whether to start the worker. Otherwise it is only kept, for a job that is running or not yet due."""


def run_dispatcher(runtime: Runtime, standing: Parts, bell: Bell) -> None:
    """Also keep the `standing` parts running. The bell says that a note is coming: a worker gets ready."""
    structlog.contextvars.bind_contextvars(role="scheduler")
    log.info("started", ledger=str(runtime.ledger), broker=runtime.broker is not None)
    with Supervisor(before_start=runtime.close) as supervisor:
        dispatcher = Dispatcher(runtime, supervisor, bell)
        step = LogFailures(dispatcher.step)
        while not supervisor.stop.is_set():
            step()
            supervisor.start_missing(standing)
            supervisor.wait(BUSY_SECONDS if dispatcher.is_busy and not step.failure else IDLE_SECONDS, bell)
        with suppress(LedgerError), runtime.ledger.writing() as db:
            for role in BEATS_AS:
                remove_heartbeat(db, role)
    runtime.close()
    log.info("stopped")


class Dispatcher:
    def __init__(self, runtime: Runtime, supervisor: Supervisor, bell: Bell) -> None:
        self.is_busy = False
        self._runtime, self._supervisor, self._bell = runtime, supervisor, bell
        self._next_beat = 0.0
        self._last_needed: dict[str, float] = {}

    def step(self) -> None:
        runtime, is_note_coming = self._runtime, self._bell.has_rung()
        if time.monotonic() >= self._next_beat:
            with runtime.ledger.writing() as db:
                beat(db, *BEATS_AS)
            self._next_beat = time.monotonic() + BEAT_SECONDS - IDLE_SECONDS / 2
        follow_clock(runtime.ledger)
        tick(runtime, now())
        with runtime.ledger.reading() as db:
            pending = pending_tasks(db, now() - HELD_UP)
        if pending:
            sweep(runtime)
        needs = list(_needs(pending, is_note_coming=is_note_coming))
        self.is_busy = bool(needs)
        self._supervisor.start_missing(
            {need.worker: partial(work_in_lane, runtime.root, need.lane) for need in needs if need.now}
        )
        self._last_needed |= dict.fromkeys((need.worker for need in needs), time.monotonic())
        self._dismiss_idle_workers()

    def _dismiss_idle_workers(self) -> None:
        for worker, needed in list(self._last_needed.items()):
            # A spawned process has all its modules to load, which would keep a note waiting for seconds.
            stays = is_spawning() and worker == f"{NOTES.name}-1"
            if not stays and time.monotonic() > needed + LINGER_SECONDS:
                self._supervisor.dismiss(worker)
                del self._last_needed[worker]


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
