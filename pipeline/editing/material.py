"""What tom and flyp are shown of one story and of the document, numbered so that an answer can cite it."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from e1brief.pipeline.editing.pool import (
    Pool,
    evidence_of,
    gives_orders,
    overlaps,
    passages_of,
    quotations_of,
    section_number,
)
from e1brief.pipeline.editing.questions import Material
from e1brief.pipeline.picking.placement.index import section_index_of
from e1brief.pipeline.text.display import clip
from e1brief.pipeline.text.terms import terms_of
from e1brief.schemas.base import Quote
from e1brief.schemas.brief import Point
from e1brief.schemas.document import Document
from e1brief.schemas.stories import Candidate

STORY_BYTES = 12_000
MOST_SECTIONS = 6
SECTION_BYTES = 1_200
PASSAGE_WIDTH = 500


class Sources:
    """A story's lines count from 1. Sections and passages have their number in the whole document."""

    def __init__(self, candidate: Candidate, pool: Pool, document: Document) -> None:
        self.candidate, self.inputs, self.document = candidate, pool.assessor.inputs, document
        self.index = section_index_of(document)
        self.passages = dict(enumerate(passages_of(document)))

    @cached_property
    def lines(self) -> dict[int, Point]:
        """The passages of the notes, the fullest note first. A table, steps or a formula is one line."""
        story = self.candidate.story
        excerpts = [one for one in quotations_of(story, self.inputs) if one.excerpt]
        found: dict[str, Point] = {}
        room = STORY_BYTES
        for one in evidence_of(story, self.inputs):
            line = next((excerpt for excerpt in excerpts if overlaps(excerpt, one)), None)
            line = line or Point(path=one.path, lines=one.lines, text=clip(one.text, room), under=one.under)
            if line.text not in found and room > 0:
                found[line.text] = line
                room -= len(line.text.encode(errors="replace"))
        return dict(enumerate(found.values(), 1))

    def story(self) -> Material:
        title = self.candidate.story.title
        return {
            "story": "" if gives_orders(title, self.inputs) else title,
            "link": self.candidate.story.url,
            "lines": [
                {"line": number}
                | ({"under": " › ".join(one.under)} if one.under else {})
                | ({"whole": True} if one.excerpt else {})
                | {"text": one.text}
                for number, one in self.lines.items()
            ],
        }

    def sections(self, suggested: Sequence[int]) -> list[Material]:
        """The sections that spark or the rules suggest, with their text, and the headings above them."""
        sections, increment = self.index.sections, self.candidate.increment
        by_rules = [section_number(self.document, one) for one in (increment.section, *increment.also) if one]
        likely = list(dict.fromkeys(n for n in (*suggested[:3], *by_rules) if 0 <= n < len(sections)))
        likely = likely[:MOST_SECTIONS]
        shown = {above for number in likely for above in (*self.index.parts[number].trail, number)}
        return [
            {"id": number, "heading": " › ".join((*target.trail, target.title))}
            | ({"passages": self._nearest_passages(number)} if number in likely else {})
            for number in sorted(shown)
            for target in [self.index.target(number)]
        ]

    def cited_passages(self, numbers: Iterable[int]) -> dict[int, str]:
        return {
            number: clip(one.text, PASSAGE_WIDTH)
            for number in sorted(numbers)
            if (one := self.passages.get(number)) and not gives_orders(one.text, self.inputs)
        }

    def _nearest_passages(self, section: int) -> dict[int, str]:
        """As much of a section as there is room for: its opening, then what is closest to the story."""
        heading = self.index.sections[section]
        whole = Quote(path=heading.path, lines=(heading.line, heading.end), text="")
        texts = self.cited_passages(n for n, one in self.passages.items() if overlaps(whole, one))
        terms = terms_of(" ".join([self.candidate.story.title, *(one.text for one in self.lines.values())]))
        first, room, kept = min(texts, default=0), SECTION_BYTES, []
        for number in sorted(texts, key=lambda n: (n != first, -len(terms & terms_of(texts[n])))):
            if room > 0:
                kept.append(number)
                room -= len(texts[number].encode(errors="replace"))
        return self.cited_passages(kept)
