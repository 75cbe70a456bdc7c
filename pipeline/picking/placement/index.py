"""Indexes the sections that can take a story, by the terms of what the editor wrote in them."""

import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from e1brief.pipeline.document.cache import per_document
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.glosses import in_english
from e1brief.pipeline.text.names import WORD, is_coined, names_in
from e1brief.pipeline.text.terms import count_terms, fold, terms_of
from e1brief.schemas.base import Cite
from e1brief.schemas.brief import Target
from e1brief.schemas.document import Document, Entry, Section

_REPEATED = 3
"""A heading that recurs this often, such as "Summary", takes no entry."""
_PADDING = 10
"""Lengthens every vector, so that a very short text does not win on one word."""
_GLOSS = 0.4
"""What a term counts for that only the dictionary gave, since a word has several senses."""
_PROPER_NAME = re.compile(r"[A-Z][a-z]+(?: [A-Z][a-z]+)+")


@dataclass(frozen=True, slots=True)
class IndexedSection:
    """One section. Its terms are English wherever the dictionary allows."""

    heading: frozenset[str]
    own_heading: frozenset[str]
    """The terms of its heading that no heading above it has."""
    initials: str
    """Those of a name that opens its heading, such as "EU" for "European Union"."""
    counts: Mapping[str, float]
    links: int
    """How many of its entries have a link or an id."""
    trail: tuple[int, ...]
    """The sections above it, outermost first."""
    closed: bool
    """Nothing new is filed under it."""
    is_aside: bool
    """It explains why, illustrates, or points elsewhere."""


def bilingual_counts(folded: str) -> dict[str, float]:
    """Count a text's terms, with its Chinese words in English."""
    written = count_terms(folded)
    glossed = written if folded.isascii() else count_terms(in_english(folded))
    return {
        term: min(count, written[term] + _GLOSS * (count - written[term])) for term, count in glossed.items()
    }


def damped(count: float) -> float:
    return 1 + math.log(count) if count >= 1 else count


class TfIdfIndex:
    """Several texts as unit vectors of TF-IDF, found by term."""

    def __init__(self, texts: Mapping[int, Mapping[str, float]]) -> None:
        spread = self.spread = Counter(term for counts in texts.values() for term in counts)
        self.rarity = {term: math.log(1 + len(texts) / count) for term, count in spread.items()}
        self._size = max(texts, default=-1) + 1
        self._postings: dict[str, list[tuple[int, float]]] = {}
        for number, counts in texts.items():
            vector = {term: damped(count) * self.rarity[term] for term, count in counts.items()}
            norm = math.hypot(_PADDING, *vector.values())
            for term, value in vector.items():
                self._postings.setdefault(term, []).append((number, value / norm))

    def closeness(self, query: Mapping[str, float]) -> dict[int, float]:
        scores = [0.0] * self._size
        for term, value in query.items():
            for number, share in self._postings.get(term, ()):
                scores[number] += value * share
        return dict(enumerate(scores))


