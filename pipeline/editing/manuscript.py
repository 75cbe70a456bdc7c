"""One story as a model has written it, on its way through the checks, flyp's veto and one repair."""

from collections.abc import Iterable, Sequence
from typing import Any

from e1brief.pipeline.editing.full_text import sentences_to_read
from e1brief.pipeline.editing.material import Sources
from e1brief.pipeline.editing.meaning import closest
from e1brief.pipeline.editing.parts import Parts
from e1brief.pipeline.editing.pool import Pool, can_be_one_point, overlaps, quotations_of, span_of
from e1brief.pipeline.editing.questions import Material, question
from e1brief.pipeline.editing.wording import MOST_DOUBTS, MOST_POINTS, reworded
from e1brief.pipeline.phrases import say
from e1brief.schemas.answers import Withheld
from e1brief.schemas.base import Cite, Quote
from e1brief.schemas.document import Document
from e1brief.schemas.edits import DoubtEdit, Edit, RelationEdit, SectionEdit, StoryEdit
from e1brief.schemas.llm import Doubt, Question, Relation, Repairs, Review, Sentence, Writing
from e1brief.schemas.stories import Candidate

MOST_LIMITS = 2
_NOWHERE = Quote(path="", lines=(0, 0), text="")
"""Stands for a number that the model was never shown, so that the edit's checks refuse it."""


