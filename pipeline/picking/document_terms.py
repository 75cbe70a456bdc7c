"""Indexes the terms of the living document, section by section and chapter by chapter."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from e1brief.pipeline.document.cache import per_document
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.terms import count_terms, fold, terms_of
from e1brief.schemas.base import Cite
from e1brief.schemas.document import Document

_SMALL_DOCUMENT = 30
_REPEATED = 3
"""A heading that recurs in this many chapters, such as "Summary", takes no entry."""


@dataclass(frozen=True, slots=True)
class SectionTerms:
    """One section's terms."""

    heading: frozenset[str]
    counts: Counter[str]
    trail: tuple[int, ...]
    """The sections above it, outermost first."""
    closed: bool
    """Nothing new is filed under it."""
    is_aside: bool
    """It illustrates, or points elsewhere."""


class TfIdfIndex:
    """Several texts as unit vectors of TF-IDF, found by term."""

    def __init__(self, texts: Mapping[int, Counter[str]], padding: float) -> None:
        """`padding` lengthens every vector, so that a very short text does not win on one word."""
        spread = Counter(term for counts in texts.values() for term in counts)
        self.rarity = {term: math.log(1 + len(texts) / count) for term, count in spread.items()}
        self._postings: dict[str, list[tuple[int, float]]] = {}
        for number, counts in texts.items():
            vector = {term: (1 + math.log(count)) * self.rarity[term] for term, count in counts.items()}
            norm = math.hypot(padding, *vector.values())
            for term, value in vector.items():
                self._postings.setdefault(term, []).append((number, value / norm))

    def closeness(self, query: Mapping[str, float]) -> dict[int, float]:
        scores: dict[int, float] = {}
        for term, value in query.items():
            for number, share in self._postings.get(term, ()):
                scores[number] = scores.get(number, 0.0) + value * share
        return scores


class DocumentTerms:
    def __init__(self, document: Document) -> None:
        self.sections, self.cues = document.sections, document.cues
        headings = Counter(section.title for section in document.sections)
        self.parts: list[SectionTerms] = []
        self.spread: Counter[str] = Counter()
        """In how many sections each term stands."""
        for section in document.sections:
            text = fold("\n".join([section.title, *(passage.text for passage in section.passages)]))
            above = None if section.parent is None else self.parts[section.parent]
            trail = () if above is None or section.parent is None else (*above.trail, section.parent)
            closed = headings[section.title] >= _REPEATED or _is_contents_or_references(
                section.title, document.cues
            )
            inherited = above is not None and above.closed and bool(above.trail)
            sidelight = cue("sidelight", document.cues).search(fold(section.title)) is not None
            heading = terms_of(section.title)
            self.parts.append(SectionTerms(heading, count_terms(text), trail, closed or inherited, sidelight))
            self.spread.update(self.parts[-1].counts.keys())
        self.size = len(self.parts)
        self.heading_terms = frozenset[str]().union(*(part.heading for part in self.parts))
        self.parents = {part.trail[-1] for part in self.parts if part.trail}
        # A lone title over everything is no chapter.
        self._chapter_depth = int(sum(not part.trail for part in self.parts) == 1)

    def chapter_of(self, number: int) -> int:
        line = (*self.parts[number].trail, number)
        return line[min(self._chapter_depth, len(line) - 1)]

    def section_at(self, place: Cite) -> int | None:
        line = place.lines[0]
        within = (n for n, s in enumerate(self.sections) if s.path == place.path and s.line <= line <= s.end)
        return next(within, None)

    def sections_titled(self, title: str) -> list[int]:
        """The one section with that heading; none if several have it."""
        found = [number for number, section in enumerate(self.sections) if section.title == title]
        return found if len(found) == 1 else []

    @cached_property
    def shares(self) -> dict[str, float]:
        """The share of sections that each term stands in. In a large document one use says nothing."""
        fewest = 1 if self.size < _SMALL_DOCUMENT else 2
        return {term: count / (self.size + 5) for term, count in self.spread.items() if count >= fewest}

    @cached_property
    def chapters(self) -> dict[int, list[int]]:
        """The sections that can take a story, by the section that heads their chapter."""
        chapters: dict[int, list[int]] = {}
        for number, part in enumerate(self.parts):
            if not part.closed and (part.trail or number not in self.parents or not self._chapter_depth):
                chapters.setdefault(self.chapter_of(number), []).append(number)
        return chapters

    @cached_property
    def chapter_texts(self) -> TfIdfIndex:
        counts: dict[int, Counter[str]] = {head: Counter() for head in self.chapters}
        for number, part in enumerate(self.parts):
            counts.get(self.chapter_of(number), Counter()).update(part.counts)
        return TfIdfIndex(counts, padding=10)

    @cached_property
    def section_texts(self) -> TfIdfIndex:
        return TfIdfIndex(
            {n: self.parts[n].counts for numbers in self.chapters.values() for n in numbers}, padding=20
        )


document_terms_of = per_document(DocumentTerms)


def _is_contents_or_references(title: str, cues: Cues) -> bool:
    """Whether the heading is a word such as "Contents" or "References", and little else."""
    folded = fold(title)
    rest = cue("apparatus", cues).sub(" ", folded)
    return rest != folded and len(terms_of(rest)) <= 1
