"""Chooses the key points: what the thing is, its main result, and further numbers and caveats."""

import re
from collections.abc import Callable, Sequence

from e1brief.pipeline.picking.writing.excerpts import MOST_LINES
from e1brief.pipeline.picking.writing.quotes import FEWEST_TERMS, Option, options_of
from e1brief.pipeline.text.figures import same_value
from e1brief.pipeline.text.terms import overlap
from e1brief.schemas.brief import Point
from e1brief.schemas.evidence import Figure
from e1brief.schemas.settings import Settings
from e1brief.schemas.stories import Story

_FEWEST, _MOST = 2, 5
_BUDGET = 700
"""In UTF-8 bytes, without tables, steps and formulas: eight increments must fit a brief of about 15 KB."""
_MOST_EXCERPTS = 2
_LONGEST_CHAIN = 3
_WORTH_ADDING = 1.8
_WORTH_ADDING_DETAIL = 2.9
_WORSE_THAN_NOTHING = -0.5
_NUMBER = re.compile(r"(?<![\w.-])\d+(?:[.,]\d+)*", re.ASCII)

Options = dict[tuple[int, int], Option]


def key_points(
    story: Story, settings: Settings, news: Sequence[Figure], weight: Callable[[str], float]
) -> tuple[Point, ...]:
    """What the thing is, and then the rest in reading order; empty if nothing can be quoted.

    `news` are the figures that an update must show, and `weight` says how topical a term is.
    """
    options = {option.place: option for option in options_of(story, settings, news, weight)}
    everything = sorted(options.values(), key=lambda option: (-option.score, option.place))
    ranked = [option for option in everything if not option.empty and _with_antecedents(option, options)]
    opening = max((one for one in ranked if one.presents), key=lambda one: one.presents, default=None)
    if any(one.finds and not one.retells for one in ranked):
        ranked = [one for one in ranked if not one.retells or one.is_news]
    if any(one.figures and not one.in_passing for one in ranked):
        ranked = [one for one in ranked if not one.in_passing or one.is_news]
    results = [one for one in ranked if one.finds and one is not opening and one.score > _WORSE_THAN_NOTHING]
    results.sort(
        key=lambda one: (
            not one.figures,
            one.leans and not one.figures,
            -one.score - bool(opening and one.place[0] == opening.place[0]),
        )
    )
    chosen = _with_antecedents(opening, options) if opening else []
    result = next((one for one in results if not any(_repeats(one, other) for other in chosen)), None)
    if result and not result.figures and any(one.figures for one in chosen):
        result = None
    for option in filter(None, [result, *ranked]):
        added = [one for one in _with_antecedents(option, options) if one not in chosen]
        if option not in chosen and (option is result or _adds(added, chosen)):
            chosen += added
            chosen += _caveat_after(option, options, chosen)
    if not any(one.figures for one in chosen):  # A figure in the title needs its source too.
        chosen += [one for one in everything if one.empty and one.figures and one.score > _WORTH_ADDING][:1]
    # Failing all else, a side experiment under its headings says more than the title again.
    chosen = (
        chosen or sorted(everything, key=lambda one: (one.leans, not (one.figures and one.point.under)))[:1]
    )
    groups: list[list[Option]] = []
    for option in sorted(chosen, key=lambda option: option.place):
        if option.leans and groups and _follows(option, groups[-1][-1]):
            groups[-1].append(option)
        else:
            groups.append([option])
    groups.sort(key=lambda group: opening not in group)
    # What follows the first point plainly refers to it, and can stand apart.
    apart = [one.point for one in groups.pop(0)] if groups and groups[0][0] is opening else []
    return (*apart, *(point for group in groups for point in _joined(group)))


def _with_antecedents(option: Option, options: Options) -> list[Option]:
    """The option after the sentences that it leans on. It is empty where those cannot be quoted."""
    chain = [option]
    while chain[0].leans:
        telling, position = chain[0].place
        before = options.get((telling, position - 1))
        if not before or len(chain) == _LONGEST_CHAIN or (before.empty and position > 1):
            return []
        if before.empty:  # The note's opening, for which the title stands.
            break
        chain.insert(0, before)
    return chain


