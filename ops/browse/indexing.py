"""Keeps the search index in step with the briefs that the pages show."""

import datetime as dt
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from itertools import product
from typing import NamedTuple

from e1brief.ops.browse.cited import cited_text
from e1brief.ops.browse.edited_day import EditedDay
from e1brief.ops.browse.fingerprint import fingerprint
from e1brief.ops.browse.previews import Previews, latest_range, version_of
from e1brief.ops.browse.query import searchable
from e1brief.pipeline.filing.placing import stories_of
from e1brief.pipeline.markdown.comments import without_comments
from e1brief.pipeline.text.decode import Unreadable
from e1brief.pipeline.windows import cutoff_on, day_of
from e1brief.schemas.brief import Brief, Increment, PassedOver, Window
from e1brief.schemas.errors import E1briefError
from e1brief.schemas.phrases import Said
from e1brief.workers.clock import now
from e1brief.workers.days.archive import StoredBrief
from e1brief.workers.days.folder import FolderStore
from e1brief.workers.ledger.story_index import IndexedStory, IndexTransaction, Sighting, TopicDay
from e1brief.workers.workspace.inbox import NoteFile

MOST_TEXT = 3_000
"""How many characters of a story's fullest account are searched."""


class IndexableDay(NamedTuple):
    version: str
    """It changes whenever the day's stories may have."""
    stories: Callable[[], list[IndexedStory]]


def update_index(index: IndexTransaction, days: Mapping[TopicDay, IndexableDay], topic: str | None) -> None:
    """Make the index hold exactly these days of the topic, or of all. One that fails is tried next time."""
    held = {day: version for day, version in index.versions().items() if topic in (None, day[0])}
    current = {day for day, version in held.items() if day in days and days[day].version == version}
    for day in held.keys() - current:
        index.remove(day)
    for day in sorted(days.keys() - current):
        with suppress(E1briefError):
            index.add(day, days[day].version, days[day].stories())


def stored_days(store: FolderStore, previews: Previews, topic: str | None) -> dict[TopicDay, IndexableDay]:
    return {
        (stored.topic, str(stored.date)): _as_edited(store, previews, stored)
        for stored in store.archive.briefs(topic)
    }


def previewed_days(store: FolderStore, previews: Previews, topic: str | None) -> dict[TopicDay, IndexableDay]:
    """Give the latest range of days that have no brief, and tonight's drafts."""

    def past(name: str, date: dt.date) -> IndexableDay:
        version = version_of(store, name, date)
        return IndexableDay(version, lambda: _stories(store, previews.brief(store, name, date), draft=True))

    def tonight(name: str) -> IndexableDay:
        # The running pipeline's draft can change while the folder does not.
        brief = previews.brief(store, name, today)
        return IndexableDay(fingerprint(brief.model_dump_json()), lambda: _stories(store, brief, draft=True))

    days, today = {}, day_of(now(), store.settings)
    topics = [name for name in store.settings.topics if topic in (None, name)]
    for name, date in product(topics, (*latest_range(store), today)):
        with suppress(E1briefError):
            if not store.archive.find(name, date):
                days[name, str(date)] = tonight(name) if date == today else past(name, date)
    return days


def _as_edited(store: FolderStore, previews: Previews, stored: StoredBrief) -> IndexableDay:
    """The edits and corrections that were made for a stored day count at once, as they do on its page."""
    topic, date = stored.topic, stored.date
    corrections = (one for one in store.side_files.corrections if one.topic in (None, topic))
    edits = store.side_files.edits_of(topic, date).edits
    changes = (*(one for one in corrections if one.date == date), *edits)

    def stories() -> list[IndexedStory]:
        day = EditedDay(store, previews, topic, date)
        with suppress(E1briefError):
            if changes and topic in store.settings.topics and day.is_pending:
                return _stories(store, day.brief, draft=True)
        return _stories(store, day.issued, draft=False)

    # Only the ledger keeps the notes that a brief cites. Without it they are read as they are now.
    notes = _notes_for(store, date) if isinstance(stored.source, str) else []
    return IndexableDay(fingerprint(stored, changes, notes), stories)


def _notes_for(store: FolderStore, date: dt.date) -> list[NoteFile]:
    """The notes of the day, and those of earlier days that came late or may have given it a near miss."""
    picking = store.settings.picking
    first = date - dt.timedelta(1 + picking.late_days + picking.near_miss_days)
    return store.files_in(Window(start=cutoff_on(first, store.settings), end=cutoff_on(date, store.settings)))


def _stories(store: FolderStore, brief: Brief, *, draft: bool) -> list[IndexedStory]:
    stories, lines_of = [], cache(partial(_lines_of, store, brief))
    for story, increment, fate, detail, points in _outcomes(brief):
        key, noted = story.key or story.url or story.title, ""
        sighting = Sighting(
            topic=brief.topic,
            date=str(brief.date),
            draft=draft,
            key=key,
            increment=increment,
            fate=fate,
            title=story.title,
            url=story.url,
            detail=str(detail),
            phrase=detail.phrase.model_dump_json() if isinstance(detail, Said) else None,
        )
        if story.sources:
            path, (first, last) = story.sources[0].path, story.sources[0].lines
            sighting = sighting._replace(path=path, first=first, last=last)
            noted = " ".join(lines_of(path)[first - 1 : last])[:MOST_TEXT]
        text = searchable(f"{story.title} {story.url or ''} {points} {noted}")
        stories.append(IndexedStory(sighting, text, (key, *story.keys)))
    return stories


def _outcomes(brief: Brief) -> Iterator[tuple[Increment | PassedOver, int | None, str, str, str]]:
    """Yield each story with its number, its fate, a line about that, and the text of its points."""
    for number, told in stories_of(brief):
        points = [point.text for point in told.points]
        yield told, number, told.verdict, told.change or "".join(points[:1]), " ".join(points)
    for passed in brief.passed_over:
        yield passed, None, passed.reason, passed.detail, ""


def _lines_of(store: FolderStore, brief: Brief, path: str | None) -> list[str]:
    """Give a note's lines. The stories of one that is gone are still found by their titles."""
    with suppress(Unreadable):
        if brief.topic in store.settings.topics and (
            note := cited_text(store, brief.topic, brief.date, path or "")
        ):
            return without_comments(note.text).split("\n")
    return []
