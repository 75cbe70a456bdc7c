"""Counts the model's sentences that the checks stop: as it wrote them, and with errors planted in them."""

import copy
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from benchmarks.edited.recorded import Recorded
from e1brief.pipeline.decide import draft_day
from e1brief.pipeline.editing.entry import Entry
from e1brief.pipeline.editing.replies import parse_answer
from e1brief.schemas.llm import Review, Writing
from e1brief.workers.days.replay import Replayed
from e1brief.workers.outside.model.passes import entries_of

PLANTED = Path(__file__).with_name("planted.json")


class Tally:
    """The fate of each sentence: "code" or "flyp" stopped it, it "stands", or flyp's answer is missing."""

    def __init__(self, *, show: bool) -> None:
        self.show = show
        self.written: Counter[str] = Counter()
        self.planted: Counter[str] = Counter()
        self.errors = {one["question"]: one for one in json.loads(PLANTED.read_bytes())["errors"]}

    def add(self, days: Sequence[Replayed], model: Recorded) -> None:
        for entry in _entries(days):
            name = entry.writing_question(()).id
            if name not in model.answers:
                continue
            if error := self.errors.get(name):
                twin = Entry(entry.candidate, entry.pool, entry.document, entry.tonight)
                fate = _fates(twin, _with_error(model.answers[name], error), model)[error["part"]]
                self.planted[fate] += 1
                if self.show:
                    print("planted", fate, error["kind"], error["text"], sep="\t")
            fates = _fates(entry, model.answers[name], model)
            self.written.update(fates.values())
            for part, (_, why) in entry.refused.items() if self.show else ():
                print("written", fates[part], name, part, entry.sentences[part].text, why, sep="\t")


def _entries(days: Sequence[Replayed]) -> Iterator[Entry]:
    for day in days:
        yield from entries_of(draft_day(day.state_before, day.inputs), day.inputs.answers.edit)


def _fates(entry: Entry, answer: dict[str, Any], model: Recorded) -> dict[str, str]:
    """Before any repair."""
    entry.write(Writing.model_validate(answer))
    fates = {part: "stands" for part, sentence in entry.sentences.items() if sentence.text}
    fates |= dict.fromkeys(entry.refused, "code")
    if entry.unchecked and (review := parse_answer(model.reply(entry.review_question()).text, Review)):
        entry.review(review)
    fates |= {part: "flyp" for part, (reason, _) in entry.refused.items() if reason == "vetoed"}
    return fates | dict.fromkeys(entry.unchecked, "unanswered")


def _with_error(answer: dict[str, Any], error: dict[str, str]) -> dict[str, Any]:
    answer = copy.deepcopy(answer)
    field, _, number = error["part"].partition(" ")
    if field == "relation":
        answer[field] |= {"kind": "contradicts", "text": error["text"]}
    else:
        answer["points"][int(number) - 1]["text"] = error["text"]
    return answer
