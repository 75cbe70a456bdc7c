"""A day as the editor has left it: its brief with every change, and which of those are still pending."""

import datetime as dt
from collections.abc import Sequence
from functools import cached_property

from e1brief.ops.browse.previews import Previews, past_ranges
from e1brief.ops.web.guards import PageError
from e1brief.ops.web.view import View
from e1brief.pipeline.decide import Draft, draft_day, finish_day
from e1brief.pipeline.stories.queries import answers_to
from e1brief.schemas.brief import Brief, Increment, PassedOver
from e1brief.schemas.edits import Edit
from e1brief.schemas.errors import E1briefError
from e1brief.schemas.inputs import Correction, Inputs
from e1brief.workers.days.replay import Replayed
from e1brief.workers.ledger.blobs import digest_of
from e1brief.workers.ledger.frozen import UNREAD
from e1brief.workers.roles.filing.status import FilingStatus, filing_status
from e1brief.workers.roles.filing.writer import writer_for
from e1brief.workers.workspace.edits import EditsFile, edits_path


class Review:
    """It reads the workspace once. Make a new view and a new review to see a change."""

    def __init__(self, view: View, topic: str, day: dt.date) -> None:
        view.require_topic(topic)
        self.store, self.topic, self.day = view.store, topic, day
        self._previews: Previews = view.shared.previews
        self.stored = self.store.archive.find(topic, day)
        self.is_open = day == view.today and not self.stored
        if not (self.stored or self.is_open or any(day in days for days in past_ranges(self.store))):
            raise PageError(404, "no_brief", topic=topic, date=day)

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

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(one.key for one in self.brief.increments)

    @cached_property
    def draft(self) -> Draft:
        return draft_day(*self._previews.basis(self.store, self.topic, self.day))

    @cached_property
    def replayed(self) -> Replayed:
        brief, after = finish_day(self.draft, self.draft.inputs.answers)
        return Replayed(brief, self.draft.inputs, self.draft.state, after)

    def redrafted(self, **inputs: object) -> Draft:
        """Give the draft that these other inputs would make."""
        return draft_day(self.draft.state, self.draft.inputs.model_copy(update=inputs))

    @cached_property
    def file(self) -> EditsFile:
        return self.store.side_files.edits.get(edits_path(self.topic, self.day), EditsFile())

    @cached_property
    def corrections(self) -> list[Correction]:
        return self._bearing(self.store.side_files.corrections)

    @cached_property
    def in_force(self) -> tuple[Sequence[Correction], Sequence[Edit]]:
        """The corrections and edits that the issued brief was decided with."""
        if not self.stored:
            return self.corrections, self.file.edits
        if self._frozen:
            return self._bearing(self._frozen.corrections), self._frozen.edits
        # Its inputs are gone, so only the brief itself can tell.
        followed = not self.file.edits or self.replayed.brief.increments == self.issued.increments
        return list(filter(self._is_obeyed, self.corrections)), self.file.edits if followed else ()

    @property
    def is_pending(self) -> bool:
        """Whether only a reissue would put the changes in force."""
        corrections, edits = self.in_force
        return not self.file.problem and (set(corrections), edits) != (set(self.corrections), self.file.edits)

    @property
    def version(self) -> str:
        return fingerprint(self.corrections, self.file.edits)

    @property
    def is_full(self) -> bool:
        return len(self.keys) >= self.brief.bounds[1]

    @property
    def last_unpinned(self) -> Increment | None:
        """The increment that gives way to a pin in a full brief."""
        return next((one for one in reversed(self.brief.increments) if not one.pinned), None)

    @cached_property
    def filed(self) -> FilingStatus | None:
        """It is None while the ledger or the document cannot be read."""
        try:
            with writer_for(self.store.workspace, self.topic, dry_run=True) as writer:
                return filing_status(writer, self.day, self.brief)
        except E1briefError:
            return None

    def story(self, name: str) -> Increment | PassedOver | None:
        return _named(name, self.brief.stories)

    @cached_property
    def _frozen(self) -> Inputs | None:
        return self.store.archive.inputs(self.topic, self.day, lambda *_: UNREAD)

    def _bearing(self, corrections: Sequence[Correction]) -> list[Correction]:
        """Keep those that were made for this day, and those of other days that change it."""
        brief = self.issued
        dropped = [story for story in brief.passed_over if story.reason == "dropped"]

        def bears(one: Correction) -> bool:
            if one.date and (one.date > self.day or one.action == "pin"):
                return False
            if one.action == "resolve":
                return not self._is_obeyed(one)
            among: Sequence[Increment | PassedOver] = (
                (*brief.increments, *dropped) if one.date else brief.stories
            )
            return _named(one.target, among) is not None

        own = (one for one in corrections if one.topic in (None, self.topic))
        return [one for one in own if one.date == self.day or bears(one)]

    def _is_obeyed(self, correction: Correction) -> bool:
        if correction.action == "resolve":
            return all(check.id != correction.target for check in self.issued.to_verify)
        return bool(_named(correction.target, self.issued.increments)) == (correction.action == "pin")


def fingerprint(*shown: object) -> str:
    """A form carries this, to tell whether what it showed has changed since."""
    return digest_of(repr(shown).encode())[:16]


def _named(name: str, stories: Sequence[Increment | PassedOver]) -> Increment | PassedOver | None:
    keyed = next((one for one in stories if one.key == name), None)
    return keyed or next((one for one in stories if answers_to(name, one.title, (one.key, *one.keys))), None)
