"""A day under review: what its pages and forms need to know beyond its brief."""

import datetime as dt
from functools import cached_property
from typing import Literal, NamedTuple

from e1brief.ops.browse.edited_day import EditedDay
from e1brief.ops.browse.fingerprint import fingerprint
from e1brief.ops.browse.previews import past_ranges
from e1brief.ops.web.guards import PageError
from e1brief.ops.web.view import View
from e1brief.pipeline.decide import Draft, draft_day
from e1brief.pipeline.filing.own_entries import own_entries
from e1brief.schemas.brief import Increment
from e1brief.schemas.errors import E1briefError
from e1brief.workers.roles.filing.apply import Applied, apply_day
from e1brief.workers.roles.filing.writer import writer_for


class FilingPlan(NamedTuple):
    applied: Applied | None
    problem: str | None
    """Why the day cannot be filed."""
    version: str
    """The form carries this, so that exactly what was shown is filed."""


class Review(EditedDay):
    def __init__(self, view: View, topic: str, day: dt.date) -> None:
        view.require_topic(topic)
        super().__init__(view.store, view.shared.previews, topic, day)
        self.is_open = day == view.today and not self.stored
        self.is_published = bool(self.stored and self.stored.revision)
        if not (self.stored or self.is_open or any(day in days for days in past_ranges(self.store))):
            raise PageError(404, "no_brief", topic=topic, date=day)

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tuple(one.key for one in self.brief.increments)

    @cached_property
    def version(self) -> str:
        """A form carries this, to tell whether the day has been changed since it was shown."""
        return fingerprint(self.corrections, self.file.edits)

    @property
    def needs_issue(self) -> bool:
        """Whether the day must be published or reissued before it is filed."""
        return self.is_pending or not self.is_published

    @property
    def is_full(self) -> bool:
        return len(self.keys) >= self.brief.bounds[1]

    @property
    def last_unpinned(self) -> Increment | None:
        """The increment that gives way to a pin in a full brief."""
        return next((one for one in reversed(self.brief.increments) if not one.pinned), None)

    @cached_property
    def plan(self) -> FilingPlan:
        """What filing the brief would do. Nothing is written."""
        shown = self.version, self.brief.increments
        try:
            with writer_for(self.store.workspace, self.topic, dry_run=True) as writer:
                applied = apply_day(writer, self.day, write=False, brief=self.brief)
        except E1briefError as error:
            return FilingPlan(None, str(error), fingerprint(shown))
        return FilingPlan(applied, None, fingerprint(shown, applied.changes))

    @cached_property
    def filed(self) -> Literal["unfiled", "filed", "out_of_line"] | None:
        """A day with entries is out of line if filing it again would change them.

        It is None while the ledger or the document cannot be read.
        """
        try:
            with writer_for(self.store.workspace, self.topic, dry_run=True) as writer:
                if not own_entries(writer.files(), self.day, self.store.settings.cues):
                    return "unfiled"
        except E1briefError:
            return None
        return "filed" if self.plan.applied and not self.plan.applied.changes else "out_of_line"

    def redrafted(self, **inputs: object) -> Draft:
        """Give the draft that these other inputs would make."""
        return draft_day(self.draft.state, self.draft.inputs.model_copy(update=inputs))
