"""Plays the first week of a key as the editor's corrections, and scores the next with and without them.

The editor drops each pick graded under 2, pins each top story that was missed, and moves each increment that
is in a wrong section. It has the weights that were fitted without the workspace.
"""

import json
import sys
from collections.abc import Iterator

from benchmarks.evaluate import print_table
from benchmarks.fitting.left_out import use_weights_without
from benchmarks.quality.answer_key import AnswerKey, as_listed
from benchmarks.quality.scoring import TOP, WORTHY, Figures, score
from benchmarks.quality.topics import Topic, keyed_topics
from e1brief.pipeline.brief.render import to_json
from e1brief.pipeline.decide import decide
from e1brief.schemas.brief import Brief
from e1brief.schemas.edits import Edit, SectionEdit, StoryEdit
from e1brief.schemas.inputs import Correction, Inputs
from e1brief.schemas.stories import State
from e1brief.workers.days.folder import FolderStore
from e1brief.workers.days.inputs import day_inputs
from e1brief.workers.workspace.settings import open_workspace

WEEK = 7
SHOWN = ("picks", "worthy", "top_recall", "placed", "exact", "offered", "repeats")


def main() -> None:
    topics = [one for one in keyed_topics().values() if len(one.key.days()) >= 2 * WEEK]
    if not topics:
        sys.exit("No key covers two weeks, so there is nothing to measure without the corpus.")
    for topic in topics:
        print(topic.name)
        print_table({name: {one: found[one] for one in SHOWN} for name, found in trial(topic).items()})


def trial(topic: Topic) -> dict[str, Figures]:
    use_weights_without(topic.workspace.name)
    store, state, corrections = FolderStore(open_workspace(topic.workspace)), State(), list[Correction]()
    first, second = topic.key.days()[:WEEK], topic.key.days()[WEEK:]
    for day in first:
        inputs = day_inputs(store, topic.name, day)
        corrections += pins_and_drops(decide(state, corrected(inputs, corrections))[0], topic.key)
        inputs = corrected(inputs, corrections)
        edit = moves(decide(state, inputs)[0], topic.key)
        state = decide(state, inputs.model_copy(update={"edits": (edit,)}))[1]
    later = [corrected(day_inputs(store, topic.name, day), corrections) for day in second]
    key = AnswerKey([one for one in topic.key.stories if one.day >= second[0]], topic.key.minor_prefixes)
    states = {"not learning": state.model_copy(update={"lessons": ()}), "learning": state}
    return {name: score(dict(briefs_of(one, later)), key, topic.workspace) for name, one in states.items()}


def corrected(inputs: Inputs, corrections: list[Correction]) -> Inputs:
    return inputs.model_copy(update={"corrections": tuple(corrections)})


def pins_and_drops(brief: Brief, key: AnswerKey) -> Iterator[Correction]:
    for told in brief.increments:
        if told.url and told.verdict == "new" and key.grade_of([as_listed(told.url)]) < WORTHY:
            yield Correction(action="drop", target=told.key, date=brief.date)
    for passed in brief.passed_over:
        story = key.story_of([as_listed(passed.url)]) if passed.url else None
        if (
            story
            and (story.grade, story.day) == (TOP, brief.date)
            and passed.reason not in ("known", "reported")
        ):
            yield Correction(action="pin", target=passed.key, date=brief.date)


def moves(brief: Brief, key: AnswerKey) -> Edit:
    moved = {}
    for told in brief.increments:
        story = key.story_of([as_listed(told.url)]) if told.url else None
        if (
            story
            and story.headings
            and story.headings[0]
            and (told.section and told.section.line) not in story.headings
        ):
            section = SectionEdit(path=brief.baseline.document, line=story.headings[0])
            moved[told.key] = StoryEdit(section=section)
    return Edit(by="editor", increments=moved)


def briefs_of(state: State, days: list[Inputs]) -> Iterator[tuple]:
    for inputs in days:
        brief, state = decide(state, inputs)
        yield inputs.date, json.loads(to_json(brief))


if __name__ == "__main__":
    main()
