"""What flyp finds in one item, before any story is rated."""

from typing import Literal, NamedTuple

from e1brief.schemas.base import Model

SourceKind = Literal["official", "reviewed", "preprint", "engineering", "news", "issue", "claim", "none"]
Depth = Literal["snippet", "abstract", "full"]


class Figure(NamedTuple):
    """A measured value: a number with a unit, a ratio or a percentage. Ids, dates and versions are none."""

    text: str
    low: float
    high: float
    """Both ends are without sign and in the base unit: 79 ms is 0.079 `s`."""
    unit: str
    step: float = 0.0
    """What it may have been rounded to: 100 for `16.2k`."""


class Evidence(Model):
    """What kind of source one item rests on, how much of it was read, and what it measured."""

    kind: SourceKind = "none"
    depth: Depth = "snippet"
    figures: tuple[Figure, ...] = ()
    code: bool = False
    venue: str | None = None
    """Where the note says that it was accepted."""
    withdrawn: bool = False
    refuted: bool = False
    blocked: bool = False
    """The note says that its writer could not open the source, or saw only a snippet of it."""
