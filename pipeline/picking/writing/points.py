"""Chooses the key points: the few whole sentences that carry a story's finding, numbers and caveats."""

from collections.abc import Callable, Sequence

from e1brief.pipeline.picking.writing.quotes import Option, options_of
from e1brief.pipeline.text.figures import same_value
from e1brief.pipeline.text.terms import overlap
from e1brief.schemas.brief import Point
from e1brief.schemas.evidence import Figure
from e1brief.schemas.settings import Settings
from e1brief.schemas.stories import Story

_FEWEST, _MOST = 2, 5
_BUDGET = 620
"""In UTF-8 bytes: eight increments must fit a brief of about 15 KB."""
_WORTH_ADDING = 1.8
_WORSE_THAN_NOTHING = -2.5


def key_points(
    story: Story, settings: Settings, news: Sequence[Figure], weight: Callable[[str], float]
) -> tuple[Point, ...]:
    """In reading order; empty if nothing can be quoted.

    `news` are the figures that an update must show, and `weight` says how topical a term is.
    """
    options = options_of(story, settings, news, weight)
    ranked = sorted(options, key=lambda option: (-option.score, option.place))
    # First the best figures, then what the thing is, then whatever still fits.
    measured = next((option for option in ranked if option.figures and option.score > 0), None)
    opening = next((option for option in ranked if option.presents), None)
    chosen: list[Option] = []
    for option in filter(None, [measured, opening, *ranked]):
        if len(chosen) < _MOST and _adds(option, chosen):
            chosen.append(option)
            if len(chosen) < _MOST and (caveat := _caveat_after(option, options, chosen)):
                chosen.append(caveat)
    chosen.sort(key=lambda option: (option is not opening, option.place))
    return tuple(option.point for option in chosen)


def _adds(option: Option, chosen: list[Option]) -> bool:
    if any(_repeats(option, other) for other in chosen):
        return False
    if len(chosen) < _FEWEST or (option.presents and not any(other.presents for other in chosen)):
        return option.score > _WORSE_THAN_NOTHING or not chosen
    return option.score >= _WORTH_ADDING and sum(one.size for one in (option, *chosen)) <= _BUDGET


def _repeats(option: Option, other: Option) -> bool:
    same_telling = option.place[0] == other.place[0]
    if option.place == other.place:
        return True
    repeated = sum(any(same_value(f, g) for g in other.figures) for f in option.figures)
    if repeated and repeated == len(option.figures):
        return not same_telling or overlap(option.terms, other.terms) >= 0.3
    if repeated >= 2 and not same_telling:
        return True
    if option.presents and other.presents and not (same_telling or option.figures):
        return True
    if option.chinese == other.chinese:
        return overlap(option.terms, other.terms) >= (0.7 if same_telling else 0.45)
    # A translation keeps the Latin terms.
    mine, theirs = (frozenset(filter(str.isascii, one.terms)) for one in (option, other))
    return not option.figures and min(len(mine), len(theirs)) >= 2 and overlap(mine, theirs) >= 0.7


def _caveat_after(option: Option, options: list[Option], chosen: list[Option]) -> Option | None:
    """The next sentence, if it limits the figure just quoted and so must be quoted with it."""
    telling, position = option.place
    following = next((other for other in options if other.place == (telling, position + 1)), None)
    if not (option.figures and following and following.limits) or following in chosen:
        return None
    return following if following.point.lines[0] <= option.point.lines[1] + 1 else None
