"""Collects what the tellings of a story establish, taken together."""

from collections.abc import Iterable
from typing import get_args

from e1brief.pipeline.evidence.own_text import body_of
from e1brief.pipeline.stories.headlines import opening_of, turns_in
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.figures import figures_in
from e1brief.pipeline.text.numbers import numbers_in
from e1brief.pipeline.text.terms import fold
from e1brief.schemas.evidence import Depth
from e1brief.schemas.stories import Facts, Telling

DEPTHS: tuple[Depth, ...] = get_args(Depth)


def facts_of(tellings: Iterable[Telling], cues: Cues) -> Facts:
    return combined(
        Facts(
            figures=telling.evidence.figures,
            numbers=tuple(numbers_in(body_of(telling.item))),
            depth=telling.evidence.depth,
            accepted=bool(telling.evidence.venue),
            withdrawn=telling.evidence.withdrawn,
            refuted=telling.evidence.refuted,
            turns=tuple(sorted(turns_in(f"{telling.item.title}\n{opening_of(body_of(telling.item))}", cues))),
        )
        for telling in tellings
    )


def facts_on_record(text: str, cues: Cues) -> Facts:
    """The facts that an entry of the document or of an earlier brief already states."""
    folded = fold(text)
    return Facts(
        figures=figures_in(text, cues),
        numbers=tuple(numbers_in(text)),
        depth="full" if cue("marked_read", cues).search(folded) else "snippet",
        accepted=bool(cue("marked_accepted", cues).search(folded)),
        withdrawn=bool(cue("marked_withdrawn", cues).search(folded)),
        refuted=bool(cue("marked_refuted", cues).search(folded)),
        turns=tuple(sorted(turns_in(text, cues))),
    )


def combined(several: Iterable[Facts]) -> Facts:
    facts = list(several)
    return Facts(
        figures=tuple(dict.fromkeys(figure for one in facts for figure in one.figures)),
        numbers=tuple(dict.fromkeys(number for one in facts for number in one.numbers)),
        depth=max((one.depth for one in facts), key=DEPTHS.index, default="snippet"),
        accepted=any(one.accepted for one in facts),
        withdrawn=any(one.withdrawn for one in facts),
        refuted=any(one.refuted for one in facts),
        turns=tuple(sorted({turn for one in facts for turn in one.turns})),
    )
