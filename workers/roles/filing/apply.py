"""Files a day's brief in the living document, or takes it back out."""

import datetime as dt
from collections.abc import Sequence
from typing import NamedTuple

from e1brief.pipeline.filing.corrections import is_dropped, without_resolved
from e1brief.pipeline.filing.history import changes_between, still_standing, take_back
from e1brief.pipeline.filing.revise import FilingRequest, RevisedDocument, revise
from e1brief.pipeline.windows import cutoff_on
from e1brief.schemas.errors import E1briefError, UsageError
from e1brief.schemas.filing import Change, Filing
from e1brief.workers.clock import now
from e1brief.workers.days.archive import FrozenDay
from e1brief.workers.ledger.documents import document_at, was_seen_at
from e1brief.workers.ledger.filings import filings_since
from e1brief.workers.roles.filing.basis import basis_for, stored_basis
from e1brief.workers.roles.filing.writer import DocumentWriter
from e1brief.workers.workspace.corrections import read_corrections
from e1brief.workers.workspace.documents import files_away, read_snapshot


class DocumentAwayError(E1briefError):
    """Filing now would write a stub in the document's place, or miss what an absent chapter holds."""


class Applied(NamedTuple):
    revision: RevisedDocument
    changes: tuple[Change, ...]
    dropped: list[int]
    """Increments that were left out because the editor has dropped them since."""
    total: int


def apply_day(
    writer: DocumentWriter, day: dt.date, only: Sequence[int] = (), *, write: bool = True
) -> Applied:
    """File the chosen increments, or all that were neither dropped nor filed before."""
    _require_document(writer)
    basis = basis_for(writer, day, store=write)
    numbers = range(1, len(basis.brief.increments) + 1)
    if unknown := sorted(set(only) - set(numbers)):
        raise UsageError(f"the brief of {day} has no increment {unknown[0]}: it has {len(numbers)}")
    files, history = writer.files(), _history(writer, day)
    standing = still_standing(history, files)
    # An entry that was filed and then deleted by hand comes back only if it is asked for by number.
    done = {
        number
        for one in standing
        if (one.date, one.revision) == (day, basis.revision)
        for number in one.numbers
    }
    corrections, _ = read_corrections(writer.workspace.root)
    dropped = [
        n for n in numbers if not only and is_dropped(basis.brief.increments[n - 1], basis.brief, corrections)
    ]
    chosen = sorted(set(only)) or [
        number for number in numbers if number not in done and number not in dropped
    ]
    revision = revise(files, _request(writer, basis, chosen), writer.workspace.settings)
    changes = changes_between(files, revision.files)
    if write and changes:
        filed = tuple(outcome.number for outcome in revision.outcomes if outcome.result == "filed")
        filing = Filing(day, basis.revision, filed, changes)
        unchanged = read_snapshot(writer.workspace, writer.topic).files == basis.document.files
        as_of = _night_of(writer, day) if unchanged else None
        writer.commit(files, revision.files, len(history) - len(standing), [filing], as_of)
    return Applied(revision, changes, dropped, len(numbers))


def undo_day(writer: DocumentWriter, day: dt.date) -> tuple[Change, ...]:
    """Take all the day's entries out of the document, and return the changes that this made."""

    def request_of(filing: Filing) -> FilingRequest:
        if basis := stored_basis(writer, filing.date, filing.revision):
            return _request(writer, basis, filing.numbers)
        raise E1briefError(f"the brief of {filing.date} is no longer in the ledger: undo that day first")

    _require_document(writer)
    files, history = writer.files(), _history(writer, day)
    standing = still_standing(history, files)
    if not standing:
        return ()
    restored, remaining = take_back(files, standing, request_of, writer.workspace.settings)
    assert writer.ledger
    night = _night_of(writer, day)
    with writer.ledger.reading() as db:
        as_of = night if was_seen_at(db, writer.topic, night) else None
    writer.commit(files, restored, len(history), remaining, as_of)
    return changes_between(files, restored)


def _require_document(writer: DocumentWriter) -> None:
    if writer.ledger is None:
        return
    with writer.ledger.reading() as db:
        last = document_at(db, writer.topic)
    if away := files_away(last, read_snapshot(writer.workspace, writer.topic)):
        raise DocumentAwayError(
            f"{away[0].path} is missing or empty, so nothing was changed: put it back, "
            f"or run `e1brief forget WS {away[0].path}` if it is gone for good"
        )


def _night_of(writer: DocumentWriter, day: dt.date) -> dt.datetime:
    """Filing a past day in the document as it was then counts as done that night, as does undoing it.

    Otherwise the next day's replay would go by git's history, or the ledger's, and miss the entries.
    """
    return min(cutoff_on(day, writer.workspace.settings) + dt.timedelta(seconds=1), now())


def _history(writer: DocumentWriter, day: dt.date) -> list[Filing]:
    if writer.ledger is None:
        return []
    with writer.ledger.reading() as db:
        return filings_since(db, writer.topic, day)


def _request(writer: DocumentWriter, basis: FrozenDay, numbers: Sequence[int]) -> FilingRequest:
    corrections, _ = read_corrections(writer.workspace.root)
    return FilingRequest(without_resolved(basis.brief, corrections), numbers, basis.document)
