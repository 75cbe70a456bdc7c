"""The editor's pins and drops, as they hold for one topic and day."""

import datetime as dt
from collections.abc import Iterable
from typing import Literal

from e1brief.pipeline.stories.queries import answers_to
from e1brief.schemas.inputs import Correction, Inputs
from e1brief.schemas.stories import Story


def in_force(inputs: Inputs) -> list[Correction]:
    return holding_on(inputs.corrections, inputs.topic, inputs.date)


def holding_on(corrections: Iterable[Correction], topic: str, day: dt.date) -> list[Correction]:
    """The pins and drops that apply. A pin holds on its day, and a drop from its day on."""
    return [
        one
        for one in corrections
        if one.action in ("pin", "drop")
        and one.topic in (None, topic)
        and (one.date in (None, day) or (one.action == "drop" and one.date and one.date < day))
    ]


def means(correction: Correction, story: Story) -> bool:
    titles = "\n".join(telling.item.title for telling in story.tellings if not telling.commentary)
    return answers_to(correction.target, titles, story.keys)


def last_word(corrections: list[Correction], story: Story, *, told: bool) -> Literal["pin", "drop"] | None:
    """The last correction that names the story. A pin without a date ends once the story is told."""
    for one in reversed(corrections):
        if means(one, story):
            return "drop" if one.action == "drop" else None if told and one.date is None else "pin"
    return None
