"""One poll of one source, from the request to the note and the record of how it went."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from e1brief.pipeline.text.decode import Unreadable
from e1brief.pipeline.text.display import clip
from e1brief.workers.clock import now
from e1brief.workers.http.fetcher import Fetcher
from e1brief.workers.http.response import FetchError, Response
from e1brief.workers.ledger import sources as records
from e1brief.workers.ledger.connection import Ledger, LedgerError, Transaction
from e1brief.workers.logs import get_logger
from e1brief.workers.outside.sources import articles
from e1brief.workers.outside.sources.entries import SourceEntry
from e1brief.workers.outside.sources.hosts import KNOWN_HOSTS, service_of
from e1brief.workers.outside.sources.kinds import reader_of
from e1brief.workers.outside.sources.note_files import headings_written, owe_notes, write_owed_notes
from e1brief.workers.outside.sources.note_text import written_among
from e1brief.workers.outside.sources.poll import REMEMBERED, Poll
from e1brief.workers.outside.sources.seen import Seen, forget, remember, told_apart
from e1brief.workers.outside.sources.source import Source
from e1brief.workers.workspace.files import cause
from e1brief.workers.workspace.settings import Workspace

UNDATED_ON_FIRST_POLL = 10
LONGEST_BACKFILL_DAYS = 36_500

log = get_logger()


class PollOutcome(NamedTuple):
    name: str
    entries: int
    notes: Sequence[str]
    error: str | None
    """A failed poll may still have entries, from the pages before the failure."""


@dataclass(frozen=True)
class Poller:
    workspace: Workspace
    ledger: Ledger
    source: Source
    closing: dt.datetime | None

    def poll(self) -> PollOutcome:
        poll = self._begin()
        listed = self._list(poll)
        error = clip(poll.faults[0], 300) if poll.faults else None
        in_old_notes = [] if poll.seen.ids else headings_written(self.workspace.root, self.source)
        written = written_among(listed, in_old_notes)
        fetched = self._articles([one for one in _worth_taking(listed, poll) if one.identity not in written])
        with self.ledger.writing() as db:
            # Another worker may have polled meanwhile.
            poll.seen = Seen.load(db, self.source.id, poll.last_success)
            new = [entry for entry in _worth_taking(listed, poll) if entry.identity not in written]
            taken = [fetched.get(entry.identity, entry) for entry in new]
            remember(db, self.source.id, listed, poll.now)
            if listed and not error:
                forget(db, self.source.id, poll.now - REMEMBERED)
            records.keep_source_memory(db, self.source.id, poll.memory)
            time = self._time()
            owe_notes(db, self.workspace, self.source, taken, time)
            self._record(db, poll, records.PollRecord(self.source.id, time, len(taken), error))
        try:
            notes = write_owed_notes(self.workspace.root, self.ledger, self.source.id)
        except (OSError, Unreadable) as trouble:
            why = cause(trouble) if isinstance(trouble, OSError) else trouble
            notes, error = [], f"cannot write into inbox/{self.source.settings.inbox}: {why}"
            with self.ledger.writing() as db:
                self._record(db, poll, records.PollRecord(self.source.id, time, 0, error))
        return PollOutcome(self.source.name, len(taken), notes, error)

    def _begin(self) -> Poll:
        settings = self.source.settings
        with self.ledger.reading() as db:
            state = records.source_states(db).get(self.source.id)
            last_success = state.last_success if state else None
            seen = Seen.load(db, self.source.id, last_success)
            memory = records.source_memory(db, self.source.id)
        backfill = dt.timedelta(days=min(settings.backfill_days, LONGEST_BACKFILL_DAYS))
        return Poll(
            source=settings,
            settings=self.workspace.settings,
            now=now(),
            floor=state.floor if state else now() - backfill,
            last_success=last_success,
            seen=seen,
            fetch=self._fetch,
            old_validators=state.validators if state else {},
            memory=memory,
        )

    def _fetch(self, url: str, headers: Mapping[str, str]) -> Response:
        gap = reader_of(self.source.settings).GAP_SECONDS
        return Fetcher(self.ledger, KNOWN_HOSTS, service_of(self.source, url), gap).get(url, headers)

    def _list(self, poll: Poll) -> list[SourceEntry]:
        """List each entry once, as far as the source can be read. A failure is added to `poll.faults`."""
        listed: list[SourceEntry] = []
        try:
            for entry in reader_of(poll.source).entries(poll):
                listed.append(entry)  # noqa: PERF402 - those before a failure are kept
        except FetchError as error:
            poll.faults.insert(0, str(error))
        except LedgerError:
            raise
        except Exception as error:  # A stranger's answer can break a parser in any way.
            log.exception("source_unreadable", source=self.source.name)
            poll.faults.insert(0, f"the answer could not be read ({type(error).__name__})")
        return told_apart(listed)

    def _articles(self, new: Sequence[SourceEntry]) -> dict[object, SourceEntry]:
        """Fetch them before the transaction, which must not wait for the network."""
        settings = self.workspace.settings
        if not settings.verify or self.source.settings.kind not in articles.KINDS:
            return {}
        return {entry.identity: entry for entry in articles.with_articles(new, self.ledger, settings)}

    def _time(self) -> dt.datetime:
        """Return the note's time, rounded up to a second: rounding down could cross a cutoff just passed."""
        return self.closing or (now() + dt.timedelta(microseconds=999_999)).replace(microsecond=0)

    def _record(self, db: Transaction, poll: Poll, record: records.PollRecord) -> None:
        """Store how the poll went. A failure keeps the old validators, or a 304 would hide what it missed."""
        before = records.source_states(db).get(self.source.id)
        failed = record.error is not None
        state = records.SourceState(
            id=self.source.id,
            floor=poll.floor,
            last_attempt=now(),
            last_success=poll.last_success if failed else poll.now,
            failures=(before.failures if before else 0) + 1 if failed else 0,
            error=record.error,
            validators=poll.old_validators if failed else poll.validators,
        )
        records.record_poll(db, state, record)


def _worth_taking(listed: Sequence[SourceEntry], poll: Poll) -> list[SourceEntry]:
    """On a first poll, entries without a date could be a whole archive: only the top ones count as recent."""
    unknown = [entry for entry in listed if entry not in poll.seen]
    undated = [] if poll.last_success else [entry.identity for entry in unknown if entry.time is None]
    archive = set(undated[UNDATED_ON_FIRST_POLL:])
    return [entry for entry in unknown if poll.is_new(entry) and entry.identity not in archive]
