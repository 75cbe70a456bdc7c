"""Reports on all that is no increment: notes, stories passed over, cards and the work queue."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from e1brief.pipeline.links.key import Key
from e1brief.pipeline.picking.assess import Assessment
from e1brief.pipeline.picking.writing.increment import sources_of
from e1brief.pipeline.text.names import introduced_name, name_key
from e1brief.schemas.brief import Baseline, CardReport, NoteReport, PassedOver, Reason, Verdict
from e1brief.schemas.document import Document
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.stories import Candidate, State

_LATEST_CARDS = 10

Fates = Sequence[tuple[Assessment, Reason, str]]
"""Each story that was passed over, with the reason and its detail."""


def passed_over(fates: Fates, titles: Mapping[str, str]) -> tuple[PassedOver, ...]:
    return tuple(
        PassedOver(
            title=titles.get(one.story.key, one.story.title),
            url=one.story.url,
            reason=reason,
            key=one.story.key,
            keys=one.story.keys[1:],
            detail=detail,
            discarded=one.discarded if reason == "minor" else None,
            learnt=one.learnt if one.learnt != detail else None,
            known_at=one.novelty.where,
            sources=sources_of(one.story)[:3],
            scores=one.scores,
        )
        for one, reason, detail in fates
    )


def note_reports(inputs: Inputs, chosen: Sequence[Candidate], fates: Fates) -> tuple[NoteReport, ...]:
    supports: dict[str, list[int]] = defaultdict(list)
    for number, candidate in enumerate(chosen, 1):
        for path in {telling.path for telling in candidate.story.tellings}:
            supports[path].append(number)
    ends: dict[str, Counter[Reason]] = defaultdict(Counter)
    for one, reason, _ in fates:
        for path in {telling.path for telling in one.story.tellings}:
            ends[path][reason] += 1
    return tuple(
        NoteReport(
            path=note.path,
            status=note.reading.status,
            items=len(note.reading.items),
            error=note.reading.error,
            unread=note.reading.unread or None,
            time=note.time,
            time_source=note.time_source,
            size=note.size,
            late=note.late,
            increments=tuple(supports[note.path]),
            passed_over=dict(sorted(ends[note.path].items())),
        )
        for note in sorted(inputs.notes, key=lambda note: note.path)
    )


def baseline_report(
    inputs: Inputs, document: Document, state: State, chosen: Sequence[Candidate], fates: Fates
) -> Baseline:
    fate: dict[str, Verdict | Reason] = {key: reason for one, reason, _ in fates for key in one.story.keys}
    fate |= {key: one.increment.verdict for one in chosen for key in one.story.keys}
    near = [one.story for one in chosen] + [
        one.story for one, reason, _ in fates if reason in ("overflow", "minor")
    ]
    keys = {key for story in near for key in story.keys}
    names = {introduced_name(story.title) for story in near} - {None}
    cutoff: dt.datetime | None = document.cutoff
    return Baseline(
        document=inputs.document.path,
        origin=inputs.document.origin,
        revision=inputs.document.revision,
        version=document.version,
        cutoff=cutoff.replace(tzinfo=inputs.settings.zone) if cutoff and not cutoff.tzinfo else cutoff,
        told=len(state.told),
        last_told=max((told.last_told for told in state.told), default=None),
        days_of_notes=len(state.statistics),
        cards=_cards(inputs, fate),
        queue_entries=None if inputs.queue is None else len(inputs.queue),
        queue_hits=tuple(
            entry.text
            for entry in inputs.queue or ()
            if not keys.isdisjoint(entry.keys) or introduced_name(entry.text) in names
        ),
    )


def _cards(inputs: Inputs, fate: Mapping[str, Verdict | Reason]) -> tuple[CardReport, ...] | None:
    """The user's cards of papers in today's notes, and the latest ones of this topic."""
    if inputs.cards is None:
        return None
    theirs = sorted(
        (card for card in inputs.cards if not card.ours), key=lambda card: (-card.number, card.path)
    )
    of_topic = [card for card in theirs if card.topic and name_key(card.topic) == name_key(inputs.topic)]
    return tuple(
        CardReport(
            path=card.path,
            number=card.number,
            arxiv=card.arxiv,
            title=card.title,
            topic=card.topic,
            fate=fate.get(Key.of_arxiv(card.arxiv)),
        )
        for card in theirs
        if Key.of_arxiv(card.arxiv) in fate or card in of_topic[:_LATEST_CARDS]
    )
