"""Proposes a topic's description and keywords from its living document."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from e1brief.pipeline.document.read import trail_of
from e1brief.pipeline.text.key_phrases import Phrase, Terms, count_phrases, distinct, phrases_in, texts_of
from e1brief.pipeline.text.names import is_coined
from e1brief.pipeline.text.terms import terms_in_order, terms_of, words_in
from e1brief.schemas.document import Document

_MOST_KEYWORDS = 12
_MOST_WITH_SUBJECT = 5
_MOST_DESCRIBING = 8
_UNHEADED = 0.3
"""The weight of a phrase that no heading has. One that heads the whole document has 1 more."""
_LEAST_USE = 0.04
"""A phrase that is used less, beside the leading one, is a matter of one place."""
_LONG_WORD = 8
"""Most everyday words are shorter."""
_LONGEST_TITLE = 80


class Proposal(NamedTuple):
    description: str
    keywords: tuple[str, ...]


def propose(document: Document, topic: str) -> Proposal:
    """Find the word that the document is about, the phrases that it stands in, and those that head its parts.

    How often a phrase is used is not enough: the commonest are those that the whole field uses.
    """
    outline = _Outline(document)
    phrases = sorted(count_phrases(texts_of(document)), key=outline.weight, reverse=True)
    commonest = max((phrase.uses for phrase in phrases), default=0)
    subject = _subject([one for one in phrases if one.uses >= _LEAST_USE * commonest], outline, topic)
    if subject is None:
        return Proposal(outline.title, ())
    recurring = [one for one in phrases if one.is_specific and one.uses > 1]
    around = distinct((one for one in recurring if {*subject.terms} < {*one.terms}), _MOST_WITH_SUBJECT)
    headed = [one for one in phrases if one.terms in outline.headed and one.uses >= _LEAST_USE * subject.uses]
    keywords = distinct([*around[:3], *_specific(headed, outline, around), *around[3:]], _MOST_KEYWORDS)
    if is_coined(subject.spelling) or (subject.terms[0] in terms_of(outline.title) and _is_long(subject)):
        spelt_out = [one for one in recurring if _initials(one) == subject.spelling]
        keywords = list(dict.fromkeys([subject, *spelt_out[:1], *keywords]))[:_MOST_KEYWORDS]
    described = distinct(
        [subject, *(one for one in headed if one.terms in outline.chapters)], _MOST_DESCRIBING
    )
    return Proposal(
        ": ".join(filter(None, (outline.title, ", ".join(one.spelling for one in described)))),
        tuple(one.spelling for one in keywords),
    )


class _Outline:
    """The document's title, and the phrases of the two levels of headings below it."""

    def __init__(self, document: Document) -> None:
        sections, shares = document.sections, _shares_of_sections(document)
        over_most = [
            one.title for one, share in zip(sections, shares, strict=True) if one.level and share > 0.5
        ]
        opening = [passage.text for one in sections[:1] if not one.level for passage in one.passages]
        first = next(iter(over_most + opening), "")
        title = first.partition(" | ")[0].strip()
        self.title = "" if len(title) > _LONGEST_TITLE else title if " " in title else title.replace("-", " ")
        self.headed: dict[Terms, float] = defaultdict(float)
        """How much text stands under each phrase. Several small sections outweigh one of their size."""
        self.chapters: set[Terms] = set()
        self.whole_headings: set[Terms] = set()
        titles = Counter(section.title for section in sections)
        of_the_form = {terms for one, count in titles.items() if count > 3 for terms, _ in phrases_in(one)}
        for section, share in zip(sections, shares, strict=True):
            depth = len(set(trail_of(section, document)) - {first})
            # A heading that recurs, such as "Summary", belongs to the form of a chapter.
            if section.level and depth < 2 and titles[section.title] == 1:
                for terms, spelling in dict(phrases_in(section.title)).items():
                    if terms in of_the_form:
                        continue
                    if terms == terms_in_order(section.title) and section.title.endswith(spelling):
                        self.whole_headings.add(terms)
                    self.headed[terms] += math.sqrt(share) / (1 + depth)
                    if depth == 0:
                        self.chapters.add(terms)

    def weight(self, phrase: Phrase) -> float:
        return math.sqrt(phrase.uses) * (_UNHEADED + math.sqrt(self.headed.get(phrase.terms, 0.0)))


def _shares_of_sections(document: Document) -> list[float]:
    """How much of the document's text each section holds, with its subsections."""
    sizes = [1 + sum(len(passage.text) for passage in section.passages) for section in document.sections]
    whole = sum(sizes)
    for position, section in reversed(list(enumerate(document.sections))):
        if section.parent is not None:
            sizes[section.parent] += sizes[position]
    return [size / whole for size in sizes]


def _subject(phrases: Sequence[Phrase], outline: _Outline, topic: str) -> Phrase | None:
    """The word of the title or the topic's name that is coined or used most, or else the leading word."""
    words = [phrase for phrase in phrases if len(phrase.terms) == 1]
    stated = terms_of(f"{outline.title} {topic}")
    named = [word for word in words if word.terms[0] in stated and word.uses > 1]
    return max(named or words[:1], key=lambda word: (is_coined(word.spelling), word.uses), default=None)


def _initials(phrase: Phrase) -> str:
    return "".join(word[0] for word in words_in(phrase.spelling.lower())).upper()


def _specific(headed: Sequence[Phrase], outline: _Outline, around: Sequence[Phrase]) -> list[Phrase]:
    """Leave out everyday words, and a word of a leading phrase, as "water" beside "water law"."""
    specific = [
        one for one in headed if one.is_specific or (one.terms in outline.whole_headings and _is_long(one))
    ]
    longer = [*around, *(one for one in specific if len(one.terms) > 1)][:_MOST_KEYWORDS]
    return [one for one in specific if len(one.terms) > 1 or not any(map(one.overlaps, longer))]


def _is_long(phrase: Phrase) -> bool:
    return len(phrase.terms) > 1 or len(phrase.spelling) >= _LONG_WORD
