"""Checks of what comes in: keywords that the notes show to be missing, and sources that give nothing."""

import datetime as dt
from collections.abc import Iterator
from contextlib import suppress

from e1brief.ops.doctor.diagnosis import Diagnosis
from e1brief.pipeline.document.read import read_document
from e1brief.pipeline.picking.keywords import keywords_of
from e1brief.pipeline.picking.suggested_keywords import Suggestion, suggested_keywords
from e1brief.pipeline.text.display import clip
from e1brief.pipeline.windows import DAY, day_of
from e1brief.schemas.errors import E1briefError
from e1brief.workers.clock import now
from e1brief.workers.days.folder import FolderStore
from e1brief.workers.days.replay import replay
from e1brief.workers.ledger.connection import find_ledger
from e1brief.workers.ledger.sources import fruitless_since, source_states
from e1brief.workers.outside.sources.source import Source, configured_sources
from e1brief.workers.workspace.documents import read_snapshot
from e1brief.workers.workspace.settings import Workspace

WEEK = dt.timedelta(weeks=1)
LONGEST_SILENCE = 3 * WEEK


def check_keywords(workspace: Workspace) -> Iterator[Diagnosis]:
    """Decide the last week that has notes again, with today's settings."""
    settings = workspace.settings
    with suppress(E1briefError):  # Other checks report a broken document or ledger.
        today = day_of(now(), settings)
        last = max((day for day in FolderStore(workspace).days_with_notes if day <= today), default=None)
        if last is None:
            return
        week = [
            day.brief for day in replay(workspace, workspace.topics(), last - WEEK + DAY, last, afresh=True)
        ]
        for name, topic in settings.topics.items():
            document = read_document(read_snapshot(workspace, name), settings.cues)
            briefs = [brief for brief in week if brief.topic == name]
            suggestions = suggested_keywords(briefs, keywords_of(name, topic, document), document)
            yield from (_missing_keyword(name, one) for one in suggestions)
            if not suggestions:
                yield Diagnosis("keywords", "ok", f"{name}: the week up to {last} shows none to be missing")


def _missing_keyword(topic: str, suggestion: Suggestion) -> Diagnosis:
    keyword, stories, missed = suggestion
    text = (
        f'"{keyword}" is in your document and in the titles of {stories} stories, but '
        f'{len(missed)} fell outside the topic, such as "{clip(missed[0], 80)}"'
    )
    remedy = f'If that belongs, add "{keyword}" to `keywords` under [topics.{topic}].'
    return Diagnosis("keywords", "warning", text, remedy)


def check_sources(workspace: Workspace) -> Iterator[Diagnosis]:
    """Only the time between two polls that brought nothing counts, so a pipeline at rest blames no source."""
    with suppress(E1briefError):  # `check_ledger` reports it.
        if (ledger := find_ledger(workspace.root)) is None:
            return
        with ledger, ledger.reading() as db:
            states, since = source_states(db), fruitless_since(db)
        for source in configured_sources(workspace.settings):
            if source.id in since and (state := states.get(source.id)):
                silence = state.last_attempt - since[source.id]
                if silence >= LONGEST_SILENCE:
                    yield _silent_source(source, silence, state.error)


def _silent_source(source: Source, silence: dt.timedelta, error: str | None) -> Diagnosis:
    """Sources may share an address, so one is named with its heading or query too."""
    label = source.settings.name or source.settings.query
    name = f"{source.name} ({label})" if label else source.name
    failing = f", and its last poll failed: {error}" if error else ""
    remedy = "See whether it has moved, widen what it asks for, or remove its [[sources]] table."
    return Diagnosis(
        "source", "warning", f"{name} has given nothing for {silence // WEEK} weeks{failing}", remedy
    )
