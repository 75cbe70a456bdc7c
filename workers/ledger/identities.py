"""What each version of a note says, apart from where it lies and how it was saved."""

import datetime as dt
from typing import NamedTuple

import sqlalchemy as sa

from e1brief.workers.ledger.connection import Transaction
from e1brief.workers.ledger.notes import CURRENT, NoteVersion
from e1brief.workers.ledger.tables import admissions, identities, notes

JOINED = notes.join(identities, identities.c.note == notes.c.id)
CURRENT_PATHS = sa.select(notes.c.path).where(CURRENT).correlate(None)


class Identified(NamedTuple):
    version: NoteVersion
    content: str
    missed: bool
    """It left, or was replaced, before a brief had dealt with it."""


def put_identity(db: Transaction, note: int, content: str, *, missed: bool = False) -> None:
    db.execute(identities.insert(), {"note": note, "content": content, "missed": missed})


def mark_missed(db: Transaction, note: int) -> None:
    db.execute(identities.update().where(identities.c.note == note), {"missed": True})


def was_missed(db: Transaction, note: int) -> bool:
    return bool(db.scalar(sa.select(identities.c.missed).where(identities.c.note == note)))


def unidentified(db: Transaction, limit: int) -> list[tuple[NoteVersion, bool]]:
    """The versions that have no identity yet, each with whether any brief has admitted its bytes."""
    admitted = sa.exists().where(admissions.c.digest == notes.c.digest)
    query = sa.select(notes, admitted).where(~sa.exists().where(identities.c.note == notes.c.id))
    return [(NoteVersion(*row[:-1]), row[-1]) for row in db.execute(query.limit(limit))]


def content_first_seen(db: Transaction, content: str) -> dt.datetime | None:
    query = sa.select(notes.c.first_seen).select_from(JOINED).where(identities.c.content == content)
    seen: dt.datetime | None = db.scalar(query.order_by(notes.c.id).limit(1))
    return seen


def versions_bearing_on(db: Transaction, first_note: int) -> list[Identified]:
    """The versions from that one on, those that have left, and all with their texts, oldest first."""
    if not _has_identities(db):
        return []
    texts = sa.select(identities.c.content).select_from(JOINED).where((notes.c.id >= first_note) | ~CURRENT)
    query = sa.select(notes, identities.c.content, identities.c.missed).select_from(JOINED)
    query = query.where(identities.c.content.in_(texts.correlate(None)))
    return [Identified(NoteVersion(*row[:-2]), *row[-2:]) for row in db.execute(query.order_by(notes.c.id))]


def missed_since(db: Transaction, moment: dt.datetime) -> list[str]:
    """The paths of the notes that have left since then, before their brief, and lie nowhere else now."""
    if not _has_identities(db):
        return []
    present = sa.select(identities.c.content).select_from(JOINED).where(CURRENT).correlate(None)
    gone = notes.c.path.not_in(CURRENT_PATHS), identities.c.content.not_in(present)
    missed = identities.c.missed, notes.c.removed > moment, ~notes.c.is_brief
    return sorted(set(db.scalars(sa.select(notes.c.path).select_from(JOINED).where(*missed, *gone))))


def moved_notes(db: Transaction) -> dict[str, str]:
    """Where each note lies now that has left its path, by that path."""
    if not _has_identities(db):
        return {}
    versions = sa.select(notes.c.id, notes.c.path, identities.c.content).select_from(JOINED)
    old = versions.where(~CURRENT, notes.c.path.not_in(CURRENT_PATHS)).subquery()
    pairs = (
        sa.select(old.c.path, notes.c.path)
        .select_from(JOINED.join(old, old.c.content == identities.c.content))
        .where(notes.c.path.in_(CURRENT_PATHS))
    )
    return dict(db.execute(pairs.order_by(old.c.id, notes.c.id)).all())


def _has_identities(db: Transaction) -> bool:
    """Commands that only read leave an older ledger unmigrated."""
    return sa.inspect(db).has_table(identities.name)
