"""Applies what edits say of one story: its title, points, section, relation, action and doubts."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from e1brief.pipeline.document.cache import per_document
from e1brief.pipeline.doubts.checks import make_check
from e1brief.pipeline.editing.guard import common_terms, objection, terms_in
from e1brief.pipeline.editing.meaning import distortion, retells
from e1brief.pipeline.editing.parts import Part, Parts
from e1brief.pipeline.editing.pool import (
    Refused,
    can_be_one_point,
    evidence_of,
    gives_orders,
    overlaps,
    passages_of,
    quotations_of,
    section_number,
    span_of,
)
from e1brief.pipeline.picking.placement.index import section_index_of
from e1brief.pipeline.text.cues import cue
from e1brief.pipeline.text.sentences import sentences_in
from e1brief.pipeline.text.terms import terms_of
from e1brief.schemas.base import Cite, Quote
from e1brief.schemas.brief import Check, Increment, Point
from e1brief.schemas.document import Document
from e1brief.schemas.edits import DoubtEdit, RelationEdit, SectionEdit
from e1brief.schemas.stories import Candidate

MOST_POINTS = 6
MOST_DOUBTS = 3
LONGEST_TITLE = 200

_OTHER_LETTER = re.compile(r"[^\W\x00-\x7f\u4e00-\u9fff\uff10-\uff19]")
"""A letter that is neither ASCII nor Chinese. The guard refuses these, but the editor may use them."""

Changes = dict[str, Any]


def reworded(
    candidate: Candidate, parts: Parts, document: Document, tonight: Sequence[str]
) -> tuple[Candidate, list[Check]]:
    """The story with each field from the strongest edit whose value holds, and the doubts that they raise.

    `tonight` has the titles of the brief's stories, which a relation or an action may name.
    """
    if candidate.story.key not in parts.by_story:
        return candidate, []
    wording = _Wording(candidate, parts, document, tonight)
    return candidate.model_copy(update={"increment": wording.apply()}), wording.checks


class _Wording:
    """Each field's method gives the changes to the increment, or None where nothing of it holds."""

    def __init__(
        self, candidate: Candidate, parts: Parts, document: Document, tonight: Sequence[str]
    ) -> None:
        self.parts, self.inputs, self.document = parts, parts.inputs, document
        self.story, self.key, self.increment = candidate.story, candidate.story.key, candidate.increment
        self.evidence = evidence_of(candidate.story, self.inputs)
        self.quotations = quotations_of(candidate.story, self.inputs)
        self.name, self.tonight = candidate.story.title, "\n".join(tonight)
        titles = (self.increment.title, *(telling.item.title for telling in candidate.story.tellings))
        texts = (" ".join((*one.under, one.text)) for one in self.evidence)
        # A table's header and a formula are in no passage.
        self.whole = "\n".join([*titles, *texts, *(one.text for one in self.quotations if one.excerpt)])
        topic = self.inputs.settings.topics[self.inputs.topic]
        self.terms = terms_in(f"{self.whole} {topic.description}") | _vocabulary(document)
        self.checks: list[Check] = []
        self.by_editor = False
        """Whether the part at hand is a person's. Its figures and links are checked, but not its words."""

    def apply(self) -> Increment:
        fields: dict[str, Callable[[Any, Part], Changes | None]] = {
            "title": self._title,
            "importance": self._importance,
            "kind": lambda kind, _: {"kind": kind},
            "points": self._points,
            "section": self._section,
            "relation": self._relation,
            "action": self._action,
            "doubts": self._doubts,
        }
        for field, change in fields.items():
            for part in self.parts.setting(self.key, field):
                self.by_editor = part.by == "editor"
                with self.parts.checking(part.number, field, self.key):
                    if (changes := change(getattr(part.edit, field), part)) is not None:
                        edited = {**self.increment.edited, field: part.by}
                        self.increment = self.increment.model_copy(update=changes | {"edited": edited})
                        break
        return self.increment

    def _title(self, title: str, _: Part) -> Changes:
        if len(title) > LONGEST_TITLE:
            raise Refused("form")
        title = self._vouched(title, self.whole)
        self._check_figures(title, self.whole)
        return {"title": title}

    def _importance(self, importance: int, _: Part) -> Changes:
        if not 1 <= importance <= 5:
            raise Refused("range")
        return {"importance": importance, "importance_reasons": ()}

    def _points(self, points: Sequence[Quote], part: Part) -> Changes | None:
        kept: list[Point] = []
        for place, point in enumerate(points, 1):
            with self.parts.checking(part.number, "points", self.key, place=place):
                if len(kept) == MOST_POINTS:
                    raise Refused("too_many")
                kept.append(self._point(point, part))
        return {"points": tuple(kept)} if kept else None

    def _point(self, point: Quote, part: Part) -> Point:
        """A quotation where the words are the note's own, or else a rewording that passes the guard."""
        for quoted in self.increment.points:
            if (quoted.path, quoted.lines, quoted.text) == (point.path, point.lines, point.text):
                return quoted
        for quoted in self.quotations:
            if quoted.text == point.text and overlaps(point, quoted):
                return quoted
        source = _quote(point, self.evidence)
        cited = [one for one in self.evidence if overlaps(point, one)]
        if not can_be_one_point(cited, self.story):
            raise Refused("too_wide")
        under = tuple(dict.fromkeys(heading for one in cited for heading in one.under))
        # The rules know which headings change a meaning, such as that of an ablation.
        headed = [one for one in self.quotations if overlaps(point, one) and not one.excerpt]
        marked = tuple(dict.fromkeys(heading for one in headed for heading in one.under))
        # The cells of a row share their line, and each may be quoted alone.
        for one in cited:
            if point.text == one.text or (self.by_editor and point.text in sentences_in(one.text)):
                return Point(path=one.path, lines=one.lines, text=point.text, under=marked or one.under)
        given = "\n".join((self.name, *under, source.text))
        text = self._vouched(point.text, given)
        self._check_figures(text, given)
        if not self.by_editor and not retells(text, source.text, self.inputs.settings.cues):
            raise Refused("meaning")
        # A model's sentence that the editor merely keeps is still the model's.
        earlier = reversed(self.parts.setting(self.key, "points"))
        by = next(one.by for one in earlier if any(said.text == point.text for said in one.edit.points or ()))
        unsaid = tuple(heading for heading in marked if not terms_of(heading) <= terms_of(text))
        return Point(
            path=source.path, lines=source.lines, text=text, under=unsaid, by=by, original=source.text
        )

    def _section(self, section: SectionEdit, _: Part) -> Changes:
        number = section_number(self.document, section)
        # The editor may number a new heading, so its figures need no source.
        source = section.new if self.by_editor and section.new else self.whole
        new = None if section.new is None else self._vouched(section.new, source)
        also = tuple(one for one in self.increment.also if section_number(self.document, one) != number)
        changes: Changes = {
            "section": section_index_of(self.document).target(number, new),
            "also": also,
            "placed_like": None,
        }
        before = self.increment.section
        stays = before is not None and section_number(self.document, before) == number
        return changes if stays else changes | {"beside": (), "nearest": None}

    def _relation(self, relation: RelationEdit, _: Part) -> Changes:
        quote = _quote(Cite(path=relation.path, lines=relation.lines), passages_of(self.document))
        text = self._vouched(relation.text, "\n".join((self._context(), quote.text)))
        return {"relation": text, "relation_kind": relation.kind, "nearest": quote}

    def _action(self, action: str, _: Part) -> Changes:
        return {"action": self._vouched(action, self._context())}

    def _context(self) -> str:
        """What a sentence on the story's place may name: the story, its section, and the rest of tonight."""
        texts = [self.whole, self.tonight]
        if target := self.increment.section:
            passages = self.document.sections[section_number(self.document, target)].passages
            texts += (*target.trail, target.title, *(passage.text for passage in passages))
        return "\n".join([*texts, self.increment.nearest.text] if self.increment.nearest else texts)

    def _doubts(self, doubts: Sequence[DoubtEdit], part: Part) -> Changes | None:
        for place, doubt in enumerate(doubts, 1):
            with self.parts.checking(part.number, "doubts", self.key, place=place):
                if len(self.checks) == MOST_DOUBTS:
                    raise Refused("too_many")
                sides = [_quote(side, [*self.evidence, *passages_of(self.document)]) for side in doubt.sides]
                if doubt.priority == "P0" and len({(side.path, side.lines) for side in sides}) < 2:
                    raise Refused("one_sided")
                known = "\n".join((self.whole, *(side.text for side in sides)))
                text, action = self._vouched(doubt.text, known), self._vouched(doubt.action, known)
                self.checks.append(
                    make_check(
                        "critique", doubt.priority, text, action, story=self.key, sides=sides, by=part.by
                    )
                )
        return {} if self.checks or not doubts else None

    def _check_figures(self, text: str, source: str) -> None:
        if not self.by_editor and (fault := distortion(text, source, self.inputs.settings.cues)):
            raise Refused(fault)

    def _vouched(self, text: str, source: str) -> str:
        """The text, if it states no link, figure or name that the source lacks. It may be in any language."""
        if not self.by_editor and gives_orders(text, self.inputs):
            raise Refused("orders")
        checked = _OTHER_LETTER.sub("·", text) if self.by_editor else text
        fault = objection(checked, source, self.inputs.settings.cues, self._is_known)
        if fault and not (self.by_editor and fault == "name"):
            raise Refused(fault)
        return text.strip()

    def _is_known(self, term: str) -> bool:
        term = term.lower()
        return term in self.terms or bool(cue("source_kinds", self.inputs.settings.cues).fullmatch(term))


@per_document
def _vocabulary(document: Document) -> set[str]:
    return common_terms("\n".join(one.text for one in passages_of(document)))


def _quote(cite: Cite, passages: Sequence[Quote]) -> Quote:
    """The whole passages that stand on the cited lines, with the lines that they really have."""
    cited = [one for one in passages if overlaps(cite, one)]
    if not cited:
        raise Refused("unknown_lines")
    text = " ".join(dict.fromkeys(one.text for one in cited))
    return Quote(path=cite.path, lines=span_of(cited), text=text)
