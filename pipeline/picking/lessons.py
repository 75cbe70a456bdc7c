"""Notes the editor's pins, drops and moves of a day, for later days to learn from."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from e1brief.pipeline.evidence.own_text import body_of
from e1brief.pipeline.picking.corrections import means
from e1brief.pipeline.picking.placement.index import section_index_of
from e1brief.pipeline.stories.queries import story_named
from e1brief.schemas.brief import Target
from e1brief.schemas.document import Document
from e1brief.schemas.edits import Edit
from e1brief.schemas.inputs import Correction
from e1brief.schemas.stories import Candidate, Lesson, Story

_MOST_LESSONS = 300
_TEXT_LENGTH = 1_500


def lessons_of_corrections(
    corrections: Sequence[Correction], stories: Sequence[Story], day: dt.date
) -> Iterator[Lesson]:
    """A name that means several stories says nothing of any one of them."""
    for correction in corrections:
        named = [story for story in stories if means(correction, story)]
        if len(named) == 1 and correction.action != "resolve":
            yield lesson_of(correction.action, named[0], day).model_copy(
                update={"corrected": correction.target}
            )


def lessons_of_moves(
    edits: Sequence[Edit], stories: Sequence[Story], document: Document, day: dt.date
) -> Iterator[Lesson]:
    for name, said in (one for edit in edits if edit.by == "editor" for one in edit.increments.items()):
        if (to := said.section) and (story := story_named(name, stories)):
            number = document.section_number(to.path, to.line)
            if number is not None:
                yield lesson_of("move", story, day, section_index_of(document).target(number, to.new))


def lessons_of_staying(told: Sequence[Candidate], day: dt.date) -> Iterator[Lesson]:
    """An editor who has moved one of a brief's stories has agreed with the sections of the others."""
    if any(one.increment.edited.get("section") == "editor" for one in told):
        for one in told:
            if one.increment.section:
                yield lesson_of("move", one.story, day, one.increment.section)


def lesson_of(
    action: Literal["pin", "drop", "move"], story: Story, day: dt.date, section: Target | None = None
) -> Lesson:
    text = "\n".join(dict.fromkeys(body_of(telling.item) for telling in story.tellings))[:_TEXT_LENGTH]
    return Lesson(action=action, date=day, key=story.key, title=story.title, text=text, section=section)


def with_lessons(known: Sequence[Lesson], more: Iterable[Lesson]) -> tuple[Lesson, ...]:
    """A story keeps its last move, and its last pin or drop. A drop that still holds is not new."""
    lessons = {(one.key, one.action == "move"): one for one in known}
    for one in more:
        before = lessons.get(place := (one.key, one.action == "move"))
        if not (
            before and one.corrected and (before.action, before.corrected) == (one.action, one.corrected)
        ):
            lessons.pop(place, None)
            lessons[place] = one
    return tuple(lessons.values())[-_MOST_LESSONS:]
