"""Where in the living document a story belongs, and the passage that is nearest to it."""

import math
from collections import Counter
from collections.abc import Callable, Sequence

from e1brief.pipeline.picking.gist import Gist
from e1brief.pipeline.picking.outline import Outline
from e1brief.pipeline.text.cues import cue
from e1brief.pipeline.text.sentences import Sentence, sentences
from e1brief.pipeline.text.terms import fold, terms_of
from e1brief.schemas.base import Quote
from e1brief.schemas.brief import Target

Query = dict[str, float]
Salience = Callable[[Sequence[str]], dict[str, float]]

_IN_TITLE = 1.2
_IN_SETTING = 5.0
"""The project that a ticket or release belongs to often has a chapter of its own."""
_HEADING = 0.3
_CHAPTER_HEADING = 0.6
_SIDELIGHT = 0.6
_LEAST_CLOSENESS = 0.05
"""Where no chapter comes as close as this, the story needs a new section."""
_LONGEST_QUOTE = 160


def place(
    gist: Gist, outline: Outline, salience: Salience, home: int | None = None
) -> tuple[Target | None, Quote | None]:
    """The chapter by the story's subject, then the section by what sets the story apart within it.

    `home` is the section, where that is settled already.
    """
    query = _query(gist, outline, salience)
    number = home
    if number is None:
        chapter = _chapter_of_project(gist, outline) if gist.is_release else None
        if chapter is None and (chapter := _chapter_for(query, outline)) is None:
            return None, None
        query = _within(query, outline, chapter)
        number = _section_in(chapter, query, outline)
    section = outline.sections[number]
    trail = tuple(outline.sections[above].title for above in outline.parts[number].trail)
    target = Target(path=section.path, line=section.line, title=section.title, trail=trail)
    return target, _nearest(query, outline, number)


def _chapter_of_project(gist: Gist, outline: Outline) -> int | None:
    """A release touches many subjects, and is about its project."""
    name = terms_of(gist.setting)
    named = [head for head in outline.chapters if name and name <= outline.parts[head].heading]
    return named[0] if len(named) == 1 else None


def _chapter_for(query: Query, outline: Outline) -> int | None:
    whole, parts = outline.chapter_texts.closeness(query), outline.section_texts.closeness(query)

    def chapter_score(head: int) -> float:
        best = max(
            parts.get(number, 0.0) + _HEADING * _heading_score(query, outline, number)
            for number in outline.chapters[head]
        )
        return whole.get(head, 0.0) + _CHAPTER_HEADING * _heading_score(query, outline, head) + best / 2

    chapter = max(outline.chapters, key=chapter_score, default=None)
    return None if chapter is None or chapter_score(chapter) < _LEAST_CLOSENESS else chapter


def _query(gist: Gist, outline: Outline, salience: Salience) -> Query:
    """A unit vector, of which only the terms that the document has are kept."""
    setting = terms_of(gist.setting)
    query = {
        term: salient
        * (1 + math.log(gist.counts.get(term, 1)))
        * (_IN_TITLE if term in gist.title_terms else _IN_SETTING if term in setting else 1)
        for term, salient in salience(sorted(gist.counts.keys() | setting)).items()
    }
    norm = math.hypot(*query.values()) or 1.0
    return {term: value / norm for term, value in query.items() if term in outline.spread}


def _heading_score(query: Query, outline: Outline, number: int) -> float:
    heading = outline.parts[number].heading
    if query.keys().isdisjoint(heading):
        return 0.0
    # A word that the whole document uses says little, even in a heading.
    rarity = outline.section_texts.rarity
    shared = math.fsum(query.get(term, 0.0) * min(rarity.get(term, 0.0), 1.5) ** 2 / 2 for term in heading)
    return shared / math.sqrt(len(heading) + 1)


def _within(query: Query, outline: Outline, chapter: int) -> Query:
    """A term that most sections of the chapter have says nothing about which of them is right."""
    numbers = outline.chapters[chapter]
    spread = Counter(term for number in numbers for term in query if term in outline.parts[number].counts)
    return {
        term: query[term] * math.log((len(numbers) + 1) / (count + 0.5)) for term, count in spread.items()
    }


def _section_in(chapter: int, query: Query, outline: Outline) -> int:
    closeness = outline.section_texts.closeness(query)

    def score(number: int) -> float:
        own = closeness.get(number, 0.0) + _HEADING * _heading_score(query, outline, number)
        above = sum(_heading_score(query, outline, n) for n in outline.parts[number].trail if n != chapter)
        # A heading with subsections takes a story only where none of them comes close.
        general = 0.6 if number in outline.parents else 1.0
        return (own + 0.1 * above) * general * (_SIDELIGHT if outline.parts[number].sidelight else 1.0)

    specific = [number for number in outline.chapters[chapter] if number != chapter]
    best = max(specific, key=score, default=chapter)
    return best if score(best) > 0 or chapter not in outline.chapters[chapter] else chapter


def _nearest(query: Query, outline: Outline, number: int) -> Quote | None:
    section = outline.sections[number]

    def closeness(sentence: Sentence) -> float:
        terms, text = terms_of(sentence.text), fold(sentence.text)
        stands_alone = not (text.endswith((":", "?")) or cue("anaphor", outline.cues).match(text))
        shared = math.fsum(query.get(term, 0.0) for term in terms) + 1e-3
        return shared / math.sqrt(len(terms) + 20) * (1.0 if stands_alone else 0.4)

    options = [sentence for passage in section.passages for sentence in sentences(passage)]
    best = max(options, key=closeness, default=None)
    if best is None:
        return None
    text = best.text if len(best.text) <= _LONGEST_QUOTE else best.text[:_LONGEST_QUOTE].rstrip() + "…"
    return Quote(path=section.path, lines=best.lines, text=text)
