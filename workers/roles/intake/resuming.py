"""Finds where a topic's briefs had got to under a ledger that is gone."""

import datetime as dt
import math
from pathlib import Path

from e1brief.pipeline.brief_names import BriefName
from e1brief.pipeline.notes.note import read_note
from e1brief.pipeline.phrases import say
from e1brief.pipeline.windows import DAY
from e1brief.schemas.brief import Notice
from e1brief.schemas.settings import Settings
from e1brief.workers.days.admission import time_of
from e1brief.workers.days.archive import Archive
from e1brief.workers.days.progress import DatedNotices
from e1brief.workers.ledger.blobs import get_blob
from e1brief.workers.ledger.briefs import last_published
from e1brief.workers.ledger.connection import Transaction
from e1brief.workers.ledger.notes import current_notes
from e1brief.workers.workspace.inbox import list_notes

MOST_DAYS_MADE_UP = 14
MOST_DAYS_CHECKED = 7
"""The briefs of so many days are checked for notes that came too late for them."""


def resume_topic(
    db: Transaction, root: Path, settings: Settings, topic: str, closed: dt.date
) -> tuple[dt.date, DatedNotices] | None:
    """Give the day to go on from and what to say about it, or None for a topic without earlier briefs.

    `closed` is the last day that is over. The day that is given may have its brief: publishing then only
    collects the notes that the brief lacks.
    """
    names = settings.names_of(topic)
    as_json = {one.date for one in Archive(root).briefs(before=closed + DAY) if one.topic in names}
    last = max([*as_json, *_last_markdown(db, settings, topic, closed)], default=None)
    known = last_published(db, topic)
    if last is None or (known and known.date >= last):
        return None
    if (closed - last).days > MOST_DAYS_MADE_UP:
        first = closed - DAY * (MOST_DAYS_MADE_UP - 1)
        text = say(settings.language, "service.days_skipped", first=last + DAY, last=first - DAY)
        return first, ((closed, Notice(code="days_skipped", text=text)),)
    first = last
    while first - DAY in as_json and (last - first).days + 1 < MOST_DAYS_CHECKED:
        first -= DAY
    return first, ()


def written_since_last_brief(
    db: Transaction, root: Path, settings: Settings, topic: str, before: dt.datetime
) -> tuple[int, ...]:
    """Give the ids of the notes from before that time whose files are newer than all the briefs."""
    written = [one.stored for one in Archive(root).briefs() if one.topic in settings.names_of(topic)]
    last = max(written).timestamp() if written else math.inf
    newer = {file.path for file in list_notes(root) if file.mtime_ns / 1e9 > last}
    return tuple(
        one.id for one in current_notes(db) if one.path in newer and time_of(one, settings) <= before
    )


def _last_markdown(db: Transaction, settings: Settings, topic: str, closed: dt.date) -> list[dt.date]:
    """Other agents name their briefs as we do, so the content has to tell."""
    named = ((BriefName.parse(note.path), note.digest) for note in current_notes(db))
    dated = [(name.date, digest) for name, digest in named if name and name.topic in settings.names_of(topic)]
    for day, digest in sorted(dated, reverse=True):
        if (
            day <= closed
            and (mark := read_note(get_blob(db, digest) or b"", settings.cues).brief)
            and mark.ours
        ):
            return [day]
    return []
