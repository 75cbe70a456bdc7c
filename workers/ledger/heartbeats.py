"""Which processes are alive."""

import datetime as dt
import os
import socket
from typing import NamedTuple

import sqlalchemy as sa

from e1brief.workers.clock import now
from e1brief.workers.ledger.connection import Transaction, upsert
from e1brief.workers.ledger.tables import heartbeats

BEAT_SECONDS = 2.0
SILENCE = dt.timedelta(seconds=10)


class Heartbeat(NamedTuple):
    role: str
    """One of the five roles, `watcher` or `scheduler`."""
    process: str
    """`host:pid`."""
    at: dt.datetime
    problem: str | None
    """What it wants the operator to know, such as broken settings."""

    @property
    def alive(self) -> bool:
        return now() - self.at <= SILENCE

    @property
    def here(self) -> bool:
        return self.process.rpartition(":")[0] == socket.gethostname()


def this_process() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


def beat(db: Transaction, role: str, problem: str | None = None) -> None:
    db.execute(heartbeats.delete().where(heartbeats.c.role == role, heartbeats.c.at < now() - SILENCE))
    upsert(db, heartbeats, role=role, process=this_process(), at=now(), problem=problem)


def sign_off(db: Transaction, role: str) -> None:
    """A process that stops cleanly counts as down at once."""
    db.execute(heartbeats.delete().where(heartbeats.c.role == role, heartbeats.c.process == this_process()))


def all_heartbeats(db: Transaction) -> list[Heartbeat]:
    """The newest first. A killed process stays listed until another of its role beats."""
    return [Heartbeat(*row) for row in db.execute(sa.select(heartbeats).order_by(heartbeats.c.at.desc()))]


def roles_alive(db: Transaction) -> set[str]:
    return {heartbeat.role for heartbeat in all_heartbeats(db) if heartbeat.alive}
