"""Proposes a topic's description and keywords from its living document.

Picking learns from the stories that have two keywords. So a proposal needs a plain word for the subject,
which most stories on topic use, and narrower phrases that bear it out.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from e1brief.pipeline.picking.outline import Outline
from e1brief.pipeline.text.key_phrases import Phrase, count_phrases, distinct, texts_of
from e1brief.pipeline.text.names import is_coined
from e1brief.pipeline.text.terms import fold, terms_in_order, terms_of, words_in
from e1brief.schemas.document import Document

_MOST_WITH_SUBJECT = 3
_MOST_THEMES = 10
_MOST_DESCRIBING = 8
_UNHEADED = 0.3
"""The weight of a phrase that no heading has. One that heads the whole document has 1 more."""
_LEAST_USE = 0.04
"""A phrase that is used less, beside the leading one, is a matter of one place."""
_EVERYWHERE = 0.3
"""A name that is used more, beside the subject, is one that the whole field uses."""
_SHORTEST_CORE_WORD = 5
_LONG_WORD = 8
"""Most everyday words are shorter."""


class Proposal(NamedTuple):
    description: str
    keywords: tuple[str, ...]


def propose(document: Document, topic: str) -> Proposal:
    """Find what the document is about, the phrases that this stands in, and those that head its parts."""
    outline = Outline(document)
    phrases = sorted(count_phrases(texts_of(document)), key=lambda one: -_weight(one, outline))
    subject = _subject(phrases, outline, topic)
    if subject is None:
        return Proposal(outline.title, ())
    recurring = [one for one in phrases if one.is_specific and one.uses > 1]
    common = [one for one in phrases if one.uses >= _LEAST_USE * subject.uses]
    headed = [one for one in common if one.terms in outline.headed]
    names = _names(subject, recurring)
    around = distinct((one for one in recurring if {*subject.terms} < {*one.terms}), _MOST_WITH_SUBJECT)
    narrower = [*around, *_themes(headed, outline, subject, around)]
    words = [*names, *_core_words(subject, names, common, outline), *(one.spelling for one in narrower)]
    keywords = {terms_in_order(one): one for one in words}
    return Proposal(_description(subject, headed, outline), tuple(keywords.values()))


def _weight(phrase: Phrase, outline: Outline) -> float:
    """How often a phrase is used is not enough: the commonest are those that the whole field uses."""
    return math.sqrt(phrase.uses) * (_UNHEADED + math.sqrt(outline.headed.get(phrase.terms, 0.0)))


def _subject(phrases: Sequence[Phrase], outline: Outline, topic: str) -> Phrase | None:
    """Take the coined or most used word of the title or the topic's name, or else the leading word."""
    least = _LEAST_USE * max((phrase.uses for phrase in phrases), default=0)
    words = [phrase for phrase in phrases if len(phrase.terms) == 1 and phrase.uses >= least]
    stated = terms_of(f"{outline.title} {topic}")
    named = [word for word in words if word.terms[0] in stated and word.uses > 1]
    return max(named or words[:1], key=lambda word: (is_coined(word.spelling), word.uses), default=None)


def _names(subject: Phrase, recurring: Sequence[Phrase]) -> list[str]:
    """Give a coined subject, and then the words that it stands for if the document has them."""
    if not is_coined(subject.spelling):
        return []
    spelt_out = [one.spelling for one in recurring if _initials(one) == subject.spelling]
    return [subject.spelling, *spelt_out[:1]]


def _initials(phrase: Phrase) -> str:
    return "".join(word[0] for word in words_in(fold(phrase.spelling))).upper()


def _core_words(
    subject: Phrase, names: Sequence[str], common: Sequence[Phrase], outline: Outline
) -> list[str]:
    """Give the title's first word that the text uses, and Y where a chapter is titled "that word and Y"."""
    title = outline.title.replace(names[0], names[1]) if len(names) == 2 else outline.title
    used = {term for one in common if one.uses > 1 for term in one.terms}
    words = [word for word in words_in(fold(title)) if len(word) >= _SHORTEST_CORE_WORD]
    core = next((word for word in words if terms_of(word) & used), subject.spelling)
    pairs = [one for one in outline.chapters if len(one) == 2 and next(iter(one)) == terms_in_order(core)]
    return [core, *(word for pair in pairs[:1] for word in pair.values())]


def _themes(
    headed: Sequence[Phrase], outline: Outline, subject: Phrase, around: Sequence[Phrase]
) -> list[Phrase]:
    """Take the leading phrases of the headings, but no word of a longer one, as "water" of "water law"."""
    themes = [one for one in headed if one != subject and _is_theme(one, outline, subject)]
    longer = [*around, *(one for one in themes if len(one.terms) > 1)][: _MOST_WITH_SUBJECT + _MOST_THEMES]
    whole = [one for one in themes if len(one.terms) > 1 or not any(map(one.overlaps, longer))]
    return distinct([*around, *whole], len(around) + _MOST_THEMES)[len(around) :]


def _is_theme(phrase: Phrase, outline: Outline, subject: Phrase) -> bool:
    """An everyday word counts only as a chapter's whole title, and a longer one as any whole heading."""
    if phrase.uses == 1 and {*phrase.terms, *subject.terms} <= terms_of(outline.title):
        return False  # The subject already stands for the title.
    depth = outline.whole_headings.get(phrase.terms)
    if depth == 0:
        return True
    if len(phrase.terms) == 1 and is_coined(phrase.spelling):
        return phrase.uses <= max(_EVERYWHERE * subject.uses, 2)
    is_long = len(phrase.terms) > 1 or len(phrase.spelling) >= _LONG_WORD
    return phrase.is_specific or (depth is not None and is_long)


def _description(subject: Phrase, headed: Sequence[Phrase], outline: Outline) -> str:
    of_chapters = (one for one in headed if any(one.terms in chapter for chapter in outline.chapters))
    listed = ", ".join(one.spelling for one in distinct([subject, *of_chapters], _MOST_DESCRIBING))
    return f"{outline.title}: {listed}" if outline.title else listed
