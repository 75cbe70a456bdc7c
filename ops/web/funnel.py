"""How a day's notes narrowed down to its increments."""

import math
from collections import Counter
from typing import NamedTuple, get_args

from e1brief.schemas.brief import Brief, Reason


class FunnelStep(NamedTuple):
    name: str
    total: int
    percent: float
    """The width of its bar, by the square root: 8 increments must still show beside 900 items."""


class Funnel(NamedTuple):
    stages: list[FunnelStep]
    passed_over: dict[Reason, int]


def funnel_of(brief: Brief) -> Funnel:
    reasons = Counter(story.reason for story in brief.passed_over)
    stories = len(brief.increments) + len(brief.passed_over)
    counts = {
        "notes": len(brief.notes),
        "items": sum(note.items for note in brief.notes),
        "stories": stories,
        "on_topic": stories - reasons["off_topic"] - reasons["adjacent"],
        "increments": len(brief.increments),
    }
    widest = max(*counts.values(), 1)
    stages = [
        FunnelStep(name, count, round(100 * math.sqrt(count / widest), 1)) for name, count in counts.items()
    ]
    return Funnel(stages, {reason: reasons[reason] for reason in get_args(Reason) if reasons[reason]})
