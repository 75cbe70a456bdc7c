"""Keeps open P0 and P1 entries from one brief to the next."""

from collections.abc import Iterable, Sequence

from e1brief.schemas.brief import Check
from e1brief.schemas.inputs import Correction, Inputs


def carry_checks(
    earlier: Sequence[Check], fresh: Sequence[Check], inputs: Inputs
) -> tuple[tuple[Check, ...], tuple[Check, ...]]:
    """Tonight's list, most urgent first, and the entries that stay open after it.

    `earlier` is what the last brief left open. An entry that is found again keeps the date on which it was
    first raised.
    """
    rating = inputs.settings.rating
    first_raised = {
        check.id: check.raised
        for check in earlier
        if check.raised and 0 <= (inputs.date - check.raised).days <= rating.check_days
    }
    entries: dict[str, Check] = {}
    for check in (*fresh, *(check for check in earlier if check.id in first_raised)):
        raised = first_raised.get(check.id, inputs.date)
        entries.setdefault(check.id, check.model_copy(update={"raised": raised}))
    so_far = (one for one in inputs.corrections if one.date is None or one.date <= inputs.date)
    for resolved in resolved_ids(so_far, inputs.topic):
        entries.pop(resolved, None)
    ordered = sorted(entries.values(), key=lambda check: (check.priority, check.raised != inputs.date))
    urgent = tuple(check for check in ordered if check.priority != "P2")
    room = max(0, rating.max_checks - sum(check.raised == inputs.date for check in urgent))
    # The cap is for what the rules find. A doubt that somebody raised is never hidden.
    kept = (one for place, one in enumerate(ordered) if place < len(urgent) + room or one.by != "e1brief")
    return tuple(kept), urgent


def resolved_ids(corrections: Iterable[Correction], topic: str) -> set[str]:
    """The ids of the topic's things to verify that these corrections resolve."""
    return {
        correction.target.strip().lower()
        for correction in corrections
        if correction.action == "resolve" and correction.topic in (None, topic)
    }
