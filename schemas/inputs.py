"""Everything that one topic's day is decided from, apart from its state."""

import datetime as dt
from typing import Literal

from e1brief.schemas.answers import Answers
from e1brief.schemas.base import Lines, Model, omitted_when_empty
from e1brief.schemas.brief import Notice, SourceReport, TimeSource, Window
from e1brief.schemas.document import Match, Snapshot
from e1brief.schemas.edits import Edit
from e1brief.schemas.evidence import AnyEvidence
from e1brief.schemas.notes import Reading
from e1brief.schemas.settings import Settings


class Note(Model):
    """One version of a note, with the results of its stages. `decide` computes those that are missing."""

    path: str
    digest: str
    """SHA-256 of its bytes."""
    size: int
    time: dt.datetime
    time_source: TimeSource
    day: dt.date
    """The date of the sliding window that holds `time`."""
    late: bool = False
    unchanged: tuple[Lines, ...] = ()
    """For an old note that was edited: the lines of the items that had their day, and are no candidates."""
    reading: Reading
    evidence: tuple[AnyEvidence, ...] | None = None
    """flyp's result, one for each item."""
    matches: tuple[Match | None, ...] | None = None
    """spark's result against this topic's document, one for each item."""


class Card(Model):
    path: str
    number: int
    arxiv: str
    title: str
    topic: str | None = None
    tldr: str | None = None
    ours: bool = False


class QueueEntry(Model):
    """A line of the work queue outside e1brief's own block."""

    line: int
    text: str
    keys: tuple[str, ...] = ()


class Correction(Model):
    """The editor's overriding decision on a story (`pin`, `drop`) or a thing to verify (`resolve`)."""

    action: Literal["pin", "drop", "resolve"]
    target: str
    """The story's link, id or name. For `resolve`, it is the id of the check."""
    topic: str | None = None
    date: dt.date | None = None
    """The day of a pin; the first day of a drop or a resolution. Without one it holds on every day."""
    why: str = ""


class Inputs(Model):
    topic: str
    date: dt.date
    window: Window
    settings: Settings
    notes: tuple[Note, ...]
    """The day's notes, in any order. This topic's briefs and those that e1brief wrote are left out."""
    document: Snapshot
    cards: tuple[Card, ...] | None = None
    queue: tuple[QueueEntry, ...] | None = None
    corrections: tuple[Correction, ...] = ()
    edits: tuple[Edit, ...] = omitted_when_empty(())
    answers: Answers = Answers()
    sources: tuple[SourceReport, ...] = ()
    notices: tuple[Notice, ...] = ()
