"""Finds figures that contradict each other, between notes or against the document. In doubt they do not."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from e1brief.pipeline.doubts.checks import phrased_check
from e1brief.pipeline.doubts.claim_sources import ClaimSource, source_of, sources_in
from e1brief.pipeline.doubts.claims import Claim
from e1brief.pipeline.doubts.document_search import search_in
from e1brief.pipeline.doubts.quoting import label_of
from e1brief.pipeline.links.key import Key, numbered_apart
from e1brief.pipeline.memo import by_identity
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


def figure_conflicts(
    stories: Sequence[Story], inputs: Inputs, document: Document, told: Sequence[Told]
) -> Iterator[Check]:
    """A story gets at most one check between notes, and one against the document."""
    raised: set[tuple[str, bool]] = set()
    for story, a, b in _conflicts(stories, inputs.settings.cues, document, told):
        about = {(one.story.key, b.story is None) for one in (a, b) if one.story}
        if raised.isdisjoint(about):
            raised |= about
            figures = a.claim.figure, b.claim.figure
            yield phrased_check(
                *(
                    "conflict",
                    "P1" if b.story else "P0",
                    "conflict" if b.story else "document_conflict",
                    inputs,
                ),
                story=story.key,
                sides=(a.quote, b.quote),
                about=" ".join(sorted(f"{figure.high:g}{figure.unit}" for figure in figures)),
                subject=label_of(story),
                first=figures[0].text,
                second=figures[1].text,
            )


def _conflicts(
    stories: Sequence[Story], cues: Cues, document: Document, told: Sequence[Told]
) -> Iterator[tuple[Story, _Cited, _Cited]]:
    in_document, named = _document_claims(document, cues)
    briefs = {key: one for one in told for key in one.keys}
    claims: list[list[_Cited]] = []
    names = set(named)
    # Papers come last. Most are told by one note and named nowhere else, and need not be read at all.
    for story in sorted(stories, key=lambda story: Key(story.key).kind_with(cues) == "paper"):
        sources = [source_of(t, cues) for t in story.tellings if t.evidence.figures and not t.item.roundup]
        if not sources:
            continue
        lines = [(t.match.where.path, t.match.where.lines) for t in story.tellings if t.match]
        lines += [(one.path, one.lines) for one in search_in(document).entries([story.key])[:1]]
        spanned = (
            in_document.get((path, n)) for path, (first, last) in lines for n in range(first, last + 1)
        )
        entry = _claims_of(None, dict.fromkeys(filter(None, spanned)))
        brief, paper = briefs.get(story.key), Key(story.key).kind_with(cues) == "paper"
        mentioned = map(name_key, _CAPITALISED.findall(sources[0].text))
        if paper and not (entry or brief or sources[1:]) and names.isdisjoint(mentioned):
            continue
        claims.append(own := _claims_of(story, sources))
        names.update(one.name for one in own if not paper)
        for one in own:
            rivals = [other for other in entry if _comparable(one, other, same_story=True)]
            rivals += [
                other for other in named.get(one.name, ()) if _comparable(one, other, same_story=False)
            ]
            if not any(agree(one.claim.figure, other.claim.figure) for other in rivals):
                yield from ((story, one, other) for other in rivals if _contradict(one, other))
        if brief and brief.where and brief.where.path:
            passage = Passage(brief.text, brief.where.lines[0])
            own += _claims_of(
                story, [ClaimSource(brief.where.path, brief.title, [passage], brief.keys, cues)]
            )
    for group in (*claims, *_by_name(one for own in claims for one in own).values()):
        for a, b in combinations(group, 2):
            apart = a.source.path != b.source.path
            if a.story and apart and _comparable(a, b, same_story=a.story is b.story) and _contradict(a, b):
                yield a.story, a, b


@by_identity
def _document_claims(
    document: Document, cues: Cues
) -> tuple[dict[tuple[str | None, int], ClaimSource], dict[str, list[_Cited]]]:
    """The document's passages with figures by path and line, and their claims by name."""
    sources = list(sources_in(document, cues))
    spans = ((source, *source.passages[0].lines) for source in sources)
    at: dict[tuple[str | None, int], ClaimSource] = {
        (one.path, n): one for one, first, last in spans for n in range(first, last + 1)
    }
    return at, _by_name(claim for source in sources for claim in _claims_of(None, [source]))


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
