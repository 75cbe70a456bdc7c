"""Reads from the headline, opening and address of a report who did what."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import chain

from e1brief.pipeline.catalogue import catalogue
from e1brief.pipeline.evidence.own_text import body_of
from e1brief.pipeline.links.key import Key, numbered_apart
from e1brief.pipeline.text.cues import Cues, cue, source_of, words_of
from e1brief.pipeline.text.names import is_coined, versions_in
from e1brief.pipeline.text.numbers import DIGITS, SCALE, value_and_step
from e1brief.pipeline.text.terms import fold, is_chinese, terms_of
from e1brief.schemas.notes import Item
from e1brief.schemas.stories import Telling

LEAD_LENGTH = 600
"""So many characters of a text are kept and compared."""
OPENING_BYTES = 360
"""News says what happened first. What follows is background, which different events share."""
HAPPENINGS = frozenset(catalogue("cues")["events"])
_IN_OPENING = 0.55
_NAME_BONUS = 1.2
_MOST_REPORTS = 4
_AMOUNT = re.compile(rf"(?=\d)(?<![a-z\d.#])(?<![a-z]-)({DIGITS})(?: ?({SCALE}))?")
_DATE = re.compile(r"cve-[\d-]+|(?:19|20)\d\d(?:[-/]\d\d?){0,2}|\d\d? ?[月日]")
_VULNERABILITY = re.compile(r"cve-\d{4}-\d+")
_SLUG = re.compile(r"[a-z0-9]+(?:[-_][a-z0-9]+){2,}")
_CAPITALISED = re.compile(r"[A-Z][A-Za-z0-9]+|[a-z]+[A-Z0-9][A-Za-z0-9]*")
_LOWER_CASE = re.compile(r"\b[a-z]{2,}\b")
_OPENS_A_SENTENCE = re.compile(r"(?:^|(?<=[.!?:] ))\W*\w+", re.MULTILINE)


class Headline:
    """One report, as weighted terms. A term is a word's stem, an amount or a kind of happening."""

    def __init__(self, keys: tuple[str, ...], title: str, text: str, cues: Cues) -> None:
        self.keys, self.title, self._text, self._cues = keys, title, text, cues
        opening = opening_of(text)
        self.site = Key(keys[0]).host or Key(keys[0]).scheme
        self.chinese = is_chinese(title + opening)
        # An address is in English whatever the note's language, and is the outlet's own wording.
        slugs = " ".join(
            slug for key in keys if Key(key).host for slug in _SLUG.findall(key.partition("/")[2])
        )
        self.title_terms, self.happenings, self.amounts = _read(title, cues)
        self.names = _names_in(title, opening, chinese=self.chinese)
        self.vulnerabilities = frozenset(_VULNERABILITY.findall(f"{title} {text}".lower()))
        self.weights = dict.fromkeys(
            chain(*_read(f"{opening} {slugs}", cues), self.vulnerabilities), _IN_OPENING
        )
        self.weights |= dict.fromkeys(self.title_terms | self.amounts | self.happenings, 1.0)
        for name in self.names & self.weights.keys():
            self.weights[name] *= _NAME_BONUS

    @cached_property
    def everything(self) -> frozenset[str]:
        """The terms of the whole text."""
        return frozenset(self.weights).union(terms_of(self.title), *_read(self._text, self._cues))

    @cached_property
    def versions(self) -> frozenset[str]:
        return versions_in(self.title)


headline = lru_cache(maxsize=1 << 12)(Headline)


def tell_apart(one: Headline, other: Headline) -> bool:
    """Whether ids or versions differ, or each headline has a name or a happening that the other lacks."""
    if numbered_apart(one.keys[:1], other.keys[:1]):
        return True
    if one.keys[0] != other.keys[0] and Key(one.keys[0]).page == Key(other.keys[0]).page:
        return True
    for mine, theirs in ((one.vulnerabilities, other.vulnerabilities), (one.versions, other.versions)):
        if mine and theirs and mine.isdisjoint(theirs):
            return True
    if all((a.names & a.title_terms) - b.everything for a, b in ((one, other), (other, one))):
        return True
    return _happens_only_in(one, other) and _happens_only_in(other, one)


