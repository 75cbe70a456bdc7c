"""A day as the editor has left it: its brief with every change, and whether those are still pending."""

import datetime as dt
from collections.abc import Sequence
from functools import cached_property

from e1brief.ops.browse.previews import Previews
from e1brief.pipeline.decide import Draft, draft_day, finish_day
from e1brief.pipeline.stories.queries import answers_to
from e1brief.schemas.brief import Brief, Increment, PassedOver
from e1brief.schemas.edits import Edit
from e1brief.schemas.inputs import Correction, Inputs
from e1brief.workers.days.folder import FolderStore
from e1brief.workers.days.replay import Replayed
from e1brief.workers.ledger.frozen import UNREAD
from e1brief.workers.workspace.edits import EditsFile


class EditedDay:
    """It reads the workspace once. Make a new one, on a new store, to see a change."""

    def __init__(self, store: FolderStore, previews: Previews, topic: str, day: dt.date) -> None:
        self.store, self.topic, self.day = store, topic, day
        self._previews = previews
        self.stored = store.archive.find(topic, day)

    @cached_property
    def issued(self) -> Brief:
        """The stored brief, or else the preview or tonight's draft, which follow a change by themselves."""
        if self.stored:
            return self.store.archive.load(self.stored)
        return self._previews.brief(self.store, self.topic, self.day)

    @cached_property
    def brief(self) -> Brief:
        """The brief as it reads with every change."""
        return self._previews.brief(self.store, self.topic, self.day) if self.is_pending else self.issued

    @cached_property
    def draft(self) -> Draft:
        return draft_day(*self._previews.basis(self.store, self.topic, self.day))

    @cached_property
    def replayed(self) -> Replayed:
        brief, after = finish_day(self.draft, self.draft.inputs.answers)
        return Replayed(brief, self.draft.inputs, self.draft.state, after)

    @cached_property
    def file(self) -> EditsFile:
        return self.store.side_files.edits_of(self.topic, self.day)

    @cached_property
    def corrections(self) -> list[Correction]:
        return self._relevant(self.store.side_files.corrections)

    @cached_property
    def in_force(self) -> tuple[Sequence[Correction], Sequence[Edit]]:
        """The corrections and edits that the issued brief was decided with."""
        if not self.stored:
            return self.corrections, self.file.edits
        if self._frozen:
            return self._relevant(self._frozen.corrections), self._frozen.edits
        # Its inputs are gone, so only the brief itself can tell.
        followed = not self.file.edits or self.replayed.brief.increments == self.issued.increments
        return list(filter(self._is_obeyed, self.corrections)), self.file.edits if followed else ()

    @cached_property
    def is_pending(self) -> bool:
        """Whether only a reissue would put the changes in force."""
        corrections, edits = self.in_force
        return not self.file.problem and (set(corrections), edits) != (set(self.corrections), self.file.edits)

    def story(self, name: str) -> Increment | PassedOver | None:
        return _named(name, self.brief.stories)

    @cached_property
    def _frozen(self) -> Inputs | None:
        return self.store.archive.inputs(self.topic, self.day, lambda *_: UNREAD)

    def _relevant(self, corrections: Sequence[Correction]) -> list[Correction]:
        """Keep those that were made for this day, and those of other days that change it."""
        brief = self.issued
        dropped = [story for story in brief.passed_over if story.reason == "dropped"]

        def changes_it(one: Correction) -> bool:
            if one.date and (one.date > self.day or one.action == "pin"):
                return False
            if one.action == "resolve":
                return not self._is_obeyed(one)
            among: Sequence[Increment | PassedOver] = (
                (*brief.increments, *dropped) if one.date else brief.stories
            )
            return _named(one.target, among) is not None

        own = (one for one in corrections if one.topic in (None, self.topic))
        return [one for one in own if one.date == self.day or changes_it(one)]

    def _is_obeyed(self, correction: Correction) -> bool:
        if correction.action == "resolve":
            return all(check.id != correction.target for check in self.issued.to_verify)
        return bool(_named(correction.target, self.issued.increments)) == (correction.action == "pin")


def _named(name: str, stories: Sequence[Increment | PassedOver]) -> Increment | PassedOver | None:
    keyed = next((one for one in stories if one.key == name), None)
    return keyed or next((one for one in stories if answers_to(name, one.title, (one.key, *one.keys))), None)