def _follows(option: Option, before: Option) -> bool:
    return option.place == (before.place[0], before.place[1] + 1)


def _joined(group: list[Option]) -> list[Point]:
    """Sentences that lean on each other make one point, if they share a paragraph. Otherwise they adjoin."""
    first, last = group[0], group[-1]
    lines = (first.point.lines[0], last.point.lines[1])
    if first.paragraph != last.paragraph or lines[1] - lines[0] >= MOST_LINES:
        return [option.point for option in group]
    text = "".join(one.point.text + " " * one.point.text[-1].isascii() for one in group).rstrip()
    under = max((option.point.under for option in group), key=len)
    return [first.point.model_copy(update={"text": text, "lines": lines, "under": under})]


def _adds(added: list[Option], chosen: list[Option]) -> bool:
    option = added[-1]
    if option.point.excerpt:
        room = sum(bool(one.point.excerpt) for one in chosen) < _MOST_EXCERPTS
        return room and option.score >= _WORTH_ADDING and not any(_repeats(option, other) for other in chosen)
    if len(chosen) >= _MOST or any(_repeats(one, other) for one in added for other in chosen):
        return False
    # Another note, or a summary in another language, mostly says the same in other words.
    voices = [other for other in chosen if option.retells or not other.retells]
    if voices and not option.figures and not any(_same_voice(option, other) for other in voices):
        return False
    if option.leans and not option.figures and chosen:  # "This shows that …" is mostly a comment.
        return False
    if len(chosen) < _FEWEST:
        says_enough = bool(option.figures) or len(option.terms) >= FEWEST_TERMS
        return (says_enough and option.score > _WORSE_THAN_NOTHING) or not chosen
    size = sum(one.size for one in (*added, *chosen) if not one.point.excerpt)
    return option.score >= (_WORTH_ADDING if option.finds else _WORTH_ADDING_DETAIL) and size <= _BUDGET


def _same_voice(option: Option, other: Option) -> bool:
    if option.place[0] != other.place[0] or option.retells != other.retells:
        return False
    return option.chinese == other.chinese or option.paragraph == other.paragraph or bool(other.point.excerpt)


def _repeats(option: Option, other: Option) -> bool:
    same_telling = option.place[0] == other.place[0]
    if option.place == other.place:
        return True
    if option.point.excerpt and same_telling:
        return False
    repeated = sum(any(same_value(f, g) for g in other.figures) for f in option.figures)
    if repeated and repeated == len(option.figures):
        return (
            option.paragraph != other.paragraph
            or not same_telling
            or overlap(option.terms, other.terms) >= 0.3
        )
    if repeated >= 2 and not _same_voice(option, other):
        return True
    if option.figures and not other.figures:
        return False
    if option.presents and other.presents and not (_same_voice(option, other) or option.figures):
        return True
    if option.chinese == other.chinese:
        return overlap(option.terms, other.terms) >= (0.7 if same_telling else 0.45)
    # A translation keeps the Latin terms and the numbers.
    mine, theirs = (frozenset(filter(str.isascii, one.terms)) for one in (option, other))
    numbers = set(_NUMBER.findall(option.point.text))
    if numbers and numbers <= set(_NUMBER.findall(other.point.text)):
        return True
    return not option.figures and min(len(mine), len(theirs)) >= 2 and overlap(mine, theirs) >= 0.7


def _caveat_after(option: Option, options: Options, chosen: list[Option]) -> list[Option]:
    """The next sentence, if it limits the figure just quoted and so must be quoted with it."""
    following = options.get((option.place[0], option.place[1] + 1))
    if not (option.figures and following and following.limits) or following in chosen or following.empty:
        return []
    return [following] if following.point.lines[0] <= option.point.lines[1] + 1 else []