class Manuscript:
    """Keeps the state of each sentence that the model writes for one story.

    A sentence has an id such as "title" or "point 2". It reaches the edit only once code and flyp have both
    passed it. Each `*_question` method gives a question, and the method that follows it takes the answer.
    """

    def __init__(self, candidate: Candidate, pool: Pool, document: Document, tonight: Sequence[str]) -> None:
        self.candidate, self.pool, self.document, self.tonight = candidate, pool, document, tonight
        self.key, self.language = candidate.story.key, pool.assessor.inputs.settings.language
        self.sources = Sources(candidate, pool, document)
        self.writing = Writing(points=[])
        self.sentences: dict[str, Sentence] = {}
        self.refused: dict[str, tuple[str, str]] = {}
        """By id, the reason's name and the words in which tom is told it."""
        self.unchecked: list[str] = []
        self.paper: dict[int, str] = {}
        self.limits: list[str] = []

    def writing_question(self, suggested: Sequence[int]) -> Question:
        """Ask tom to write the story. A recorded reply is used again while only the context has changed."""
        story = self.sources.story()
        context = {
            "sections": self.sources.sections(suggested),
            "tonight": [title for title in self.tonight if title != self.candidate.increment.title],
        }
        return question("tom", story | context, self.language, (story, self.document.digest))

    def write(self, writing: Writing) -> None:
        self.writing = writing
        written = {
            "title": Sentence(text=writing.title),
            **{f"point {n}": one for n, one in enumerate(writing.points[:MOST_POINTS], 1)},
            "relation": writing.relation or Sentence(),
            "action": Sentence(text=writing.action),
            **{f"doubt {n}": one for n, one in enumerate(writing.doubts[:MOST_DOUBTS], 1)},
        }
        self._take({name: one for name, one in written.items() if one.text or name.startswith("point")})

    def review_question(self, full_text: str = "") -> Question:
        shown = [self.sentences[name] for name in self.unchecked]
        self.paper = dict(
            enumerate(sentences_to_read(full_text, shown, self.sources.inputs.settings.cues), 1)
        )
        asked = {"sentences": [self._shown(name) for name in self.unchecked], "paper": self.paper}
        return question("flyp", self._sources_of(self.unchecked) | asked, self.language)

    def review(self, review: Review) -> None:
        vetoes = {one.id.lower(): one.why for one in review.vetoes}
        # A veto of nothing that was shown may be meant for any sentence, so then none counts as checked.
        if vetoes.keys() <= self.sentences.keys():
            self.refused |= {name: ("vetoed", vetoes[name]) for name in self.unchecked if name in vetoes}
            self.unchecked = []
        self.limits += [self.paper[number] for number in review.limits if number in self.paper]

    def repair_question(self) -> Question:
        refused = [self._shown(name) | {"reason": why} for name, (_, why) in self.refused.items()]
        return question("repair", self._sources_of(self.refused) | {"refused": refused}, self.language)

    def repair(self, repairs: Repairs) -> None:
        self._take(
            {
                one.id: self.sentences[one.id].model_copy(update=one.model_dump(exclude_defaults=True))
                for one in repairs.repairs
                if one.id in self.refused and one.text
            }
        )

    def edit(self) -> StoryEdit:
        """The edit of the sentences that have passed. A point that has not is replaced by a quotation."""
        standing = {}
        for name, one in self.sentences.items():
            if name not in self.refused and name not in self.unchecked:
                standing[name] = one
            elif name.startswith("point") and not self._fault(name, quoted := self._quotation(one)):
                standing[name] = quoted
        return self._edit_of(standing)

    def withheld(self) -> list[Withheld]:
        reasons = {name: reason for name, (reason, _) in self.refused.items()}
        reasons |= dict.fromkeys(self.unchecked, "unchecked")
        return [Withheld(story=self.key, part=name, reason=reason) for name, reason in reasons.items()]

    def found_limits(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.limits))[:MOST_LIMITS]

    def _take(self, sentences: dict[str, Sentence]) -> None:
        """Store these sentences and run the code's checks, so that flyp reads only those that could stand."""
        for name, one in sentences.items():
            self.sentences[name] = one
            self.refused.pop(name, None)
            if reason := self._fault(name, one):
                self.refused[name] = reason, say("en", f"edits.{reason}")
            elif one.text:
                self.unchecked.append(name)

    def _fault(self, name: str, sentence: Sentence) -> str | None:
        """The reason for which the checks on an edit would refuse this sentence, if they would."""
        # An action may name what the relation quotes.
        relation = {"relation": one} if name == "action" and (one := self.sentences.get("relation")) else {}
        edit = self._edit_of(relation | {name: sentence})
        parts = Parts(self.pool, Edit(by="model", increments={self.key: edit}), alone=True)
        reworded(self.candidate, parts, self.document, self.tonight)
        field = name.split()[0]
        return next(
            (one.reason for one in parts.refusals if one.part.rpartition("› ")[2].startswith(field)), None
        )

    def _quotation(self, sentence: Sentence) -> Sentence:
        cited = self._span(sentence)
        found = [
            one for one in quotations_of(self.candidate.story, self.sources.inputs) if overlaps(cited, one)
        ]
        text = closest(sentence.text, [one.text for one in found]) if found else ""
        return Sentence(text=text, lines=sentence.lines)

    def _edit_of(self, sentences: dict[str, Sentence]) -> StoryEdit:
        fields: dict[str, Any] = {"kind": self.writing.kind, "section": self._section()}
        points: list[Quote] = []
        doubts: list[DoubtEdit] = []
        for name, one in sentences.items():
            passages = [self.sources.passages.get(number, _NOWHERE) for number in one.passages]
            if isinstance(one, Relation):
                cited = passages[0] if passages else _NOWHERE
                fields[name] = RelationEdit(
                    kind=one.kind, text=one.text, path=cited.path or "", lines=cited.lines
                )
            elif isinstance(one, Doubt):
                sides = tuple(
                    Cite(path=side.path, lines=side.lines) for side in (*self._lines(one), *passages)
                )
                doubts.append(DoubtEdit(priority=one.priority, text=one.text, action=one.action, sides=sides))
            elif name.startswith("point"):
                points.append(self._span(one))
            else:
                fields[name] = one.text
        return StoryEdit(**fields, points=tuple(dict.fromkeys(points)) or None, doubts=tuple(doubts) or None)

    def _section(self) -> SectionEdit | None:
        if (place := self.writing.section) is None:
            return None
        sections = self.sources.index.sections
        if not 0 <= place.id < len(sections):
            return SectionEdit(path="", line=0)
        return SectionEdit(path=sections[place.id].path, line=sections[place.id].line, new=place.new or None)

    def _lines(self, sentence: Sentence) -> list[Quote]:
        return [self.sources.lines.get(number, _NOWHERE) for number in sentence.lines]

    def _span(self, sentence: Sentence) -> Quote:
        """The point, citing the run of its lines that says most of it. One without words quotes its first."""
        cited = self._lines(sentence) or [_NOWHERE]
        if _NOWHERE in cited:
            return _NOWHERE.model_copy(update={"text": sentence.text})
        if not sentence.text:
            return Quote(path=cited[0].path, lines=cited[0].lines, text=cited[0].text)
        runs = [self._run_from(one, cited) for one in cited]
        by_text = {" ".join(one.text for one in run): run for run in runs}
        run = by_text[closest(sentence.text, list(by_text))]
        return Quote(path=run[0].path, lines=span_of(run), text=sentence.text)

    def _run_from(self, first: Quote, cited: Sequence[Quote]) -> list[Quote]:
        later = (one for one in cited if one is not first and one.lines >= first.lines)
        return [first, *(one for one in later if can_be_one_point((first, one), self.candidate.story))]

    def _shown(self, name: str) -> Material:
        return {"id": name} | self.sentences[name].model_dump(exclude_defaults=True)

    def _sources_of(self, names: Iterable[str]) -> Material:
        cited = {number for name in names for number in self.sentences[name].passages}
        return self.sources.story() | {"passages": self.sources.cited_passages(cited)}
