"""Finds which of a note's items the living document already holds. This is spark's stage."""

from collections.abc import Iterator
from typing import Literal

from e1brief.pipeline.document.cache import per_document
from e1brief.pipeline.links.identity import current_key
from e1brief.pipeline.links.key import Key, identifying, numbered_apart
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.names import coined_names, introduced_name, leading_name, name_key, versions_in
from e1brief.pipeline.text.terms import fold, terms_of
from e1brief.schemas.base import Cite
from e1brief.schemas.document import Document, Entry, Match
from e1brief.schemas.notes import Item, Reading

_SHORTEST_TITLE = 16
_MOST_ENTRIES_OF_A_NAME = 3
"""A name in more entries than this is part of the topic's vocabulary, not one story."""


class DocumentIndex:
    """The document's entries by id, title and name. An anchored entry outweighs a preparatory one."""

    def __init__(self, document: Document) -> None:
        self._cues = document.cues
        self.by_key: dict[str, Entry] = {}
        self.by_title: dict[str, Entry] = {}
        self.by_name: dict[str, list[Entry]] = {}
        self.by_project: dict[str, list[Entry]] = {}
        for entry in sorted(document.entries, key=lambda entry: entry.standing != "anchored"):
            for key in entry.keys:
                self.by_key.setdefault(key, entry)
                if project := Key(key).project:
                    self.by_project.setdefault(project, []).append(entry)
            if entry.title and len(title := name_key(entry.title)) >= _SHORTEST_TITLE:
                self.by_title.setdefault(title, entry)
            for name in {name_key(name) for name in entry.names}:
                self.by_name.setdefault(name, []).append(entry)

    def match(self, item: Item) -> Match | None:
        return None if item.roundup else next(self._matches(item), None)

    def _matches(self, item: Item) -> Iterator[Match]:
        for key in map(current_key, identifying(item.keys)):
            if key in self.by_key:
                yield _match(self.by_key[key], "id")
        entry = self.by_title.get(name_key(item.title))
        if entry and not numbered_apart(item.keys[:1], entry.keys):
            yield _match(entry, "title")
        entries = self.by_name.get(leading_name(item.title) or "", [])
        if len(entries) <= _MOST_ENTRIES_OF_A_NAME:
            yield from (
                _match(entry, "name") for entry in entries if _is_the_named_thing(item, entry, self._cues)
            )


index_of = per_document(DocumentIndex)


def match_note(reading: Reading, document: Document) -> tuple[Match | None, ...]:
    return tuple(map(index_of(document).match, reading.items))


def _is_the_named_thing(item: Item, entry: Entry, cues: Cues) -> bool:
    """Whether the item presents what the entry names, rather than news about it or a namesake."""
    form = Key(item.keys[0]).kind_with(cues) if item.keys else "unlinked"
    if form == "ticket" or not versions_in(item.title) <= versions_in(entry.text):
        return False
    if len(entry.names) <= 2 and numbered_apart(item.keys[:1], entry.keys):
        return False
    if form == "release" or versions_in(item.title):
        return bool(versions_in(item.title))
    name, title = leading_name(item.title), terms_of(item.title)
    if len(title) > 1 and len(title & terms_of(entry.text)) >= 0.75 * len(title):
        return True
    presented = introduced_name(item.title) is not None
    if form == "paper" and presented:
        return True
    if cue("news", cues).search(fold(item.title)):
        return False
    if leading_name(entry.title or "") == name:
        return presented or form in ("paper", "unlinked")
    # The entry only mentions it. An ordinary word, capitalised, is then no name.
    return presented and name in coined_names(item.title)


def _match(entry: Entry, by: Literal["id", "title", "name"]) -> Match:
    where = Cite(path=entry.path, lines=entry.lines)
    return Match(where=where, by=by, standing=entry.standing, text=entry.text)
