"""Finds figures that contradict each other, between notes or against the document.

A false alarm costs more than a miss, so figures count as compatible unless they plainly measure one thing.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from e1brief.pipeline.document.cache import per_document
from e1brief.pipeline.doubts.checks import phrased_check
from e1brief.pipeline.doubts.claim_sources import ClaimSource, source_of, sources_in
from e1brief.pipeline.doubts.claims import Claim
from e1brief.pipeline.doubts.document_search import search_in
from e1brief.pipeline.doubts.quoting import short_name_of
from e1brief.pipeline.links.key import Key, numbered_apart
from e1brief.pipeline.text.cues import Cues
from e1brief.pipeline.text.figures import RELATIVE_UNITS, agree
from e1brief.pipeline.text.names import name_key, versions_in
from e1brief.pipeline.text.terms import terms_of
from e1brief.schemas.base import Quote
from e1brief.schemas.brief import Check
from e1brief.schemas.document import Document
from e1brief.schemas.evidence import Figure
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.notes import Passage
from e1brief.schemas.stories import Story, Told

_MOST_COMPARED = 80
"""This many figures of one story or one name are compared, each with each."""
_ALIKE = 0.6
_CAPITALISED = re.compile(r"(?<![A-Za-z0-9])[a-z]{0,12}[A-Z][A-Za-z0-9]*(?:[-._][A-Za-z0-9]+)*")


class _Cited(NamedTuple):
    """A claim and where it was made. The document's claims have no story."""

    story: Story | None
    source: ClaimSource
    claim: Claim
    quote: Quote

    @property
    def name(self) -> str:
        return "".join(self.claim.owner) or self.source.subject or ""


_Conflict = tuple[Story, _Cited, _Cited]


def figure_conflicts(
    stories: Sequence[Story], inputs: Inputs, document: Document, told: Sequence[Told]
) -> Iterator[Check]:
    """A story gets at most one check against the document, and one against another note or a brief."""
    cues = inputs.settings.cues
    briefs = {key: one for one in told for key in one.keys}
    names = set(_document_claims(document).by_name)
    conflicts: list[_Conflict] = []
    claims: list[list[_Cited]] = []
    # Papers come last. Most are told by one note and named nowhere else, and need not be read at all.
    for story in sorted(stories, key=lambda story: _is_paper(story, cues)):
        if not (sources := _sources_of(story, cues)):
            continue
        entry, brief = _entry_claims(story, document), briefs.get(story.key)
        if _is_paper(story, cues) and not (entry or brief or sources[1:] or _mentions(sources[0], names)):
            continue
        own = _claims_of(story, sources)
        if not _is_paper(story, cues):
            names.update(one.name for one in own)
        conflicts += _against_document(story, own, entry, document)
        claims.append(own + _claims_of(story, _told_source(brief, cues)))
    return _as_checks([*conflicts, *_between_texts(claims)], inputs)


def _as_checks(conflicts: Iterable[_Conflict], inputs: Inputs) -> Iterator[Check]:
    raised: set[tuple[str, bool]] = set()
    for story, a, b in conflicts:
        about = {(one.story.key, b.story is None) for one in (a, b) if one.story}
        if raised.isdisjoint(about):
            raised |= about
            figures = a.claim.figure, b.claim.figure
            yield phrased_check(
                "checks.conflict" if b.story else "checks.document_conflict",
                inputs,
                kind="conflict",
                priority="P1" if b.story else "P0",
                story=story.key,
                sides=(a.quote, b.quote),
                about=" ".join(sorted(f"{figure.high:g}{figure.unit}" for figure in figures)),
                subject=short_name_of(story),
                first=figures[0].text,
                second=figures[1].text,
            )


def _against_document(
    story: Story, own: list[_Cited], entry: list[_Cited], document: Document
) -> Iterator[_Conflict]:
    """Compare each claim with the story's own entry, and with what the document says of the same name."""
    by_name = _document_claims(document).by_name
    for one in own:
        rivals = [other for other in entry if _comparable(one, other, same_story=True)]
        rivals += [other for other in by_name.get(one.name, ()) if _comparable(one, other, same_story=False)]
        if not any(agree(one.claim.figure, other.claim.figure) for other in rivals):
            yield from ((story, one, other) for other in rivals if _contradict(one, other))


def _between_texts(claims: list[list[_Cited]]) -> Iterator[_Conflict]:
    """Compare claims of different files: first those of each story, then those of each name."""
    for group in (*claims, *_by_name(one for own in claims for one in own).values()):
        for a, b in combinations(group, 2):
            apart = a.source.path != b.source.path
            if a.story and apart and _comparable(a, b, same_story=a.story is b.story) and _contradict(a, b):
                yield a.story, a, b


def _is_paper(story: Story, cues: Cues) -> bool:
    return Key(story.key).kind_with(cues) == "paper"


def _mentions(source: ClaimSource, names: set[str]) -> bool:
    return not names.isdisjoint(map(name_key, _CAPITALISED.findall(source.text)))


def _sources_of(story: Story, cues: Cues) -> list[ClaimSource]:
    return [source_of(one, cues) for one in story.tellings if one.evidence.figures and not one.item.roundup]


def _told_source(told: Told | None, cues: Cues) -> list[ClaimSource]:
    """What an earlier brief said of the story, if that can be cited."""
    if not (told and told.where and told.where.path):
        return []
    return [
        ClaimSource(told.where.path, told.title, [Passage(told.text, told.where.lines[0])], told.keys, cues)
    ]


