"""Says whether a link, id or text is in a living document or an earlier brief, and where."""

import datetime as dt
from collections.abc import Sequence
from typing import Literal

from e1brief.ops.archive.shelf import Shelf
from e1brief.pipeline.document.read import read_document, trail_of
from e1brief.pipeline.stories.lookup import already_covered
from e1brief.pipeline.text.display import clip
from e1brief.schemas.base import Model, Quote
from e1brief.schemas.document import Document, Standing
from e1brief.schemas.stories import State
from e1brief.workers.days.replay.notes import Inboxes
from e1brief.workers.days.replay.records import open_records
from e1brief.workers.days.replay.topic import TopicReplay
from e1brief.workers.workspace.documents import read_snapshot
from e1brief.workers.workspace.inbox import list_notes
from e1brief.workers.workspace.settings import Workspace

QUOTED_COLUMNS = 400


class Place(Quote):
    topic: str
    within: Literal["document", "brief"]
    section: str | None = None
    standing: Standing | None = None


class Coverage(Model):
    covered: bool
    places: tuple[Place, ...]


class CoverageIndex:
    """Keeps what the briefs told until a note or a brief changes."""

    def __init__(self) -> None:
        self._kept: tuple[object, dict[str, State]] = (None, {})

    def look_up(self, workspace: Workspace, query: str, topics: Sequence[str]) -> Coverage:
        states = self._states(workspace)
        places: list[Place] = []
        for topic in topics:
            document = read_document(read_snapshot(workspace, topic))
            places += [
                _place(quote, topic, document) for quote in already_covered(query, document, states[topic])
            ]
        return Coverage(covered=bool(places), places=tuple(places))

    def _states(self, workspace: Workspace) -> dict[str, State]:
        version = (workspace.settings, list_notes(workspace.root), Shelf(workspace).entries())
        if version != self._kept[0]:
            self._kept = (version, _told(workspace))
        return self._kept[1]


def _told(workspace: Workspace) -> dict[str, State]:
    states = {}
    with open_records(workspace) as records:
        inboxes = Inboxes(workspace, records.first_seen())
        briefs = list(inboxes.briefs(until=dt.datetime.max.replace(tzinfo=dt.UTC)))
        for topic in workspace.topics():
            run = TopicReplay(workspace, topic, inboxes, records)
            run.line_up(briefs, dt.date.max)
            run.hear_briefs_before(dt.date.max)
            states[topic] = run.state
    return states


def _place(quote: Quote, topic: str, document: Document) -> Place:
    place = Place(
        topic=topic, within="brief", path=quote.path, lines=quote.lines, text=clip(quote.text, QUOTED_COLUMNS)
    )
    line = quote.lines[0]
    section = next(
        (one for one in document.sections if one.path == quote.path and one.line <= line <= one.end), None
    )
    if section is None:
        return place
    entries = (
        one
        for one in document.entries
        if (one.path, one.lines, one.text) == (quote.path, quote.lines, quote.text)
    )
    title = " › ".join((*trail_of(section, document), section.title))
    return place.model_copy(
        update={
            "within": "document",
            "section": title,
            "standing": next((one.standing for one in entries), None),
        }
    )
