"""Chooses a story's chapter, then its section, and up to two other sections to offer."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from e1brief.pipeline.picking.placement.signals import Comparison
from e1brief.pipeline.weights import Signals, log_odds

_SURE_ENOUGH = 0.3
"""A section with a lesser chance within its chapter is only offered, and a new one is proposed."""
_WORTH_OFFERING = 0.03
_MOST_OFFERED = 2


class Placement(NamedTuple):
    section: int | None
    """None where nothing fits."""
    needs_new: bool = False
    """The section is a chapter, none of whose sections fits."""
    also: tuple[int, ...] = ()


def place(comparison: Comparison) -> Placement:
    index = comparison.index
    fitting = {
        head: [number for number in numbers if comparison.has_evidence(number)]
        for head, numbers in index.chapters.items()
    }
    chapters = _chances({head: comparison.chapter_signals(head) for head in fitting if fitting[head]})
    if not chapters:
        return Placement(None)
    within = {
        head: _chances({n: comparison.section_signals(n, head) for n in (head, *fitting[head])})
        for head in chapters
    }
    head = _chapter_of_release(comparison)
    if head is None or head not in chapters:
        head = _best(chapters)
    section = _best(within[head])
    if within[head][section] < _SURE_ENOUGH:
        section = head
    others = {
        number: chapters[chapter] * chance
        for chapter in chapters
        for number, chance in within[chapter].items()
        if number != section and chapters[chapter] * chance >= _WORTH_OFFERING
    }
    also = sorted(others, key=lambda number: -others[number])[:_MOST_OFFERED]
    return Placement(section, section == head and len(index.chapters[head]) > 1, tuple(also))


def _chapter_of_release(comparison: Comparison) -> int | None:
    """The one chapter that names a release's project. A release's text touches too many subjects."""
    index, name = comparison.index, comparison.project
    named = [head for head in index.chapters if name and name <= index.parts[head].heading]
    return named[0] if comparison.is_release and len(named) == 1 else None


def _chances(options: Mapping[int, Signals]) -> dict[int, float]:
    odds = {number: math.exp(log_odds("placement", signals)) for number, signals in options.items()}
    total = math.fsum(odds.values())
    # Rounded, so that the last bit of a logarithm on another machine cannot reorder two sections.
    return {number: round(value / total, 6) for number, value in odds.items()}


def _best(chances: Mapping[int, float]) -> int:
    return max(chances, key=chances.__getitem__)