def _happens_only_in(one: Headline, other: Headline) -> bool:
    return bool(one.happenings) and one.happenings.isdisjoint(other.everything)


def reports_in(tellings: Sequence[Telling], cues: Cues) -> list[Item]:
    """A few of the items that may report an event, each with a title of its own."""
    items = {
        t.item.title: t.item
        for t in tellings
        if not t.commentary and is_report(t.item.keys, t.item.title, cues)
    }
    return list(items.values())[:_MOST_REPORTS]


def is_report(keys: tuple[str, ...], title: str, cues: Cues) -> bool:
    """Papers and tickets go by their ids, and neither a question nor a bare name reports anything."""
    linked = bool(keys) and Key(keys[0]).kind_with(cues) not in ("paper", "ticket", "unlinked")
    is_sentence = title.count(" ") > 1 or not title.isascii()
    return linked and is_sentence and not title.rstrip('"”').endswith(("?", "？"))


def headline_of(item: Item, cues: Cues) -> Headline:
    return headline(item.keys, item.title, body_of(item)[:LEAD_LENGTH], cues)


def opening_of(text: str) -> str:
    return text[:OPENING_BYTES].encode(errors="replace")[:OPENING_BYTES].decode(errors="ignore")


def happenings_in(text: str, cues: Cues) -> frozenset[str]:
    """The names of the `event_` and `turn_` cues that a text uses."""
    return _happenings_named(_any_happening(cues).findall(fold(text)), cues)


def _happenings_named(words: list[str], cues: Cues) -> frozenset[str]:
    return frozenset(name for word in words for name in _cues_of(word, cues))


def turns_in(text: str, cues: Cues) -> frozenset[str]:
    return frozenset(name for name in happenings_in(text, cues) if name.startswith("turn_"))


@lru_cache(maxsize=8)
def _any_happening(cues: Cues) -> re.Pattern[str]:
    """One pattern for all the lists, which is many times as quick as a search for each."""
    words = (word for name in HAPPENINGS for word in words_of(name, cues))
    return re.compile(f"({source_of(words)})")


@lru_cache(maxsize=1 << 12)
def _cues_of(word: str, cues: Cues) -> list[str]:
    return [name for name in HAPPENINGS if cue(name, cues).search(word)]


def _read(text: str, cues: Cues) -> tuple[frozenset[str], frozenset[str], frozenset[str]]:
    """The terms, happenings and amounts. A word that names a happening counts only as that."""
    folded = fold(text)
    pieces = _any_happening(cues).split(folded)
    others, happenings = pieces[::2], pieces[1::2]
    return terms_of(" ".join(others)), _happenings_named(happenings, cues), _amounts_in(folded)


def _amounts_in(folded: str) -> frozenset[str]:
    """The numbers by value, so that `$53 billion` and `530 亿` agree. Dates and ids are left out."""
    values = (value_and_step(*found)[0] for found in _AMOUNT.findall(_DATE.sub(" ", folded)))
    return frozenset(f"#{value:g}" for value in values)


def _names_in(title: str, opening: str, *, chinese: bool) -> frozenset[str]:
    """The terms of the names. A capital that opens a sentence or stands in a headline must be seen twice."""
    in_title, in_text = set(_CAPITALISED.findall(title)), set(_CAPITALISED.findall(opening))
    names = in_title | in_text
    if not chinese:
        prose = (
            f"{title}\n{opening}"
            if _LOWER_CASE.search(title) and 2 * len(in_title) <= title.count(" ") + 1
            else opening
        )
        within = _CAPITALISED.findall(_OPENS_A_SENTENCE.sub("", prose))
        names = {*within, *(in_title & in_text), *filter(is_coined, names)}
    return terms_of(" ".join(names)) - terms_of(" ".join(_LOWER_CASE.findall(opening)))
