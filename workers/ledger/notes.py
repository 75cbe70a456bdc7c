"""Each version of each note, as received."""

import datetime as dt
from collections.abc import Iterable
from typing import NamedTuple

import sqlalchemy as sa

from e1brief.workers.clock import now
from e1brief.workers.ledger.blobs import get_blob
from e1brief.workers.ledger.connection import Transaction
from e1brief.workers.ledger.tables import admissions, identities, notes, work
from e1brief.workers.ledger.work import PENDING
from e1brief.workers.workspace.layout import agent_of

CURRENT = notes.c.removed.is_(None)
MARGIN = dt.timedelta(days=2)
"""The stored times only narrow a search, because the zone or the cutoff may have changed since."""


class NoteVersion(NamedTuple):
    id: int
    """A version that arrived later has a higher id."""
    path: str
    digest: str
    size: int
    signature: str
    """The file's size, times and inode: while they stay the same, it is not read again."""
    modified: dt.datetime
    first_seen: dt.datetime
    """When the note first arrived, in an earlier version or at another path."""
    received: dt.datetime
    removed: dt.datetime | None
    """When it was deleted or replaced."""
    time: dt.datetime | None
    """The note's time. Unless the file's name gives it, it is None until jay has read the note."""
    stamp: str | None
    """The time in its front matter."""
    is_brief: bool
    error: str | None
    """Why the file could not be read."""


def current_notes(db: Transaction) -> list[NoteVersion]:
    """The version of each note that is in the inbox now, in order of arrival."""
    return _current(db)


def notes_between(
    db: Transaction, start: dt.datetime, end: dt.datetime, *, or_after: int | None = None
) -> list[NoteVersion]:
    """The current notes that may be from that period, and those that arrived after the note `or_after`."""
    timed = _around(start, end)
    return _current(db, timed if or_after is None else timed | (notes.c.id > or_after))


def brief_notes_around(db: Transaction, moment: dt.datetime) -> list[NoteVersion]:
    """The current notes that are briefs and may be from that time."""
    return _current(db, notes.c.is_brief, _around(moment, moment))


def brief_notes_since(db: Transaction, moment: dt.datetime, *, or_after: int) -> list[NoteVersion]:
    """The current notes that are briefs, and are later than that time or arrived after that note."""
    return _current(db, notes.c.is_brief, (notes.c.id > or_after) | (notes.c.time > moment))


def history_notes(db: Transaction, start: dt.datetime, end: dt.datetime) -> list[NoteVersion]:
    """The current notes that are briefs of any day, or may be from that period."""
    return _current(db, notes.c.is_brief | _around(start, end))


def notes_in_progress(db: Transaction) -> list[NoteVersion]:
    """The current notes with a stage that is waiting or running."""
    return _current(db, notes.c.id.in_(sa.select(work.c.note).where(PENDING)))


def finished_notes_since(db: Transaction, moment: dt.datetime) -> list[NoteVersion]:
    """The current notes later than that time, other than briefs, whose stages are all done."""
    unfinished = sa.select(work.c.note).where(work.c.state != "done", work.c.note.is_not(None))
    return _current(db, notes.c.time > moment, ~notes.c.is_brief, notes.c.id.not_in(unfinished))


def notes_dated_after(db: Transaction, moment: dt.datetime) -> list[NoteVersion]:
    """The current notes later than that time, other than briefs."""
    return _current(db, notes.c.time > moment, ~notes.c.is_brief)


def note_signatures(db: Transaction) -> dict[str, str]:
    """The signature of each current note, by path."""
    rows = db.execute(sa.select(notes.c.path, notes.c.signature).where(CURRENT))
    return {row.path: row.signature for row in rows}


def _current(db: Transaction, *conditions: sa.ColumnElement[bool]) -> list[NoteVersion]:
    query = sa.select(notes).where(CURRENT, *conditions).order_by(notes.c.id)
    return [NoteVersion(*row) for row in db.execute(query)]


def _around(start: dt.datetime, end: dt.datetime) -> sa.ColumnElement[bool]:
    return notes.c.time.is_(None) | notes.c.time.between(start - MARGIN, end + MARGIN)


def note_version(db: Transaction, note: int) -> NoteVersion | None:
    return _newest(db, notes.c.id == note)


def last_version(db: Transaction, path: str) -> NoteVersion | None:
    return _newest(db, notes.c.path == path)


def version_before(db: Transaction, note: NoteVersion) -> NoteVersion | None:
    return _newest(db, notes.c.path == note.path, notes.c.id < note.id)


def _newest(db: Transaction, *conditions: sa.ColumnElement[bool]) -> NoteVersion | None:
    row = db.execute(sa.select(notes).where(*conditions).order_by(notes.c.id.desc()).limit(1)).first()
    return NoteVersion(*row) if row else None


def add_note(db: Transaction, version: NoteVersion) -> int:
    """Make this the current version at its path, under a new id."""
    remove_note(db, version.path)
    values = version._replace(removed=None)._asdict()
    del values["id"]
    note: int = db.execute(notes.insert().returning(notes.c.id), values).scalar_one()
    return note


def update_note(db: Transaction, note: int, **values: object) -> None:
    db.execute(notes.update().where(notes.c.id == note), values)


def remove_note(db: Transaction, path: str) -> None:
    """Mark the note as removed and delete its unfinished jobs. Its bytes stay in the ledger.

    No brief has seen the items of a dead letter, so it counts as missed.
    """
    removal = notes.update().where(CURRENT, notes.c.path == path).values(removed=now())
    for note in db.scalars(removal.returning(notes.c.id)).all():
        unfinished = work.delete().where(work.c.note == note, work.c.state != "done")
        if "dead" in db.scalars(unfinished.returning(work.c.state)).all():
            db.execute(identities.update().where(identities.c.note == note), {"missed": True})


def last_note_id(db: Transaction) -> int:
    return db.scalar(sa.select(sa.func.max(notes.c.id))) or 0


def first_seen(db: Transaction) -> dict[str, dt.datetime]:
    """When the ledger first saw each note that is in the inbox, by path."""
    return {note.path: note.first_seen for note in current_notes(db)}


def note_bytes(db: Transaction, path: str, topic: str, date: dt.date) -> bytes | None:
    """The version that this brief was decided from, else the last one received."""
    digest = db.scalar(
        sa.select(admissions.c.digest)
        .where(admissions.c.topic == topic, admissions.c.date <= date, admissions.c.path == path)
        .order_by(admissions.c.date.desc(), admissions.c.revision.desc())
        .limit(1)
    )
    if digest is None and (version := last_version(db, path)):
        digest = version.digest
    return None if digest is None else get_blob(db, digest)


def last_note_by_agent(
    db: Transaction, *, with_briefs: bool = True, ignoring: Iterable[str] = ()
) -> dict[str, dt.datetime]:
    """The time of the newest note in each inbox folder, leaving out these paths."""
    ignored = set(ignoring)
    if not with_briefs:
        ignored.update(db.scalars(sa.select(notes.c.path).where(notes.c.is_brief)))
    latest: dict[str, dt.datetime] = {}
    for path, time, seen in db.execute(
        sa.select(notes.c.path, notes.c.time, notes.c.first_seen).where(CURRENT)
    ):
        if (agent := agent_of(path)) and path not in ignored:
            # A note dated by its day alone carries the time of a cutoff that may still be ahead.
            when = min(time or seen, seen)
            latest[agent] = max(when, latest.get(agent, when))
    return latest
