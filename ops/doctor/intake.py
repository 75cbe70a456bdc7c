"""Checks of what comes in: keywords that the notes show to be missing, and sources that give nothing."""

import datetime as dt
from collections.abc import Iterator
from contextlib import suppress

from e1brief.ops.doctor.diagnosis import Diagnosis
from e1brief.pipeline.document.read import read_document
from e1brief.pipeline.picking.suggested_keywords import suggested_keywords
from e1brief.pipeline.text.dates import date_in_name
from e1brief.pipeline.text.display import clip
from e1brief.pipeline.windows import DAY, day_of
from e1brief.schemas.brief import Brief
from e1brief.schemas.errors import E1briefError
from e1brief.workers.clock import now
from e1brief.workers.days.notes import brief_mark
from e1brief.workers.days.replay import replay
from e1brief.workers.ledger.connection import find_ledger
from e1brief.workers.ledger.sources import fruitless_since, source_states
from e1brief.workers.outside.sources.source import configured_sources
from e1brief.workers.workspace.documents import read_snapshot
from e1brief.workers.workspace.inbox import list_notes
from e1brief.workers.workspace.settings import Workspace

DAYS_OF_NOTES = 7
LONGEST_SILENCE = dt.timedelta(weeks=3)


def check_keywords(workspace: Workspace) -> Iterator[Diagnosis]:
    """Decide the last week that has notes again, with today's settings."""
    settings = workspace.settings
    notes = [note for note in list_notes(workspace.root) if not brief_mark(note.path, None, settings)]
    days = (date_in_name(note.path) or day_of(note.modified, settings) for note in notes)
    today = day_of(now(), settings)
    last = max((day for day in days if day <= today), default=None)
    if last is None:
        return
    briefs: dict[str, list[Brief]] = {topic: [] for topic in settings.topics}
    with suppress(E1briefError):  # Other checks report a broken document or ledger.
        for day in replay(workspace, workspace.topics(), last - DAY * (DAYS_OF_NOTES - 1), last, afresh=True):
            briefs[day.brief.topic].append(day.brief)
        for name, topic in settings.topics.items():
            document = read_document(read_snapshot(workspace, name), settings.cues)
            suggestions = suggested_keywords(briefs[name], topic, document)
            for keyword, stories, missed in suggestions:
                yield Diagnosis(
                    "keywords",
                    "warning",
                    f'"{keyword}" is in your document and in the titles of {stories} stories, but '
                    f'{len(missed)} fell outside the topic, such as "{clip(missed[0], 80)}"',
                    f'If that belongs, add "{keyword}" to `keywords` under [topics.{name}].',
                )
            if not suggestions:
                yield Diagnosis("keywords", "ok", f"{name}: the week up to {last} shows none to be missing")


def check_sources(workspace: Workspace) -> Iterator[Diagnosis]:
    """Time in which a source was not polled at all does not count against it."""
    with suppress(E1briefError):  # `check_ledger` reports it.
        if (ledger := find_ledger(workspace.root)) is None:
            return
        with ledger, ledger.reading() as db:
            states, since = source_states(db), fruitless_since(db)
        for source in configured_sources(workspace.settings):
            if (
                source.id in since
                and (state := states[source.id]).last_attempt - since[source.id] >= LONGEST_SILENCE
            ):
                name = " ".join(filter(None, (source.name, source.settings.name or source.settings.query)))
                failing = f", and its last poll failed: {state.error}" if state.error else ""
                yield Diagnosis(
                    "source",
                    "warning",
                    f"{name} has given nothing for {(state.last_attempt - since[source.id]).days // 7} weeks{failing}",
                    "See whether it has moved, widen what it asks for, or remove its [[sources]] table.",
                )
