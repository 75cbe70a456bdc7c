"""Proposes a topic's description and keywords from its living document.

Picking learns from the stories that have two keywords. So a proposal needs words for the subject, which most
stories on topic use, and narrower phrases that bear them out.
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
_MOST_DESCRIBING = 7
_UNHEADED = 0.3
"""The weight of a phrase that no heading has. One that heads the whole document has 1 more."""
_LEAST_USE = 0.04
"""A phrase that is used less, beside the leading one, is a matter of one place."""
_LEAST_HEADED = 0.08
"""A phrase that heads less text than this, and only as a part of a heading, is mentioned in passing."""
_EVERYWHERE = 0.3
"""A name that is used more, beside the subject, is one that the whole field uses."""
_SET_PHRASE = 0.1
"""The share of a word's uses that must follow an acronym for the two to be a set phrase."""
_SHORTEST_PLAIN_WORD = 5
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
    common = [one for one in phrases if one.uses >= _LEAST_USE * subject.uses]
    in_field = _in_its_field(subject, phrases, outline)
    leading = _words_in_field(in_field, outline) if in_field else _words_for(subject, phrases, outline)
    around = _phrases_around(subject, in_field, phrases)
    themes = [one for one in common if one != subject and _is_theme(one, outline, subject)]
    narrower = [one.spelling for one in [*around, *_narrowest(themes, around)]]
    keywords = {terms_in_order(one): one for one in [*leading, *narrower]}
    return Proposal(_description(outline.title or leading[0], themes), tuple(keywords.values()))


def _weight(phrase: Phrase, outline: Outline) -> float:
    """How often a phrase is used is not enough: the commonest are those that the whole field uses."""
    return math.sqrt(phrase.uses) * (_UNHEADED + math.sqrt(outline.headed.get(phrase.terms, 0.0)))


def _subject(phrases: Sequence[Phrase], outline: Outline, topic: str) -> Phrase | None:
    """Take the coined or most used word of the title or the topic's name, or else the leading word.

    A word that mostly stands in one phrase is not counted alone, as "tidal" in "tidal power". If the title
    has such a phrase, and it holds the word taken, the whole phrase is the subject.
    """
    least = _LEAST_USE * max((phrase.uses for phrase in phrases), default=0)
    common = [phrase for phrase in phrases if phrase.uses >= least]
    words = {phrase.terms[0]: phrase for phrase in common if len(phrase.terms) == 1}
    stated = terms_of(f"{outline.title} {topic}")
    named = [one for one in common if stated.issuperset(one.terms) and one.uses > 1]
    word = max(
        (one for one in named if len(one.terms) == 1),
        key=lambda one: (is_coined(one.spelling), one.uses),
        default=None,
    )
    fixed = (one for one in named if {*one.terms} - words.keys() and (not word or word.terms[0] in one.terms))
    return next(fixed, word) or next(iter(words.values()), None)


def _in_its_field(subject: Phrase, phrases: Sequence[Phrase], outline: Outline) -> Phrase | None:
    """Find a set phrase such as "MRI safety", in which an acronym names the field of a plain word.

    The word is the subject, or else the acronym is and the title has both. The acronym alone would take in
    the whole field, and the word alone has other senses in other fields.
    """
    uses = {one.terms: one.uses for one in phrases}
    for one in phrases:
        field, *words = one.spelling.split()
        is_pair = len(words) == 1 and len(one.terms) == 2 and field.isupper() and not is_coined(words[0])
        is_subject = one.terms[1:] == subject.terms or (
            one.terms[:1] == subject.terms and {*one.terms} <= terms_of(outline.title)
        )
        if is_pair and is_subject and one.uses >= max(_SET_PHRASE * uses.get(one.terms[1:], 0), 2):
            return one
    return None


def _words_in_field(pair: Phrase, outline: Outline) -> list[str]:
    """Give the set phrase, and its plain word too unless even the headings spell the phrase out."""
    word = pair.spelling.split()[1]
    return [pair.spelling] if pair.terms in outline.headed else [pair.spelling, *_with_partner(word, outline)]


def _words_for(subject: Phrase, phrases: Sequence[Phrase], outline: Outline) -> list[str]:
    """Give the subject's names and one plain word, which is the title's first that the text uses too."""
    recurring = [one for one in phrases if one.uses > 1]
    names = _names(subject, recurring)
    title = outline.title.replace(names[0], names[1]) if len(names) == 2 else outline.title
    used = {term for one in recurring if one.uses >= _LEAST_USE * subject.uses for term in one.terms}
    words = [word for word in words_in(fold(title)) if len(word) >= _SHORTEST_PLAIN_WORD]
    word = next((word for word in words if terms_of(word) & used), subject.spelling)
    return [*names, *_with_partner(word, outline)]


def _names(subject: Phrase, recurring: Sequence[Phrase]) -> list[str]:
    """Give a subject that is a phrase or a name, and any words of the document that it stands for."""
    if len(subject.terms) == 1 and not is_coined(subject.spelling):
        return []
    spelt_out = [one.spelling for one in recurring if _initials(one) == subject.spelling]
    return [subject.spelling, *spelt_out[:1]]


def _initials(phrase: Phrase) -> str:
    return "".join(word[0] for word in words_in(fold(phrase.spelling))).upper()


def _with_partner(word: str, outline: Outline) -> list[str]:
    """Give the word, and with "licensing" also "permits" if a chapter is titled "Licensing and Permits"."""
    pairs = [one for one in outline.chapters if len(one) == 2 and next(iter(one)) == terms_in_order(word)]
    return list(pairs[0].values()) if pairs else [word]


def _phrases_around(subject: Phrase, in_field: Phrase | None, phrases: Sequence[Phrase]) -> list[Phrase]:
    """Take the leading phrases that recur and hold the subject, or either word of its set phrase."""
    cores = [{term} for term in in_field.terms] if in_field else [{*subject.terms}]
    recurring = (one for one in phrases if one.is_specific and one.uses > 1)
    holding = (one for one in recurring if any(core < {*one.terms} for core in cores))
    return distinct(holding, _MOST_WITH_SUBJECT)


def _narrowest(themes: Sequence[Phrase], around: Sequence[Phrase]) -> list[Phrase]:
    """Take the leading themes, but no word of a longer one, as "water" of "water law"."""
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
    if depth is None and outline.headed.get(phrase.terms, 0.0) < _LEAST_HEADED:
        return False
    if len(phrase.terms) == 1 and is_coined(phrase.spelling):
        return phrase.uses <= max(_EVERYWHERE * subject.uses, 2)
    is_long = len(phrase.terms) > 1 or len(phrase.spelling) >= _LONG_WORD
    return phrase.is_specific or (depth is not None and is_long)


def _description(title: str, themes: Sequence[Phrase]) -> str:
    stated = terms_of(title)
    listed = distinct((one for one in themes if not stated.issuperset(one.terms)), _MOST_DESCRIBING)
    return f"{title}: {', '.join(one.spelling for one in listed)}" if listed else title
