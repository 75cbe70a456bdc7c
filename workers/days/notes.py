"""Places a note in time, and tells a topic's candidates from its briefs."""

import datetime as dt

from e1brief.pipeline.brief_names import topic_in_name
from e1brief.pipeline.notes.times import note_time
from e1brief.pipeline.text.dates import date_in_name
from e1brief.pipeline.windows import day_of
from e1brief.schemas.inputs import Note
from e1brief.schemas.notes import BriefMark, Reading
from e1brief.schemas.settings import Settings


def make_note(
    path: str,
    digest: str,
    size: int,
    reading: Reading,
    settings: Settings,
    *,
    first_seen: dt.datetime | None,
    modified: dt.datetime,
) -> Note:
    time, source = note_time(path, reading.stamp, settings, first_seen=first_seen, modified=modified)
    return Note(
        path=path,
        digest=digest,
        size=size,
        time=time,
        time_source=source,
        day=day_of(time, settings),
        reading=reading.model_copy(update={"brief": brief_mark(path, reading.brief, settings)}),
    )


def brief_mark(path: str, mark: BriefMark | None, settings: Settings) -> BriefMark | None:
    """Tell whose brief a note is, by its content and its name together. An ordinary note gives None."""
    named = topic_in_name(path)
    if mark is None and named is None:
        return None
    mark = mark or BriefMark()
    topics = {topic.casefold(): topic for topic in settings.topics}
    # Others' titles are free text, and their names follow the convention; our own mark is exact.
    names = [mark.topic, named] if mark.ours else [named, mark.topic]
    dates = [mark.date, date_in_name(path)] if mark.ours else [date_in_name(path), mark.date]
    known = [topics[name.casefold()] for name in names if name and name.casefold() in topics]
    topic = (
        mark.topic if mark.topic in settings.topics and mark.ours else next(filter(None, known + names), None)
    )
    return BriefMark(topic=topic, date=next(filter(None, dates), None), ours=mark.ours)


def told_on(note: Note, topic: str, settings: Settings) -> dt.date | None:
    """Give the date of the brief that this note is, if it is one of this topic."""
    mark = brief_mark(note.path, note.reading.brief, settings)
    if mark is None or mark.topic != topic or note.reading.status == "failed":
        return None
    return mark.date or note.day


def is_ours(note: Note) -> bool:
    return note.reading.brief is not None and note.reading.brief.ours


def is_candidate(note: Note, topic: str, settings: Settings) -> bool:
    """Any note may supply stories, except for our own briefs and anybody's briefs of this topic."""
    return not is_ours(note) and told_on(note, topic, settings) is None


def in_order(note: Note) -> tuple[dt.datetime, str]:
    """Sort notes by this key, so that the order of their arrival never changes a result."""
    return note.time, note.path
