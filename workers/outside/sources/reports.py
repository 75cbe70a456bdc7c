"""How the sources fared, for the brief and for `status`. Nothing here loads the network libraries."""

from collections.abc import Sequence

from e1brief.pipeline.phrases import say
from e1brief.schemas.brief import SourceReport, Window
from e1brief.schemas.settings import Settings
from e1brief.schemas.sources import SourceHealth
from e1brief.workers.ledger.connection import Ledger
from e1brief.workers.ledger.sources import PollRecord, SourceState, polls_in, source_states
from e1brief.workers.outside.sources.source import Source, configured_sources


def source_reports(settings: Settings, ledger: Ledger, window: Window) -> tuple[SourceReport, ...]:
    with ledger.reading() as db:
        states, polls = source_states(db), polls_in(db, window)
    return tuple(
        _report(source, own)
        if (own := [poll for poll in polls if poll.source == source.id])
        else _unpolled(source, states.get(source.id), settings, window)
        for source in configured_sources(settings)
    )


def _report(source: Source, polls: Sequence[PollRecord]) -> SourceReport:
    """Report by the last poll: a success collects whatever the failures before it missed."""
    entries, error = sum(poll.entries for poll in polls), polls[-1].error
    status = "failed" if error else "ok" if entries else "quiet"
    return SourceReport(name=source.name, status=status, entries=entries, error=error)


def _unpolled(source: Source, state: SourceState | None, settings: Settings, window: Window) -> SourceReport:
    """A source that was not polled has failed, unless its own interval is longer than the window."""
    if state and not state.error and source.interval > window.end - window.start:
        return SourceReport(name=source.name, status="quiet")
    return SourceReport(name=source.name, status="failed", error=say(settings.language, "sources.not_polled"))


def source_health(settings: Settings, ledger: Ledger | None) -> list[SourceHealth]:
    states = {}
    if ledger:
        with ledger.reading() as db:
            states = source_states(db)
    return [_health(source, states.get(source.id), settings) for source in configured_sources(settings)]


def _health(source: Source, state: SourceState | None, settings: Settings) -> SourceHealth:
    named = {"name": source.name, "kind": source.settings.kind, "inbox": source.settings.inbox}
    polled = state._asdict() | {"next_poll": source.next_poll(state, settings)} if state else {}
    return SourceHealth.model_validate(named | polled)
