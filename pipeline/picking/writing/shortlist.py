"""Writes out the worthy stories in their final order."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from e1brief.pipeline.links.key import identifying
from e1brief.pipeline.phrases import say
from e1brief.pipeline.picking.assess import Assessment, Assessor
from e1brief.pipeline.picking.choice import in_varied_order
from e1brief.pipeline.picking.corrections import in_force, means
from e1brief.pipeline.picking.writing.byline import with_byline
from e1brief.pipeline.picking.writing.increment import write_out
from e1brief.pipeline.text.display import clip
from e1brief.schemas.brief import Notice
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.stories import Candidate

_TITLE_WIDTH = 60
_RESERVES = 4
"""The shortlist holds this many more than a brief can, as near misses for an editor to swap in."""


def shortlist_of(
    assessed: Sequence[Assessment], assessor: Assessor
) -> tuple[tuple[Candidate, ...], list[Assessment]]:
    """Give the shortlist, and the worthy stories that turned out unfit, each with its reason."""
    settings = assessor.inputs.settings
    size = settings.max_increments + _RESERVES
    shortlist: list[Candidate] = []
    refused: list[Assessment] = []
    for one in in_varied_order([one for one in assessed if one.passed is None], 2 * size):
        if len(shortlist) == size:
            break
        # A fix and its issue are two stories, but one brief does not tell both.
        keys = set(identifying(one.story.keys))
        if twin := next((c for c in shortlist if keys.intersection(identifying(c.story.keys))), None):
            detail = say(settings.language, "picking.duplicate", title=twin.increment.title)
            refused.append(replace(one, passed=("minor", detail)))
        elif candidate := write_out(one, assessor, best=all(c.increment.pinned for c in shortlist)):
            shortlist.append(with_byline(candidate, assessor.inputs))
        else:
            refused.append(replace(one, passed=("minor", say(settings.language, "picking.unquotable"))))
    return tuple(shortlist), refused


def missed_pins(
    chosen: Sequence[Candidate], waiting: Sequence[Assessment], inputs: Inputs
) -> Iterator[Notice]:
    """Give a notice for each pin that found no room, and each of this very day that found no story."""
    settings = inputs.settings
    for one in (one for one in waiting if one.pinned):
        title = clip(one.story.title, _TITLE_WIDTH)
        text = say(settings.language, "picking.pin_no_room", title=title, most=settings.max_increments)
        yield Notice(code="pin_no_room", text=text)
    found = [one.story for one in chosen] + [one.story for one in waiting]
    for pin in in_force(inputs):
        if pin.action == "pin" and pin.date and not any(means(pin, story) for story in found):
            yield Notice(
                code="pin_missed", text=say(settings.language, "picking.pin_missed", target=pin.target)
            )


def displaced_by_pins(
    shortlist: Sequence[Candidate], assessments: Mapping[str, Assessment], most: int
) -> dict[str, Candidate]:
    """For each pinned story that would not have had a place, the one that it has pushed out."""
    pins = [assessments[one.story.key] for one in shortlist[:most] if one.increment.pinned]
    pins.sort(key=lambda one: (one.novelty.verdict not in ("known", "reported"), one.score))
    waiting = [one for one in shortlist[most:] if not one.increment.pinned]
    return {
        pin.story.key: other
        for pin, other in zip(pins, waiting, strict=False)
        if pin.novelty.verdict in ("known", "reported") or pin.score < assessments[other.story.key].score
    }
