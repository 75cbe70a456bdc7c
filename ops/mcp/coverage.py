"""Says whether a link, id or text is in a living document or an earlier brief, and where."""

import datetime as dt
import re
from collections.abc import Hashable, Sequence
from typing import Literal

from cachetools import LRUCache

from e1brief.pipeline.document.read import read_document, trail_of
from e1brief.pipeline.stories.lookup import already_covered
from e1brief.pipeline.text.display import clip
from e1brief.pipeline.text.terms import fold
from e1brief.schemas.base import Model, Quote
from e1brief.schemas.document import Document, Standing
from e1brief.schemas.stories import State
from e1brief.workers.days.folder import FolderStore
from e1brief.workers.days.state import told_before

QUOTED_COLUMNS = 400
MOST_PASSAGES = 5


class CoveredAt(Quote):
    topic: str
    within: Literal["document", "brief"]
    section: str | None = None
    standing: Standing | None = None


class Coverage(Model):
    covered: bool
    places: tuple[CoveredAt, ...]


class CoverageIndex:
    """Keeps what the briefs told until one of them changes."""

    def __init__(self) -> None:
        self._told: LRUCache[Hashable, State] = LRUCache(16)

    def look_up(self, store: FolderStore, query: str, topics: Sequence[str]) -> Coverage:
        briefs = *store.archive.briefs(), *(one for one in store.files if one.mark)
        places: list[CoveredAt] = []
        for topic in topics:
            if (state := self._told.get(key := (topic, hash(briefs), store.settings.cues))) is None:
                state = self._told[key] = told_before(store, topic, dt.date.max)
            document = read_document(store.current_document(topic), store.settings.cues)
            found = [_place(quote, topic, document) for quote in already_covered(query, document, state)]
            if all(place.within == "brief" for place in found):
                places += [_place(quote, topic, document) for quote in _containing(query, document)]
            places += found
        return Coverage(covered=bool(places), places=tuple(places))


def _containing(query: str, document: Document) -> list[Quote]:
    """The first passages that hold these very words."""
    words = r"\s*".join(map(re.escape, fold(query).split()))
    pattern = re.compile(rf"(?<![a-z0-9]){words}(?![a-z0-9])")
    return [
        Quote(path=section.path, lines=lines, text=text)
        for section in document.sections
        for lines, text in (
            ((section.line, section.line), section.title),
            *((one.lines, one.text) for one in section.passages),
        )
        if pattern.search(fold(text))
    ][:MOST_PASSAGES]


def _place(quote: Quote, topic: str, document: Document) -> CoveredAt:
    place = CoveredAt(
        topic=topic, within="brief", path=quote.path, lines=quote.lines, text=clip(quote.text, QUOTED_COLUMNS)
    )
    if (section := document.section_holding(quote.path, quote.lines[0])) is None:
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
