"""Tells by name and wording alone whether two texts are about the same thing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from e1brief.pipeline.links.key import Key, numbered_apart
from e1brief.pipeline.stories.headlines import LEAD_LENGTH, Headline, headline, is_report, tell_apart
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.names import coined_names, introduced_name, leading_name, versions_in
from e1brief.pipeline.text.numbers import numbers_in
from e1brief.pipeline.text.terms import fold, is_chinese, overlap, terms_of

_YEAR = re.compile(r"(?:19|20)\d\d")
_COMMON = 12
"""A term or name in more titles than this is looked up only if it is among a text's rarest."""
_RAREST = 4
_MOST_POSTINGS = 300

Postings = dict[str, list[int]]
"""For each label, the positions of the things that have it, in order. It is never changed once made."""


class Wording:
    """What is compared: a title and the opening of its text.

    Most are only indexed and never compared, so what the index does not need is worked out on demand.
    """

    def __init__(self, keys: tuple[str, ...], title: str, text: str) -> None:
        self.keys = keys
        self._title, self._text = title, text[:LEAD_LENGTH]
        self._whole = f"{title}\n{self._text}"
        self.unlinked = not keys or Key(keys[0]).kind == "unlinked"
        self.title = terms_of(title)
        self.subject = leading_name(title)
        self.introduces = introduced_name(title) is not None
        self.title_names = coined_names(title) | ({self.subject} if self.subject else set())
        self.versions = versions_in(title)
        numbers = (n for n in numbers_in(self._whole) if len(n) > 1 and not _YEAR.fullmatch(n))
        self.numbers = frozenset(numbers) - self.versions
        releases = (f"name {name} {version}" for name in self.title_names for version in self.versions)
        self.handles = (*self.title, *self.numbers, *(f"name {name}" for name in self.title_names), *releases)
        """What the index finds it by."""

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms_of(self._whole)

    @cached_property
    def names(self) -> frozenset[str]:
        return self.title_names | coined_names(self._whole)

    @cached_property
    def chinese(self) -> bool:
        return is_chinese(self._whole)

    def as_headline(self, cues: Cues) -> Headline | None:
        reports = is_report(self.keys, self._title, cues)
        return headline(self.keys, self._title, self._text, cues) if reports else None

    def announces(self, cues: Cues) -> bool:
        """Whether it is a release, or its title reports one."""
        released = any(Key(key).kind == "release" and _tag_in(key, self._title) for key in self.keys)
        return released or bool(cue("announcement", cues).search(fold(self._title)))


wording = lru_cache(maxsize=1 << 13)(Wording)


def _tag_in(key: str, title: str) -> bool:
    return not versions_in(f"v {Key(key).tag}").isdisjoint(versions_in(title))


def same_thing(one: Wording, other: Wording, cues: Cues, *, rare_name: bool) -> bool:
    """Whether two texts tell of one thing. `rare_name` says that few other stories share their subject."""
    if _kept_apart(one, other):
        return False
    said = said_in_common(one, other)
    figures = _same_figures(one, other)
    if _is_copy(one, other, said):
        return figures or not (one.numbers and other.numbers) or one.title == other.title
    if _on_one_site(one, other) or one.title_names.isdisjoint(other.title_names):
        return figures and said >= 0.4 and len(one.numbers & other.numbers) >= 2
    if figures and said >= 0.25:
        return True
    if one.subject is None or one.subject != other.subject:
        return False
    if one.versions and one.versions == other.versions and one.announces(cues) and other.announces(cues):
        return True
    return rare_name and (one.unlinked or other.unlinked or said >= 0.4)


def _kept_apart(one: Wording, other: Wording) -> bool:
    """Whether their ids, versions or names differ, or one is only a ticket about the thing."""
    linked = not (one.unlinked or other.unlinked)
    if (
        linked
        and one.keys[0] != other.keys[0]
        and "ticket" in (Key(one.keys[0]).kind, Key(other.keys[0]).kind)
    ):
        return True
    if linked and one.keys[0] != other.keys[0] and Key(one.keys[0]).page == Key(other.keys[0]).page:
        return True
    return numbered_apart(one.keys, other.keys) or named_apart(one, other)


def named_apart(one: Wording, other: Wording) -> bool:
    """Whether their titles give different versions, or each presents a name that the other never uses."""
    if one.versions and other.versions and one.versions.isdisjoint(other.versions):
        return True
    both_named = one.introduces and other.introduces
    return both_named and one.subject not in other.names and other.subject not in one.names


def _is_copy(one: Wording, other: Wording, said: float) -> bool:
    if len(one.title) >= 4 and len(one.title & other.title) >= 0.8 * len(one.title | other.title):
        return True
    return min(len(one.terms), len(other.terms)) >= 12 and said >= 0.7 and one.chinese == other.chinese


def _on_one_site(one: Wording, other: Wording) -> bool:
    """Whether both come from one site, which rarely publishes one thing twice."""
    return not (one.unlinked or other.unlinked) and _site(one.keys[0]) == _site(other.keys[0])


def _site(key: str) -> str:
    return Key(key).host or f"{Key(key).scheme} {Key(key).kind}"


def _same_figures(one: Wording, other: Wording) -> bool:
    return overlap(one.numbers, other.numbers) >= 0.5


def said_in_common(one: Wording, other: Wording) -> float:
    """The share of terms that both use. Across languages, only the Latin terms are compared."""
    if one.chinese == other.chinese:
        return overlap(one.terms, other.terms)
    mine, theirs = (frozenset(filter(str.isascii, side.terms)) for side in (one, other))
    return overlap(mine, theirs) if min(len(mine), len(theirs)) >= 2 else 0.0


class WordingIndex:
    """Finds the same thing among many, comparing only those that share an uncommon name or term."""

    def __init__(self, wordings: Sequence[Wording], by_handle: Postings) -> None:
        self._wordings, self._postings = wordings, by_handle

    @classmethod
    def of(cls, wordings: Sequence[Wording]) -> "WordingIndex":
        by_handle: Postings = defaultdict(list)
        for number, one in enumerate(wordings):
            for handle in one.handles:
                by_handle[handle].append(number)
        return cls(wordings, by_handle)

    def same_as(self, one: Wording, cues: Cues) -> Iterator[int]:
        rare_name = len(self._postings.get(f"name {one.subject}", ())) <= 3
        for number in self.near(one):
            other = self._wordings[number]
            if other is one:
                yield number
            elif same_thing(one, other, cues, rare_name=rare_name):
                # News of one pattern, such as two victims of one gang, reads like a copy.
                mine, theirs = one.as_headline(cues), other.as_headline(cues)
                if not (mine and theirs and tell_apart(mine, theirs)):
                    yield number

    def near(self, one: Wording) -> list[int]:
        """The positions of the wordings that share a name or several terms with this one."""
        shared: list[int] = []
        found = [(len(posting), handle) for handle in one.handles if (posting := self._postings.get(handle))]
        for rank, (count, handle) in enumerate(sorted(found)):
            if count <= _COMMON:
                shared += self._postings[handle] * (3 if handle.startswith("name ") else 1)
            elif rank < _RAREST:
                shared += self._postings[handle][-_MOST_POSTINGS:]
        if len(shared) < 3:
            return []
        return sorted(number for number, count in Counter(shared).items() if count >= 3)
