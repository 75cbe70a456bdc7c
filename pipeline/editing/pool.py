"""The day's stories as an edit may use them: found by name, and written out only when asked for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from e1brief.pipeline.picking.assess import Assessment, Assessor
from e1brief.pipeline.picking.writing.byline import with_byline
from e1brief.pipeline.picking.writing.excerpts import MOST_LINES, headings_of, quotables
from e1brief.pipeline.picking.writing.increment import write_out
from e1brief.pipeline.stories.queries import story_named
from e1brief.pipeline.text.cues import cue
from e1brief.pipeline.text.figures import figures_in
from e1brief.schemas.base import Cite, Quote
from e1brief.schemas.brief import Point, Target
from e1brief.schemas.document import Document
from e1brief.schemas.edits import DossierSource, EditAuthor, SectionEdit
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.stories import Candidate, Story


class Refused(Exception):  # noqa: N818
    """A part of an edit fails a check. Its argument names the reason in `phrases/edits.toml`."""


@dataclass(frozen=True)
class Pool:
    assessor: Assessor
    assessments: Mapping[str, Assessment]
    shortlist: Sequence[Candidate]

    def key_of(self, name: str) -> str:
        """The key of the story that has this key or link."""
        if name in self.assessments:
            return name
        if story := story_named(name, [one.story for one in self.assessments.values()]):
            return story.key
        raise Refused("unknown_story")

    def candidate(self, key: str, by: EditAuthor = "model") -> Candidate:
        """The story as the rules would tell it. Only the editor may repeat one, and nobody a dropped one."""
        if listed := next((one for one in self.shortlist if one.story.key == key), None):
            return listed
        one = self.assessments[key]
        if one.is_dropped:
            raise Refused("dropped")
        if one.novelty.verdict in ("known", "reported") and not one.pinned and by != "editor":
            raise Refused("told")
        if (written := write_out(one, self.assessor, best=False)) is None:
            raise Refused("unquotable")
        return with_byline(written, self.assessor.inputs)


def evidence_of(story: Story, inputs: Inputs) -> list[DossierSource]:
    """Every passage that an edit may cite. Those that give orders to a model are withheld."""
    return [
        DossierSource(
            path=telling.path,
            lines=passage.lines,
            text=passage.text,
            under=tuple(dict.fromkeys(filter(None, (*passage.under, passage.label)))),
        )
        for telling in story.tellings
        for passage in telling.item.passages
        if passage.role != "background" and not gives_orders(passage.text, inputs)
    ]


def quotations_of(story: Story, inputs: Inputs) -> list[Point]:
    """Every sentence, table, list of steps and formula that can stand as a point, as the rules show it."""
    cues = inputs.settings.cues
    return [
        Point(
            path=telling.path,
            lines=one.lines,
            text=one.text,
            under=headings_of(one, cues, has_figures=bool(figures_in(one.text, cues))),
            excerpt=one.excerpt,
        )
        for telling in story.tellings
        for one in quotables(telling.item, cues)
        if not gives_orders(one.passage.text, inputs)
    ]


def passages_of(document: Document) -> list[Quote]:
    return [
        Quote(path=section.path, lines=passage.lines, text=passage.text)
        for section in document.sections
        for passage in section.passages
    ]


def section_number(document: Document, place: Target | SectionEdit) -> int:
    """The position of the section that an edit names. One that the document lacks is refused."""
    if (number := document.section_number(place.path, place.line)) is None:
        raise Refused("unknown_section")
    return number


def gives_orders(text: str, inputs: Inputs) -> bool:
    """Whether a text addresses a model. Such a line is withheld, so that it cannot be cited either."""
    return bool(cue("orders_to_a_model", inputs.settings.cues).search(text.lower()))


def overlaps(cite: Cite, other: Cite) -> bool:
    """Whether the two share a line. A citation that ends before it starts has none."""
    first, last = cite.lines
    return cite.path == other.path and first <= last and first <= other.lines[1] and other.lines[0] <= last


def span_of(cited: Sequence[Cite]) -> tuple[int, int]:
    return min(one.lines[0] for one in cited), max(one.lines[1] for one in cited)


def can_be_one_point(cited: Sequence[Cite], story: Story) -> bool:
    """Whether one citation can cover them all: they must lie within a few lines of one item of the story."""
    first, last = span_of(cited)
    return len(cited) == 1 or (
        last - first < MOST_LINES
        and any(
            telling.item.lines[0] <= first and last <= telling.item.lines[1]
            for telling in story.tellings
            if all(one.path == telling.path for one in cited)
        )
    )
