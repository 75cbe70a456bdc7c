"""Which processes are alive."""

import datetime as dt
import os
import socket
from typing import NamedTuple

import sqlalchemy as sa

from e1brief.workers.clock import now
from e1brief.workers.ledger.connection import Transaction
from e1brief.workers.ledger.tables import heartbeats

BEAT_SECONDS = 2.0
SILENCE = dt.timedelta(seconds=10)


class Heartbeat(NamedTuple):
    role: str
    """One of the five roles, `watcher` or `scheduler`."""
    process: str
    """The process, written as `host:pid`."""
    at: dt.datetime
    problem: str | None
    """What it wants the operator to know, such as broken settings."""

    @property
    def alive(self) -> bool:
        return abs(now() - self.at) <= SILENCE

    @property
    def here(self) -> bool:
        return self.process.rpartition(":")[0] == socket.gethostname()


def this_process() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


def beat(db: Transaction, *roles: str, problem: str | None = None) -> None:
    replaced = (heartbeats.c.process == this_process()) | (heartbeats.c.at < now() - SILENCE)
    db.execute(heartbeats.delete().where(heartbeats.c.role.in_(roles), replaced))
    sent = {"process": this_process(), "at": now(), "problem": problem}
    db.execute(heartbeats.insert(), [sent | {"role": role} for role in roles])


def remove_heartbeat(db: Transaction, role: str) -> None:
    """Remove this process's heartbeat, so that it counts as down as soon as it stops."""
    db.execute(heartbeats.delete().where(heartbeats.c.role == role, heartbeats.c.process == this_process()))


def all_heartbeats(db: Transaction) -> list[Heartbeat]:
    """All heartbeats, the newest first. A killed process stays listed until its role has a new one."""
    return [Heartbeat(*row) for row in db.execute(sa.select(heartbeats).order_by(heartbeats.c.at.desc()))]


def roles_alive(db: Transaction) -> set[str]:
    return {heartbeat.role for heartbeat in all_heartbeats(db) if heartbeat.alive}
