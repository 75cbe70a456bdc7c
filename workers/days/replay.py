"""Decides past days from the folder, with the workers' own code. It needs no broker and writes nothing."""

import datetime as dt
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from e1brief.pipeline.decide import Draft, draft_day, finish_day
from e1brief.pipeline.windows import DAY
from e1brief.schemas.answers import Answers
from e1brief.schemas.brief import Brief
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.stories import State
from e1brief.workers.days.folder import FolderStore
from e1brief.workers.days.inputs import day_inputs
from e1brief.workers.days.state import state_after_deciding, states_before
from e1brief.workers.workspace.settings import Workspace

Ask = Callable[[Draft], Answers]


class Replayed(NamedTuple):
    """One decided day: `decide(state_before, inputs) == (brief, state_after)`."""

    brief: Brief
    inputs: Inputs
    state_before: State
    state_after: State


def replay(
    workspace: Workspace,
    topics: Sequence[str],
    first: dt.date,
    last: dt.date,
    *,
    ask: Ask | None = None,
    afresh: bool = False,
) -> Iterator[Replayed]:
    """Yield each day's briefs in turn. The topics take each day together, so that a note is read once.

    `ask` is consulted on days that have no recorded answers. With `afresh`, a published day takes its notes
    and settings from the workspace as it is now, as a reissue does.
    """
    store = FolderStore(workspace)
    states: dict[str, State] = {}
    # The state frozen with a day is the right one only until this replay chooses otherwise.
    as_published = set() if afresh else set(topics)
    for day in (first + DAY * count for count in range((last - first).days + 1)):
        states |= {topic: own for topic in as_published if (own := store.archive.state(topic, day, "before"))}
        states |= states_before(store, [topic for topic in topics if topic not in states], day)
        for topic in topics:
            frozen = store.archive.frozen(topic, day)
            replayed = replay_day(store, topic, day, states[topic], ask=ask, afresh=afresh)
            if frozen is None or _picks(frozen.brief) != _picks(replayed.brief):
                as_published.discard(topic)
            states[topic] = state_after_deciding(store, topic, day, replayed.state_after)
            yield replayed
        store.end_day()


def replay_day(
    store: FolderStore,
    topic: str,
    day: dt.date,
    state: State,
    *,
    ask: Ask | None = None,
    afresh: bool = False,
) -> Replayed:
    """Decide one day from the given state. Today's corrections hold even on a frozen day."""
    frozen = store.archive.frozen(topic, day)
    inputs, recorded = inputs_to_replay(store, topic, day, afresh=afresh)
    draft = draft_day(state, inputs)
    if ask and not recorded:
        inputs = inputs.model_copy(update={"answers": ask(draft)})
    brief, after = finish_day(draft, inputs.answers)
    if frozen:
        brief = brief.model_copy(update={"revision": frozen.brief.revision})
    return Replayed(brief, inputs, state, after)


def inputs_to_replay(store: FolderStore, topic: str, day: dt.date, *, afresh: bool) -> tuple[Inputs, bool]:
    """Give the day's inputs, and whether the ledger has a record of them."""
    frozen, recorded = store.archive.frozen(topic, day), store.archive.inputs(topic, day, store.read)
    if recorded and not afresh:
        notes = tuple(store.weighed(note, recorded.settings) for note in recorded.notes)
        inputs = recorded.model_copy(update={"notes": notes, "corrections": store.side_files.corrections})
    else:
        inputs = day_inputs(store, topic, day)
        if frozen:
            inputs = inputs.model_copy(update={"sources": frozen.brief.sources})
        if recorded:
            paths = {note.path for note in inputs.notes}
            late = [note for note in recorded.notes if note.late and note.path not in paths]
            inputs = inputs.model_copy(update={"notes": (*late, *inputs.notes), "answers": recorded.answers})
    return inputs, recorded is not None


def _picks(brief: Brief) -> tuple[list[str], list[str]]:
    return [increment.key for increment in brief.increments], [check.id for check in brief.to_verify]
