"""An earlier decision of the editor, as it bears on one of today's stories."""

from typing import NamedTuple

from e1brief.schemas.stories import Lesson

ALIKE = 0.35
"""Two stories of one topic are seldom more alike than this, unless they share their subject."""


class Precedent(NamedTuple):
    likeness: float
    """From 0 to 1."""
    lesson: Lesson