class SectionIndex:
    """Sections go by their position in the document.

    What E2 filed is left out, or one wrong filing would attract the next.
    """

    def __init__(self, document: Document) -> None:
        self.sections, self.cues = document.sections, document.cues
        self._starts: dict[str, list[tuple[int, int]]] = {}
        for number, section in enumerate(self.sections):
            self._starts.setdefault(section.path, []).append((section.line, number))
        self.entries: dict[int | None, list[Entry]] = {}
        for entry in document.entries:
            self.entries.setdefault(self.section_at(Cite(path=entry.path, lines=entry.lines)), []).append(
                entry
            )
        titles = Counter(section.title for section in self.sections)
        self.parts: list[IndexedSection] = []
        for section in self.sections:
            self.parts.append(self._indexed(section, repeated=titles[section.title] >= _REPEATED))
        self.chapters = self._chapters()
        """The sections that can take a story, by the section that heads their chapter."""
        whole: dict[int, Counter[str]] = {head: Counter() for head in self.chapters}
        for number, part in enumerate(self.parts):
            for head in whole.keys() & {number, *part.trail}:
                whole[head].update(part.counts)
        self.chapter_texts = TfIdfIndex(whole)
        self.section_texts = TfIdfIndex(
            {n: self.parts[n].counts for numbers in self.chapters.values() for n in numbers}
        )
        self.by_heading: dict[str, list[int]] = {}
        """The sections that can take a story, by each term of their headings."""
        for number in chain.from_iterable(self.chapters.values()):
            for term in self.parts[number].heading:
                self.by_heading.setdefault(term, []).append(number)

    def section_at(self, place: Cite) -> int | None:
        starts = self._starts.get(place.path or "", [])
        before = bisect_right(starts, (place.lines[0], len(self.sections)))
        return starts[before - 1][1] if before else None

    def sections_titled(self, title: str) -> list[int]:
        """The one section with that heading; none if several have it."""
        found = [number for number, section in enumerate(self.sections) if section.title == title]
        return found if len(found) == 1 else []

    def found(self, target: Target) -> int | None:
        """The section that a target of an earlier day names, or the one it proposed if that now exists."""
        names = [(target.trail, target.title)]
        names += [((*target.trail, target.title), target.new)] if target.new else []
        numbers = (self._by_headings.get(name) for name in reversed(names))
        return next((n for n in (*numbers, *self.sections_titled(target.title)) if n is not None), None)

    @cached_property
    def _by_headings(self) -> dict[tuple[tuple[str, ...], str], int]:
        return {
            (one.trail, one.title): n for n, one in enumerate(map(self.target, range(len(self.sections))))
        }

    def target(self, number: int, new: str | None = None) -> Target:
        section = self.sections[number]
        trail = tuple(self.sections[above].title for above in self.parts[number].trail)
        return Target(path=section.path, line=section.line, title=section.title, trail=trail, new=new)

    def _indexed(self, section: Section, repeated: bool) -> IndexedSection:
        entries = self.entries.get(len(self.parts), [])
        written = [passage.text for passage in section.written]
        trail = () if section.parent is None else (*self.parts[section.parent].trail, section.parent)
        above = [self.parts[number] for number in trail]
        heading, name = terms_of(in_english(section.title)), _PROPER_NAME.match(section.title)
        return IndexedSection(
            heading=heading,
            own_heading=heading.difference(*(part.heading for part in above)),
            initials="".join(filter(str.isupper, name[0])) if name else "",
            counts=bilingual_counts(fold("\n".join([section.title, *written]))),
            links=sum(bool(entry.keys) and not entry.filed for entry in entries),
            trail=trail,
            closed=repeated
            or _is_contents_or_references(section.title, self.cues)
            or any(part.closed for part in above[1:]),
            is_aside=cue("sidelight", self.cues).search(fold(section.title)) is not None,
        )

    def _chapters(self) -> dict[int, list[int]]:
        # A lone title over everything is no chapter.
        depth = int(len(self.parts) > 1 and sum(not part.trail for part in self.parts) == 1)
        chapters: dict[int, list[int]] = {}
        for number, part in enumerate(self.parts):
            if not part.closed and len(part.trail) >= depth:
                chapters.setdefault((*part.trail, number)[depth], []).append(number)
        return chapters


section_index_of = per_document(SectionIndex)


def _is_contents_or_references(title: str, cues: Cues) -> bool:
    """Whether the heading is a word such as "Contents" or "References", and little else."""
    folded = fold(title)
    rest = cue("apparatus", cues).sub(" ", folded)
    return rest != folded and len(terms_of(rest)) <= 1


def is_named(section: Section) -> bool:
    """Whether its heading is one word that is coined, or that its text always capitalises."""
    title = section.title
    if not WORD.fullmatch(title):
        return False
    if is_coined(title):
        return True
    text = "\n".join(passage.text for passage in section.written)
    return title in names_in(text) and not re.search(rf"\b{re.escape(title.lower())}\b", text)
