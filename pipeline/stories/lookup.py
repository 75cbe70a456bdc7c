"""Looks up whether the document or an earlier brief already covers a link, an id or a text."""

from e1brief.pipeline.links.identity import keys_in
from e1brief.pipeline.stories.known import index_of
from e1brief.pipeline.stories.likeness import wording
from e1brief.pipeline.stories.queries import answers_to, keys_of_query
from e1brief.pipeline.stories.told import ToldIndex
from e1brief.pipeline.text.cues import Cues
from e1brief.pipeline.text.names import name_key
from e1brief.pipeline.text.terms import overlap, terms_of
from e1brief.schemas.base import Quote
from e1brief.schemas.document import Document
from e1brief.schemas.notes import Item
from e1brief.schemas.stories import State

_MOST_PLACES = 10
_FEWEST_TERMS = 5


def already_covered(query: str, document: Document, state: State) -> list[Quote]:
    """The places in the document, then in earlier briefs, that hold it."""
    places = [*_in_document(query, document), *_in_briefs(query, state, document.cues)]
    return list(dict.fromkeys(places))[:_MOST_PLACES]


def _in_document(query: str, document: Document) -> list[Quote]:
    index = index_of(document)
    entries = [index.by_key[key] for key in keys_of_query(query) if key in index.by_key]
    entries += index.by_name.get(name_key(query), [])
    places = [Quote(path=entry.path, lines=entry.lines, text=entry.text) for entry in entries]
    if not places and (match := index.match(Item(title=query, keys=tuple(keys_in(query)), lines=(1, 1)))):
        places.append(Quote(path=match.where.path, lines=match.where.lines, text=match.text))
    terms = terms_of(query)
    if places or len(terms) < _FEWEST_TERMS or (query.isascii() and len(query.split()) == 1):
        return places
    return [
        Quote(path=section.path, lines=passage.lines, text=passage.text)
        for section in document.sections
        for passage in section.passages
        if len(said := terms_of(passage.text)) >= len(terms) and overlap(terms, said) >= 0.85
    ]


def _in_briefs(query: str, state: State, cues: Cues) -> list[Quote]:
    told = [one for one in state.told if answers_to(query, one.title, one.keys)]
    title, _, text = query.strip().partition("\n")
    if alike := ToldIndex(state.told).by_wording(wording(tuple(keys_in(query)[:1]), title, text), cues):
        told.append(alike)
    return [
        Quote(
            path=one.where.path if one.where else None,
            lines=one.where.lines if one.where else (1, 1),
            text=f"{one.first_told} {one.title}",
        )
        for one in told
    ]
