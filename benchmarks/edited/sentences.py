"""Counts the model's sentences that the checks stop: as it wrote them, and with errors planted in them."""

import copy
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from benchmarks.edited.recorded import Recorded
from e1brief.pipeline.decide import draft_day
from e1brief.pipeline.editing.manuscript import Manuscript
from e1brief.pipeline.editing.replies import parse_answer
from e1brief.schemas.llm import Review, Writing
from e1brief.workers.days.replay import Replayed
from e1brief.workers.outside.model.passes import manuscripts_of

PLANTED = Path(__file__).with_name("planted.json")


class Tally:
    """The fate of each sentence: "code" or "flyp" stopped it, it "stands", or flyp's answer is missing."""

    def __init__(self, *, show: bool) -> None:
        self.show = show
        self.written: Counter[str] = Counter()
        self.planted: Counter[str] = Counter()
        self.errors = {one["question"]: one for one in json.loads(PLANTED.read_bytes())["errors"]}

    def add(self, days: Sequence[Replayed], model: Recorded) -> None:
        for manuscript in _manuscripts(days):
            name = manuscript.writing_question(()).id
            if name not in model.answers:
                continue
            if error := self.errors.get(name):
                twin = Manuscript(
                    manuscript.candidate, manuscript.pool, manuscript.document, manuscript.tonight
                )
                fate = _fates(twin, _with_error(model.answers[name], error), model)[error["part"]]
                self.planted[fate] += 1
                if self.show:
                    print("planted", fate, error["kind"], error["text"], sep="\t")
            fates = _fates(manuscript, model.answers[name], model)
            self.written.update(fates.values())
            for part, (_, why) in manuscript.refused.items() if self.show else ():
                print("written", fates[part], name, part, manuscript.sentences[part].text, why, sep="\t")


def _manuscripts(days: Sequence[Replayed]) -> Iterator[Manuscript]:
    for day in days:
        yield from manuscripts_of(draft_day(day.state_before, day.inputs), day.inputs.answers.edit)


def _fates(manuscript: Manuscript, answer: dict[str, Any], model: Recorded) -> dict[str, str]:
    """Before any repair."""
    manuscript.write(Writing.model_validate(answer))
    fates = {part: "stands" for part, sentence in manuscript.sentences.items() if sentence.text}
    fates |= dict.fromkeys(manuscript.refused, "code")
    if manuscript.unchecked and (
        review := parse_answer(model.reply(manuscript.review_question()).text, Review)
    ):
        manuscript.review(review)
    fates |= {part: "flyp" for part, (reason, _) in manuscript.refused.items() if reason == "vetoed"}
    return fates | dict.fromkeys(manuscript.unchecked, "unanswered")


def _with_error(answer: dict[str, Any], error: dict[str, str]) -> dict[str, Any]:
    answer = copy.deepcopy(answer)
    field, _, number = error["part"].partition(" ")
    if field == "relation":
        answer[field] |= {"kind": "contradicts", "text": error["text"]}
    else:
        answer["points"][int(number) - 1]["text"] = error["text"]
    return answer
