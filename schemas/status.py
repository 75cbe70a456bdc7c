"""The state of a running workspace. Its JSON form is public: add fields, rename none."""

import datetime as dt
from typing import Literal

from pydantic import Field

from e1brief.schemas.base import Model
from e1brief.schemas.sources import SourceHealth


class Problem(Model):
    code: str
    severity: Literal["error", "warning"]
    """With any error, the status is not `healthy`."""
    message: str


class Server(Model):
    """The ledger or the broker. It is `absent` if the ledger does not exist yet or no broker is set."""

    state: Literal["up", "down", "absent"]
    error: str | None = None


class Process(Model):
    up: bool = False
    heartbeat: dt.datetime | None = None
    problem: str | None = None


class RoleStatus(Process):
    workers: int = 0
    depth: int = 0
    """The number of jobs that are waiting or running."""
    running: int = 0
    lag_seconds: float = 0
    """The age of the oldest job that is waiting or running."""
    throughput_per_minute: float = 0
    seconds_each: float | None = None


class FailedTask(Model):
    id: int
    role: str
    task: str
    path: str | None
    topic: str | None
    date: dt.date | None
    attempts: int
    error: str
    since: dt.datetime


class LastBrief(Model):
    date: dt.date
    revision: int
    status: str
    increments: int
    published: dt.datetime


class TopicStatus(Model):
    last_brief: LastBrief | None
    next_cutoff: dt.datetime
    notes: int | None
    candidates: int | None
    """Stories that deserve a place so far. Null until tom has drafted the day."""
    clears_in_seconds: float | None
    """How long the backlog should take to clear. It is null if no jobs are being finished."""
    overdue: tuple[dt.date, ...]
    at_risk: bool
    risks: tuple[str, ...]
    """Why it is at risk."""
    thin_at_noon: bool
    """Today's noon check found it heading for a thin brief, and it still is."""


class AgentStatus(Model):
    last_note: dt.datetime
    silent: bool
    """It had written nothing for tonight by the noon check, nor has it since."""


class ChannelStatus(Model):
    last_sent: dt.datetime | None
    waiting: int
    failing: int
    """Messages that were refused at their last attempt, including those given up."""
    error: str | None


class UnreadableNote(Model):
    path: str
    error: str


class WithdrawnDays(Model):
    first: dt.date
    last: dt.date


class ClockStatus(Model):
    set_back_at: dt.datetime | None = None
    set_back_seconds: int | None = None
    closed_ahead: dict[str, dt.date] = Field(default_factory=dict)
    """By topic, the last day that is closed although the clock has not reached its cutoff."""
    withdrawn: dict[str, WithdrawnDays] = Field(default_factory=dict)
    """By topic, the days whose briefs came out while the clock was ahead."""


class Accidents(Model):
    unreadable_notes: tuple[UnreadableNote, ...] = ()
    failed_nights: tuple[dt.date, ...] = ()
    """Days of which every note is a dead letter."""
    stranded_saves: tuple[str, ...] = ()
    """Replaced versions of the user's files that a program has written to since."""
    clock: ClockStatus = ClockStatus()


class Status(Model):
    schema_version: Literal[1] = 1
    time: dt.datetime
    healthy: bool = False
    problems: tuple[Problem, ...] = ()
    ledger: Server
    broker: Server
    settings_error: str | None = None
    roles: dict[str, RoleStatus]
    watcher: Process
    scheduler: Process
    last_run: dt.datetime | None = None
    """When `e1brief run` last started, if cron is in charge. No worker is expected then."""
    dead_letters: tuple[FailedTask, ...]
    accidents: Accidents = Accidents()
    topics: dict[str, TopicStatus]
    sources: tuple[SourceHealth, ...]
    agents: dict[str, AgentStatus]
    deliveries: dict[str, ChannelStatus]

    @property
    def idle(self) -> bool:
        return not self.watcher.up and not any(role.up for role in self.roles.values())
