"""Gives a day's dossier, takes an edit, and takes one back."""

import datetime as dt

from e1brief.pipeline.decide import Draft, draft_day, refusals_of
from e1brief.pipeline.editing.dossier import dossier_of
from e1brief.schemas.edits import Dossier, Edit, Refusal
from e1brief.workers.days.folder import FolderStore
from e1brief.workers.days.replay import inputs_to_replay
from e1brief.workers.days.state import states_before
from e1brief.workers.workspace.edits import Edits, add_edit, edits_path
from e1brief.workers.workspace.settings import Workspace


def day_dossier(workspace: Workspace, topic: str, day: dt.date) -> Dossier:
    draft = _draft(workspace, topic, day)
    return dossier_of(draft.pool, draft.state, draft.document)


def submit_edit(workspace: Workspace, topic: str, day: dt.date, edit: Edit) -> list[Refusal]:
    """Add the edit to the day's file, and give the parts of it that a brief would now leave out."""
    add_edit(workspace.root, edits_path(topic, day), edit)
    draft = _draft(workspace, topic, day)
    numbers = [number for number, one in enumerate(draft.inputs.edits, 1) if one == edit]
    return [one for one in refusals_of(draft) if one.edit in numbers[-1:]]


def without_edit(edits: Edits, number: int) -> Edits:
    """Take out the edit with this number, from 1, and what later selections only repeat of it."""
    undone = edits[number - 1]
    if undone.was is None or undone.select is None:
        return edits[: number - 1] + edits[number:]
    before, after = undone.was, undone.select

    def reverted(keys: tuple[str, ...] | None) -> tuple[str, ...] | None:
        if keys is None:
            return None
        if len(before) == len(after):
            former = dict(zip(after, before, strict=True))
            return tuple(dict.fromkeys(former.get(key, key) for key in keys))
        kept = [key for key in keys if key in before or key not in after]
        for place, key in enumerate(before):
            if key not in after and key not in kept:
                kept.insert(place, key)
        return tuple(kept)

    later = (
        one.model_copy(update={"was": reverted(one.was), "select": reverted(one.select)}) if one.was else one
        for one in edits[number:]
    )
    return (*edits[: number - 1], *later)


def _draft(workspace: Workspace, topic: str, day: dt.date) -> Draft:
    """The day as its reissue would see it."""
    store = FolderStore(workspace)
    state = states_before(store, [topic], day)[topic]
    return draft_day(state, inputs_to_replay(store, topic, day, afresh=True)[0])
