"""Turns a day's notes into tellings, and runs any per-note stage that has no result yet."""

import datetime as dt
from collections.abc import Iterable, Iterator

from e1brief.pipeline.evidence.weigh import weigh_on_demand
from e1brief.pipeline.memo import by_identity
from e1brief.pipeline.notes.file_names import titled_by_name
from e1brief.pipeline.stories.known import match_note
from e1brief.schemas.document import Document, Match
from e1brief.schemas.evidence import AnyEvidence
from e1brief.schemas.inputs import Note
from e1brief.schemas.notes import Item
from e1brief.schemas.settings import Settings
from e1brief.schemas.stories import Telling

_DIGEST_LINKS = 8
"""A note with this many linked items gives a link to whatever it reports."""


def tellings_of(
    notes: Iterable[Note], settings: Settings, document: Document | None = None
) -> Iterator[Telling]:
    for note in notes:
        # The stages' results are cached by a note's bytes, so they know nothing of its name.
        if (named := titled_by_name(note.reading, note.path, settings.cues)) is not note.reading:
            note = note.model_copy(update={"reading": named, "evidence": None, "matches": None})  # noqa: PLW2901
        items = note.reading.items
        evidence = note.evidence or weigh_on_demand(note.reading, settings)
        matches = note.matches or (match_note(note.reading, document) if document else [None] * len(items))
        relay = note.reading.brief is not None
        digest = not relay and sum(bool(item.keys) for item in items) >= _DIGEST_LINKS
        for item, weighed, match in zip(items, evidence, matches, strict=True):
            commentary = item.roundup or (digest and not item.keys)
            if item.lines not in note.unchanged:
                yield _telling(note.path, note.day, item, weighed, match, relay, commentary)


@by_identity
def _telling(
    path: str,
    day: dt.date,
    item: Item,
    evidence: AnyEvidence,
    match: Match | None,
    relay: bool,
    commentary: bool,
) -> Telling:
    """Make a telling once for all topics, so that they also share the stories that are made of it."""
    return Telling(
        path=path, day=day, item=item, evidence=evidence, match=match, relay=relay, commentary=commentary
    )
