"""What a document's headings say of its subject: its title, and the phrases that head its parts."""

import math
import re
from collections import Counter, defaultdict

from e1brief.pipeline.document.read import trail_of
from e1brief.pipeline.text.key_phrases import Terms, phrases_in
from e1brief.pipeline.text.terms import terms_in_order
from e1brief.schemas.document import Document

_LONGEST_TITLE = 80
_NUMBERING = re.compile(r"\w{0,9}? ?\d[\d.]{0,9}\w?\W{1,3}")
"""Such as "Chapter 4: " or "第4章 "."""
_MOST_REPEATS = 3
"""A heading that recurs more often, such as "Summary", belongs to the form of a chapter."""


class Outline:
    """Only the two levels of headings below the title are read."""

    def __init__(self, document: Document) -> None:
        shares = _shares_of_sections(document)
        first = _first_line(document, shares)
        self.title = _as_title(first)
        self.headed: dict[Terms, float] = defaultdict(float)
        """How much text stands under each phrase. Several small sections outweigh one of their size."""
        self.chapters: list[dict[Terms, str]] = []
        """The phrases of each chapter's title."""
        self.whole_headings: dict[Terms, int] = {}
        """The depth of each heading that is one phrase and no more, 0 being that of a chapter."""
        titles = Counter(section.title for section in document.sections)
        of_the_form = {
            terms
            for title, count in titles.items()
            if count > _MOST_REPEATS
            for terms, _ in phrases_in(title)
        }
        for section, share in zip(document.sections, shares, strict=True):
            depth = len(set(trail_of(section, document)) - {first})
            if section.level and depth < 2 and titles[section.title] == 1:
                phrases = {
                    terms: text for terms, text in phrases_in(section.title) if terms not in of_the_form
                }
                self._add(section.title, phrases, depth, share)

    def _add(self, heading: str, phrases: dict[Terms, str], depth: int, share: float) -> None:
        if depth == 0:
            self.chapters.append(phrases)
        for terms, spelling in phrases.items():
            self.headed[terms] += math.sqrt(share) / (1 + depth)
            opening = heading.removesuffix(spelling)
            if opening != heading and (not terms_in_order(opening) or _NUMBERING.fullmatch(opening)):
                self.whole_headings[terms] = min(depth, self.whole_headings.get(terms, depth))


def _first_line(document: Document, shares: list[float]) -> str:
    """The heading over most of the document, or else the text that comes before any heading."""
    sections = document.sections
    over_most = [one.title for one, share in zip(sections, shares, strict=True) if one.level and share > 0.5]
    opening = [passage.text for one in sections[:1] if not one.level for passage in one.passages]
    return next(iter(over_most + opening), "")


def _as_title(line: str) -> str:
    """A table's first cell may be the title, and a repository's name has hyphens for spaces."""
    title = line.partition(" | ")[0].strip()
    if len(title) > _LONGEST_TITLE:
        return ""
    return title if " " in title else title.replace("-", " ")


def _shares_of_sections(document: Document) -> list[float]:
    """How much of the document's text each section holds, with its subsections."""
    sizes = [1 + sum(len(passage.text) for passage in section.passages) for section in document.sections]
    whole = sum(sizes)
    for position, section in reversed(list(enumerate(document.sections))):
        if section.parent is not None:
            sizes[section.parent] += sizes[position]
    return [size / whole for size in sizes]
