"""Applies the model's rewritten points and its doubts, as far as they pass the checks in `guard`."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from e1brief.pipeline.document.read import read_document
from e1brief.pipeline.doubts.checks import make_check
from e1brief.pipeline.editing import questions
from e1brief.pipeline.editing.guard import objection, retells
from e1brief.pipeline.editing.replies import answer_to
from e1brief.pipeline.editing.usage import notices_of, usage_of
from e1brief.pipeline.text.names import is_coined
from e1brief.schemas.base import Quote
from e1brief.schemas.brief import Check, ModelUsage, Notice, Point
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.llm import Critique, Relation, Reply, Rewrite
from e1brief.schemas.stories import Candidate

MOST_DOUBTS = 2
MOST_CITES = 3


class Edited(NamedTuple):
    candidates: list[Candidate]
    checks: list[Check]
    notices: list[Notice]
    usage: ModelUsage | None


def edit(chosen: Sequence[Candidate], replies: Sequence[Reply], inputs: Inputs) -> Edited:
    """The same stories in the same order, with the model's sentences where they hold."""
    if not replies:
        return Edited(list(chosen), [], [], None)
    checker = _ReplyChecker(replies, inputs)
    checks = [check for candidate in chosen for check in checker.doubts(candidate)]
    candidates = [checker.rewritten(candidate) for candidate in chosen]
    return Edited(
        candidates, checks, notices_of(replies, inputs.settings.language), usage_of(replies, checker.rejected)
    )


class _ReplyChecker:
    """Applies one brief's replies, and counts the sentences that it refuses."""

    def __init__(self, replies: Sequence[Reply], inputs: Inputs) -> None:
        self.replies = replies
        self.inputs = inputs
        self.rejected = 0

    @cached_property
    def names(self) -> frozenset[str]:
        entries = read_document(self.inputs.document, self.inputs.settings.cues).entries
        # An acronym in capitals may also be an everyday word.
        return frozenset(
            name.lower()
            for entry in entries
            for name in entry.names
            if is_coined(name) and not name.isupper()
        )

    def rewritten(self, candidate: Candidate) -> Candidate:
        answer = answer_to(questions.rewrite_question(candidate, self.inputs), self.replies, Rewrite)
        if answer is None:
            return candidate
        lines = questions.lines_to_rewrite(candidate, self.inputs)
        texts: dict[int, str] = {}
        for sentence in answer.points:
            source = lines.get(sentence.cite)
            fresh = sentence.cite not in texts
            if (
                source
                and fresh
                and self._holds(sentence.text, [source.text])
                and retells(sentence.text, source.text, self.inputs.settings.cues)
            ):
                texts[sentence.cite] = sentence.text
            else:
                self.rejected += 1
        points = tuple(
            _point(point, texts.get(number)) for number, point in enumerate(candidate.increment.points, 1)
        )
        relation = self._relation(answer.relation, lines, questions.passage_to_relate(candidate, self.inputs))
        increment = candidate.increment.model_copy(update={"points": points, "relation": relation})
        return candidate.model_copy(update={"increment": increment})

    def doubts(self, candidate: Candidate) -> list[Check]:
        answer = answer_to(questions.critique_question(candidate, self.inputs), self.replies, Critique)
        lines = questions.lines_to_criticise(candidate, self.inputs)
        checks = []
        for doubt in answer.doubts[:MOST_DOUBTS] if answer else ():
            sides = _cited(doubt.cites, lines)
            sources = [side.text for side in sides]
            if sides and self._holds(doubt.text, sources) and self._holds(doubt.action, sources):
                story = candidate.story.key
                checks.append(
                    make_check(
                        "critique", "P2", doubt.text, doubt.action, story=story, sides=sides, by="model"
                    )
                )
            else:
                self.rejected += 1
        return checks

    def _relation(self, relation: Relation | None, lines: Mapping[int, Quote], passage: str) -> str | None:
        if relation is None or not relation.text:
            return None
        sources = [quote.text for quote in _cited(relation.cites, lines)]
        if passage and sources and self._holds(relation.text, [*sources, passage]):
            return relation.text
        self.rejected += 1
        return None

    def _holds(self, sentence: str, sources: Sequence[str]) -> bool:
        settings = self.inputs.settings
        return objection(sentence, "\n".join(sources), settings.language, self.names, settings.cues) is None


def _cited(numbers: Sequence[int], lines: Mapping[int, Quote]) -> list[Quote]:
    """The lines that the model cites, or none at all if it cites one that it was never shown."""
    if not set(numbers) <= lines.keys():
        return []
    quotes = (lines[number] for number in list(dict.fromkeys(numbers))[:MOST_CITES])
    return [Quote(path=quote.path, lines=quote.lines, text=quote.text) for quote in quotes]


def _point(point: Point, text: str | None) -> Point:
    rewritten = {"text": text, "by": "model", "excerpt": None}
    return point if text in (None, point.text) else point.model_copy(update=rewritten)
