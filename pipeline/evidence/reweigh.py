"""Weighs a new version of a note at the cost of the items that changed."""

from collections.abc import Sequence

from e1brief.pipeline.evidence.weigh import weigh_note
from e1brief.schemas.evidence import Evidence
from e1brief.schemas.notes import Reading
from e1brief.schemas.settings import Settings


def reweigh_note(
    reading: Reading, settings: Settings, earlier: Reading, its_evidence: Sequence[Evidence]
) -> tuple[Evidence, ...]:
    """Give what `weigh_note` gives.

    Beside an item itself, only the remarks around it count, and whether it is the note's only one.
    """
    remarks, earlier_remarks = ([passage.text for passage in one.asides] for one in (reading, earlier))
    if remarks != earlier_remarks or len(earlier.items) == 1 or len(reading.items) == 1:
        return weigh_note(reading, settings)
    known = dict(zip(earlier.items, its_evidence, strict=True))
    # The first two are weighed anyway, so that a single new item does not pass for the only one.
    changed = (*reading.items[:2], *(item for item in reading.items[2:] if item not in known))
    known.update(
        zip(changed, weigh_note(reading.model_copy(update={"items": changed}), settings), strict=True)
    )
    return tuple(known[item] for item in reading.items)
