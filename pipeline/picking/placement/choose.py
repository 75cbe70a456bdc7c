"""Chooses a story's chapter, then its section, and up to two other sections to offer."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from e1brief.pipeline.picking.placement.signals import Comparison
from e1brief.pipeline.picking.placement.votes import NO_VOTE, votes_of
from e1brief.pipeline.picking.precedent import Precedent
from e1brief.pipeline.weights import Signals, log_odds
from e1brief.schemas.stories import Lesson

_SURE_ENOUGH = 0.3
"""A section with a lesser chance within its chapter is only offered, and a new one is proposed."""
_WORTH_OFFERING = 0.03
_MOST_OFFERED = 2
_OUTSIDE_CHANCE = 0.003
"""Added to each section's chance, so that the editor can overrule the rules anywhere."""


class Placement(NamedTuple):
    section: int | None
    """None where nothing fits."""
    needs_new: bool = False
    """The section is a chapter, none of whose sections fits."""
    also: tuple[int, ...] = ()
    lesson: Lesson | None = None
    """The editor's move that has overruled the rules."""


def place(comparison: Comparison, moves: Sequence[Precedent] = ()) -> Placement:
    """The rules' choice, unless the editor's placing of similar stories outweighs it."""
    placement, chances = _by_rules(comparison)
    if not (votes := votes_of(moves, comparison.index)):
        return placement
    scores = {
        number: round(
            math.log(chances.get(number, 0.0) + _OUTSIDE_CHANCE) + votes.get(number, NO_VOTE).odds, 6
        )
        for number in (*chances, *votes)
    }
    ranked = sorted((n for n in scores if scores[n] >= math.log(_WORTH_OFFERING)), key=lambda n: -scores[n])
    if ranked and ranked[0] in votes and ranked[0] != placement.section:
        placement = Placement(ranked[0], lesson=votes[ranked[0]].lesson)
    return placement._replace(also=tuple(n for n in ranked if n != placement.section)[:_MOST_OFFERED])


def _by_rules(comparison: Comparison) -> tuple[Placement, dict[int, float]]:
    """Give the rules' choice, and each section's chance."""
    index = comparison.index
    fitting = {
        head: [number for number in numbers if comparison.has_evidence(number)]
        for head, numbers in index.chapters.items()
    }
    chapters = _chances({head: comparison.chapter_signals(head) for head in fitting if fitting[head]})
    if not chapters:
        return Placement(None), {}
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
    while section != head and comparison.is_about_another(section):
        section = index.parts[section].trail[-1]
    chances = {n: chapters[chapter] * chance for chapter in chapters for n, chance in within[chapter].items()}
    others = (number for number, chance in chances.items() if number != section and chance >= _WORTH_OFFERING)
    also = sorted(others, key=lambda number: -chances[number])[:_MOST_OFFERED]
    return Placement(section, section == head and len(index.chapters[head]) > 1, tuple(also)), chances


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
