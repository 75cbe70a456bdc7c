"""Finds two sites that give the same unusual figures, and so probably copy one source."""

from collections.abc import Iterator, Sequence
from itertools import chain

from e1brief.pipeline.doubts.checks import phrased_check
from e1brief.pipeline.doubts.quoting import quote_with
from e1brief.pipeline.evidence.origins import SharedFigures, is_post, link_of, origins_of, shared_unusual
from e1brief.pipeline.links.sites import host_of, publisher_of
from e1brief.schemas.brief import Check
from e1brief.schemas.evidence import Figure
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.stories import Story, Telling

_MOST_POSTS = 8
"""A figure that more posts give is common knowledge."""


def common_sources(stories: Sequence[Story], inputs: Inputs) -> Iterator[Check]:
    """Raises a check for such a pair, within one story or between stories that were not joined."""
    posts: dict[tuple[str, float], list[Telling]] = {}
    for story in stories:
        own = [
            telling
            for telling in story.tellings
            if telling.evidence.figures and is_post(telling, inputs.settings.cues)
        ]
        within = origins_of(story, inputs.settings).copies if len(own) > 1 else ()
        if copy := next(chain(within, _across(own, posts, inputs)), None):
            theirs = shared_unusual(copy.second.evidence.figures, copy.figures) or copy.figures
            yield phrased_check(
                "checks.common_source",
                inputs,
                kind="common_source",
                priority="P2",
                story=story.key,
                sides=(quote_with(copy.first, copy.figures[0].text), quote_with(copy.second, theirs[0].text)),
                first=host_of(link_of(copy.first) or ""),
                second=host_of(link_of(copy.second) or ""),
                figures=", ".join(figure.text for figure in copy.figures[:3]),
            )
        for telling in own:
            for figure in telling.evidence.figures:
                posts.setdefault(_rounded(figure), []).append(telling)


def _rounded(figure: Figure) -> tuple[str, float]:
    return figure.unit, float(f"{figure.high:.3g}")


def _across(
    own: list[Telling], posts: dict[tuple[str, float], list[Telling]], inputs: Inputs
) -> Iterator[SharedFigures]:
    for second in own[:_MOST_POSTS]:
        near = (
            first
            for figure in second.evidence.figures
            for first in posts.get(_rounded(figure), [])[:_MOST_POSTS]
        )
        for first in {id(first): first for first in near}.values():
            publishers = {publisher_of(link_of(one) or "", inputs.settings.rating) for one in (first, second)}
            if len(publishers) > 1 and (
                figures := shared_unusual(first.evidence.figures, second.evidence.figures)
            ):
                yield SharedFigures(first, second, figures)
