"""Writes out the worthy stories in their final order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from e1brief.pipeline.links.key import identifying
from e1brief.pipeline.phrases import say
from e1brief.pipeline.picking.assess import Assessment, Assessor
from e1brief.pipeline.picking.choice import in_varied_order
from e1brief.pipeline.picking.corrections import in_force, means
from e1brief.pipeline.picking.writing.byline import with_byline
from e1brief.pipeline.picking.writing.increment import write_out
from e1brief.schemas.brief import Notice
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.stories import Candidate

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


def missed_pins(chosen: Sequence[Candidate], inputs: Inputs) -> Iterator[Notice]:
    """Give a notice for each pin of this very day that put nothing in the brief."""
    for pin in in_force(inputs):
        if pin.action == "pin" and pin.date and not any(means(pin, one.story) for one in chosen):
            text = say(inputs.settings.language, "picking.pin_missed", target=pin.target)
            yield Notice(code="pin_missed", text=text)
