"""Finds which of a note's items the living document already holds. This is spark's stage."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Literal

from e1brief.pipeline.document.cache import per_document
from e1brief.pipeline.evidence.own_text import body_of
from e1brief.pipeline.links.identity import current_key
from e1brief.pipeline.links.key import Key, identifying, numbered_apart
from e1brief.pipeline.stories.headlines import happenings_in, opening_of
from e1brief.pipeline.stories.pages import OnPage, is_one_thing, on_page
from e1brief.pipeline.text.cues import cue
from e1brief.pipeline.text.names import (
    WORD,
    introduced_name,
    is_coined,
    leading_name,
    name_key,
    versions_in,
)
from e1brief.pipeline.text.terms import fold, is_chinese, terms_of
from e1brief.schemas.base import Cite
from e1brief.schemas.document import Document, Entry, Match
from e1brief.schemas.notes import Item, Reading

_SHORTEST_TITLE = 16
_TERMS_OF_A_TITLE = 4
"""Fewer terms are a subject, such as "Write-ahead logs", on which there is always more to say."""
_MOST_ENTRIES_OF_A_NAME = 3
"""A name in more entries than this is part of the topic's vocabulary, not one story."""


class DocumentIndex:
    """The document's entries by id, title and name. An anchored entry outweighs a preparatory one."""

    def __init__(self, document: Document) -> None:
        self._cues, self._document = document.cues, document
        self.by_key: dict[str, Entry] = {}
        self.by_title: dict[str, Entry] = {}
        self.by_name: dict[str, list[Entry]] = {}
        self.by_project: dict[str, list[Entry]] = {}
        self._by_page: dict[str, list[tuple[Key, Entry]]] = {}
        for entry in sorted(document.entries, key=lambda entry: entry.standing != "anchored"):
            parted = {Key(key).page for key in entry.keys if Key(key).fragment}
            for key in map(Key, entry.keys):
                self.by_key.setdefault(key, entry)
                if project := key.project:
                    self.by_project.setdefault(project, []).append(entry)
                if key.host and key not in parted:
                    self._by_page.setdefault(key.page, []).append((key, entry))
            if entry.title and len(title := name_key(entry.title)) >= _SHORTEST_TITLE:
                self.by_title.setdefault(title, entry)
            for name in {name_key(name) for name in entry.names}:
                self.by_name.setdefault(name, []).append(entry)

    def match(self, item: Item) -> Match | None:
        return None if item.roundup else next(self._matches(item), None)

    def _matches(self, item: Item) -> Iterator[Match]:
        for key in map(current_key, identifying(item.keys)):
            if not key.host and key in self.by_key:
                yield _match(self.by_key[key], "id")
            for linked, entry in self._by_page.get(key.page, ()):
                cited = OnPage(linked, entry.title or "", entry.text)
                if is_one_thing(on_page(item, key), cited, retold=entry.filed is not None):
                    yield _match(entry, "id")
        titled = self.by_title.get(name_key(item.title))
        if titled and len(terms_of(item.title)) >= _TERMS_OF_A_TITLE and not _has_another_id(item, titled):
            yield _match(titled, "title")
        entries = self.by_name.get(leading_name(item.title) or "", [])
        if len(entries) <= _MOST_ENTRIES_OF_A_NAME:
            yield from (_match(entry, "name") for entry in entries if self._is_the_named_thing(item, entry))

    def _is_the_named_thing(self, item: Item, entry: Entry) -> bool:
        """Whether the item presents what the entry names, rather than news about it or a namesake."""
        form = Key(item.keys[0]).kind_with(self._cues) if item.keys else "unlinked"
        name, versions = leading_name(item.title) or "", versions_in(item.title)
        if form == "ticket" or _has_another_id(item, entry) or not versions <= versions_in(entry.text):
            return False
        if form == "release":
            return bool(versions)
        if happenings_in(item.title, self._cues) - {"event_launch"} and form != "paper":
            return False
        title = terms_of(item.title)
        restates = len(title) >= _TERMS_OF_A_TITLE and len(title & terms_of(entry.text)) >= 0.75 * len(title)
        if restates or (
            versions and (len(title) <= 2 or cue("announcement", self._cues).search(fold(item.title)))
        ):
            return True
        if form != "paper" and cue("news", self._cues).search(fold(item.title)):
            return False
        presented, titled = introduced_name(item.title) == name, introduced_name(entry.title or "") == name
        if _is_distinctive(name, item.title) and _is_distinctive(name, entry.text):
            is_about = presented or (titled and form in ("paper", "unlinked"))
            return is_about and self._context_agrees(item, entry, terms=1)
        # An ordinary word or an acronym names many things, so both must introduce it, and in like words.
        is_name = presented and titled and len(title) > 1 and not terms_of(name) <= self._ordinary_words
        return is_name and self._context_agrees(item, entry, terms=2)

    def _context_agrees(self, item: Item, entry: Entry, *, terms: int) -> bool:
        """Whether the item shares that many terms, beside the name, with the entry and its heading."""
        section = self._document.section_holding(entry.path, entry.lines[0])
        heading = section.title if section else ""
        said, context = f"{item.title}\n{opening_of(body_of(item))}", f"{heading}\n{entry.text}"
        name = terms_of(" ".join(WORD.findall(item.title)[:1]))
        mine, theirs = terms_of(said) - name, terms_of(context) - name
        comparable = mine and theirs and is_chinese(said) == is_chinese(context)
        return len(mine & theirs) >= terms - (not comparable)

    @cached_property
    def _ordinary_words(self) -> frozenset[str]:
        texts = (passage.text for section in self._document.sections for passage in section.passages)
        return terms_of(" ".join(set(re.findall(r"(?<![\w/.-])[a-z]{3,}(?![\w/])", " ".join(texts)))))


index_of = per_document(DocumentIndex)


def match_note(reading: Reading, document: Document) -> tuple[Match | None, ...]:
    return tuple(map(index_of(document).match, reading.items))


def _has_another_id(item: Item, entry: Entry) -> bool:
    """Whether the two have different numbers in one series, or are different repositories."""
    main = [Key(key) for key in item.keys[:1]]
    if any(key.kind == "repository" for key in main):
        return any(Key(key).kind == "repository" for key in entry.keys)
    return numbered_apart(main, entry.keys)


def _is_distinctive(name: str, text: str) -> bool:
    """Whether the text spells the name as neither a word nor an acronym: `FooBar`, `foo.cpp` or `FB-2`."""
    words = WORD.findall(text)
    spellings = (*words, *map(" ".join, pairwise(words)))
    return any(
        name_key(one) == name and not (one.isalpha() and one.isupper()) and any(map(is_coined, one.split()))
        for one in spellings
    )


def _match(entry: Entry, by: Literal["id", "title", "name"]) -> Match:
    where = Cite(path=entry.path, lines=entry.lines)
    return Match(where=where, by=by, standing=entry.standing, text=entry.text)
