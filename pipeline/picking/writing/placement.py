"""Finds where in the living document a story belongs, and the passage that is nearest to it."""

import math
from collections import Counter
from collections.abc import Callable, Sequence

from e1brief.pipeline.picking.document_terms import DocumentTerms
from e1brief.pipeline.picking.story_text import StoryText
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
_ASIDE = 0.6
_LEAST_CLOSENESS = 0.05
"""Where no chapter comes as close as this, the story needs a new section."""
_LONGEST_QUOTE = 160


def place(
    story_text: StoryText, document_terms: DocumentTerms, salience: Salience, home: int | None = None
) -> tuple[Target | None, Quote | None]:
    """The chapter by the story's subject, then the section by what sets the story apart within it.

    `home` is the section, where that is settled already.
    """
    query = _query(story_text, document_terms, salience)
    number = home
    if number is None:
        chapter = _chapter_of_project(story_text, document_terms) if story_text.is_release else None
        if chapter is None and (chapter := _chapter_for(query, document_terms)) is None:
            return None, None
        query = _within(query, document_terms, chapter)
        number = _section_in(chapter, query, document_terms)
    section = document_terms.sections[number]
    trail = tuple(document_terms.sections[above].title for above in document_terms.parts[number].trail)
    target = Target(path=section.path, line=section.line, title=section.title, trail=trail)
    return target, _nearest(query, document_terms, number)


def _chapter_of_project(story_text: StoryText, document_terms: DocumentTerms) -> int | None:
    """The one chapter that names a release's project. A release's text touches too many subjects."""
    name = terms_of(story_text.setting)
    named = [head for head in document_terms.chapters if name and name <= document_terms.parts[head].heading]
    return named[0] if len(named) == 1 else None


def _chapter_for(query: Query, document_terms: DocumentTerms) -> int | None:
    whole, parts = (
        document_terms.chapter_texts.closeness(query),
        document_terms.section_texts.closeness(query),
    )

    def chapter_score(head: int) -> float:
        best = max(
            parts.get(number, 0.0) + _HEADING * _heading_score(query, document_terms, number)
            for number in document_terms.chapters[head]
        )
        return (
            whole.get(head, 0.0) + _CHAPTER_HEADING * _heading_score(query, document_terms, head) + best / 2
        )

    chapter = max(document_terms.chapters, key=chapter_score, default=None)
    return None if chapter is None or chapter_score(chapter) < _LEAST_CLOSENESS else chapter


def _query(story_text: StoryText, document_terms: DocumentTerms, salience: Salience) -> Query:
    """Weigh the story's terms as a unit vector, and keep those that the document has."""
    setting = terms_of(story_text.setting)
    query = {
        term: salient
        * (1 + math.log(story_text.counts.get(term, 1)))
        * (_IN_TITLE if term in story_text.title_terms else _IN_SETTING if term in setting else 1)
        for term, salient in salience(sorted(story_text.counts.keys() | setting)).items()
    }
    norm = math.hypot(*query.values()) or 1.0
    return {term: value / norm for term, value in query.items() if term in document_terms.spread}


def _heading_score(query: Query, document_terms: DocumentTerms, number: int) -> float:
    heading = document_terms.parts[number].heading
    if query.keys().isdisjoint(heading):
        return 0.0
    # A word that the whole document uses says little, even in a heading.
    rarity = document_terms.section_texts.rarity
    shared = math.fsum(query.get(term, 0.0) * min(rarity.get(term, 0.0), 1.5) ** 2 / 2 for term in heading)
    return shared / math.sqrt(len(heading) + 1)


def _within(query: Query, document_terms: DocumentTerms, chapter: int) -> Query:
    """Weigh the terms again within a chapter, where a term that most sections have counts for little."""
    numbers = document_terms.chapters[chapter]
    spread = Counter(
        term for number in numbers for term in query if term in document_terms.parts[number].counts
    )
    return {
        term: query[term] * math.log((len(numbers) + 1) / (count + 0.5)) for term, count in spread.items()
    }


def _section_in(chapter: int, query: Query, document_terms: DocumentTerms) -> int:
    closeness = document_terms.section_texts.closeness(query)

    def score(number: int) -> float:
        own = closeness.get(number, 0.0) + _HEADING * _heading_score(query, document_terms, number)
        above = sum(
            _heading_score(query, document_terms, n)
            for n in document_terms.parts[number].trail
            if n != chapter
        )
        # A heading with subsections takes a story only where none of them comes close.
        general = 0.6 if number in document_terms.parents else 1.0
        return (own + 0.1 * above) * general * (_ASIDE if document_terms.parts[number].is_aside else 1.0)

    specific = [number for number in document_terms.chapters[chapter] if number != chapter]
    best = max(specific, key=score, default=chapter)
    return best if score(best) > 0 or chapter not in document_terms.chapters[chapter] else chapter


def _nearest(query: Query, document_terms: DocumentTerms, number: int) -> Quote | None:
    section = document_terms.sections[number]

    def closeness(sentence: Sentence) -> float:
        terms, text = terms_of(sentence.text), fold(sentence.text)
        stands_alone = not (text.endswith((":", "?")) or cue("anaphor", document_terms.cues).match(text))
        shared = math.fsum(query.get(term, 0.0) for term in terms) + 1e-3
        return shared / math.sqrt(len(terms) + 20) * (1.0 if stands_alone else 0.4)

    options = [sentence for passage in section.passages for sentence in sentences(passage)]
    best = max(options, key=closeness, default=None)
    if best is None:
        return None
    text = best.text if len(best.text) <= _LONGEST_QUOTE else best.text[:_LONGEST_QUOTE].rstrip() + "…"
    return Quote(path=section.path, lines=best.lines, text=text)