def _entry_claims(story: Story, document: Document) -> list[_Cited]:
    """The claims in the document's entries on the story."""
    by_line = _document_claims(document).by_line
    places = [(one.match.where.path, one.match.where.lines) for one in story.tellings if one.match]
    places += [(one.path, one.lines) for one in search_in(document).entries([story.key])[:1]]
    sources = (by_line.get((path, line)) for path, (first, last) in places for line in range(first, last + 1))
    return _claims_of(None, dict.fromkeys(filter(None, sources)))


class _DocumentClaims(NamedTuple):
    by_line: dict[tuple[str | None, int], ClaimSource]
    """The passages with figures, by their path and each of their lines."""
    by_name: dict[str, list[_Cited]]


@per_document
def _document_claims(document: Document) -> _DocumentClaims:
    sources = list(sources_in(document, document.cues))
    by_line: dict[tuple[str | None, int], ClaimSource] = {}
    for source in sources:
        first, last = source.passages[0].lines
        by_line |= {(source.path, line): source for line in range(first, last + 1)}
    return _DocumentClaims(by_line, _by_name(one for source in sources for one in _claims_of(None, [source])))


def _claims_of(story: Story | None, sources: Iterable[ClaimSource]) -> list[_Cited]:
    return [_Cited(story, source, *claim) for source in sources for claim in source.claims][:_MOST_COMPARED]


def _by_name(claims: Iterable[_Cited]) -> dict[str, list[_Cited]]:
    groups: dict[str, list[_Cited]] = {}
    for one in claims:
        if one.name and len(group := groups.setdefault(one.name, [])) < _MOST_COMPARED:
            group.append(one)
    return groups


def _contradict(a: _Cited, b: _Cited) -> bool:
    """Whether the values differ. A text that gives the other's value too is only telling more."""
    return not agree(_allowed(a.claim, b.claim), _allowed(b.claim, a.claim)) and not any(
        claim.role != "rejected" and agree(claim.figure, other.claim.figure)
        for one, other in ((a, b), (b, a))
        for claim, _ in one.source.claims
    )


def _allowed(claim: Claim, other: Claim) -> Figure:
    """The values that a claim allows. "Up to 3×" allows a plain 2×, but not "up to 2×"."""
    figure = claim.figure
    if claim.bound in {None, other.bound}:
        return figure
    return (
        figure._replace(low=min(figure.low, 1e-9))
        if claim.bound == "at_most"
        else figure._replace(high=math.inf)
    )


def _comparable(a: _Cited, b: _Cited, *, same_story: bool) -> bool:
    """Whether both are of one measure, subject and conditions."""
    if not _same_measure(a.claim, b.claim) or _conditions_differ(a, b):
        return False
    mine, theirs = versions_in(a.source.title), versions_in(b.source.title)
    if mine and theirs and mine.isdisjoint(theirs):
        return False
    if not same_story:
        return _same_setting(a, b)
    short, long = sorted((a.claim.owner, b.claim.owner), key=len)
    if short:
        return (
            a.name == b.name
            or short == long[-len(short) :]
            or (short == long[:-1] and long[-1][-1:].isdigit())
        )
    return not long or long[0] in (a.source.subject, b.source.subject)


def _same_measure(a: Claim, b: Claim) -> bool:
    units, measures = {a.figure.unit, b.figure.unit}, {a.measure, b.measure}
    if a.role != b.role or a.role == "rejected" or a.scopes != b.scopes:
        return False
    if len(units) > 1:
        same = len(measures) == 1 or measures == {"measure_speed", "measure_throughput"}
        return units == {"%", "x"} and None not in measures and same
    if "/s" in a.figure.unit:
        return True
    if None not in measures:
        return len(measures) == 1 or (units == {"s"} and measures == {"measure_latency", "measure_duration"})
    mine, theirs = a.words | a.codes, b.words | b.codes
    return bool(mine) and len(mine & theirs) >= _ALIKE * len(mine | theirs)


def _conditions_differ(a: _Cited, b: _Cited) -> bool:
    """They differ where each states a condition that the other lacks. One of them may just say more."""
    (my_words, my_codes), (their_words, their_codes) = _lacked_by(a, b), _lacked_by(b, a)
    # Two unknown words in different scripts may well be translations of each other.
    if any(x.isascii() == y.isascii() or "condition_" in x + y for x in my_words for y in their_words):
        return True
    return bool(my_codes and their_codes)


def _lacked_by(one: _Cited, other: _Cited) -> tuple[frozenset[str], frozenset[str]]:
    """The words and the codes of one claim that the other lacks. Words stand in where it has no codes."""
    known = {*one.claim.owner, *other.claim.owner, *filter(str.isalpha, terms_of(other.source.title))}
    codes = one.claim.codes - other.claim.codes - known
    words = one.claim.words - other.claim.words - known
    elsewhere = one.source.codes - other.source.codes - other.claim.codes
    in_words = not one.claim.codes and not other.claim.words - one.claim.words
    return words | set(filter(str.isalpha, codes)), codes or elsewhere or (words if in_words else frozenset())


def _same_setting(a: _Cited, b: _Cited) -> bool:
    """Texts that only share a name need more in common: a product has many figures, all of them true."""
    mine, theirs = a.claim.codes, b.claim.codes
    kinds = {Key(one.source.keys[0]).kind_with(one.source.cues) for one in (a, b) if one.source.keys}
    # Each paper has a set-up of its own, and two may even share a name.
    if kinds == {"paper"} and numbered_apart(a.source.keys, b.source.keys):
        return False
    if kinds & {"ticket", "release"}:
        absolute = a.claim.role == "level" and a.claim.figure.unit not in RELATIVE_UNITS
        return bool(mine) and mine == theirs and (absolute or "ticket" not in kinds)
    return bool(mine & theirs) or (mine == theirs and a.name in (a.source.subject, b.source.subject))
