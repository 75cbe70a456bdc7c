"""Polls sources, side by side for different hosts. One source's failure stops no other."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from e1brief.workers.clock import now
from e1brief.workers.http.fetcher import rate_limit_of
from e1brief.workers.ledger.briefs import brief_records
from e1brief.workers.ledger.clock_steps import follow_clock
from e1brief.workers.ledger.connection import Ledger
from e1brief.workers.ledger.sources import backdate_polls, source_states, sources_with_unwritten_notes
from e1brief.workers.outside.sources.hosts import KNOWN_HOSTS
from e1brief.workers.outside.sources.note_files import backdate_notes
from e1brief.workers.outside.sources.poller import Poller, PollOutcome
from e1brief.workers.outside.sources.source import Source, configured_sources
from e1brief.workers.workspace.settings import Workspace

HOSTS_AT_ONCE = 6


def collect_all(
    workspace: Workspace, ledger: Ledger, closing: dt.datetime | None = None
) -> list[PollOutcome]:
    """Poll every source once.

    `closing` is a past cutoff whose brief is about to be written: the notes get that time, and so
    go into that brief.
    """
    sources = configured_sources(workspace.settings)
    if closing:
        _bring_forward(workspace, ledger, sources, closing)
    return _collect(workspace, ledger, sources, closing)


def collect_due(workspace: Workspace, ledger: Ledger) -> list[PollOutcome]:
    """Poll the sources whose turn has come, and those whose last poll was cut short by a crash."""
    with ledger.reading() as db:
        states, owing = source_states(db), sources_with_unwritten_notes(db)
    due = [
        source
        for source in configured_sources(workspace.settings)
        if (state := states.get(source.id)) is None
        or source.next_poll(state, workspace.settings) <= now()
        or (source.id in owing and not state.error)
    ]
    return _collect(workspace, ledger, due, None)


def _bring_forward(
    workspace: Workspace, ledger: Ledger, sources: Sequence[Source], closing: dt.datetime
) -> None:
    """Move the notes of a trial `collect` into the very first brief, which would otherwise be empty."""
    with ledger.writing() as db:
        if not brief_records(db, limit=1):
            for source in sources:
                backdate_notes(workspace, source, closing)
            backdate_polls(db, closing)


def _collect(
    workspace: Workspace, ledger: Ledger, sources: Sequence[Source], closing: dt.datetime | None
) -> list[PollOutcome]:
    follow_clock(ledger)
    by_host = defaultdict(list)
    for source in sources:
        by_host[rate_limit_of(source.url, KNOWN_HOSTS)[0]].append(source)

    def poll_in_turn(group: Sequence[Source]) -> dict[str, PollOutcome]:
        return {source.id: Poller(workspace, ledger, source, closing).poll() for source in group}

    outcomes: dict[str, PollOutcome] = {}
    with ThreadPoolExecutor(HOSTS_AT_ONCE, "collect") as pool:
        for polled in pool.map(poll_in_turn, by_host.values()):
            outcomes |= polled
    return [outcomes[source.id] for source in sources]
