"""Files a day's brief in the living document, or takes it back out."""

import datetime as dt
from collections.abc import Sequence
from typing import NamedTuple

from e1brief.pipeline.filing.corrections import is_dropped, without_resolved
from e1brief.pipeline.filing.history import changes_between, still_standing, take_back
from e1brief.pipeline.filing.own_entries import own_entries
from e1brief.pipeline.filing.placing import stories_of
from e1brief.pipeline.filing.revise import FilingRequest, RevisedDocument, revise
from e1brief.pipeline.filing.saved import Files
from e1brief.pipeline.windows import cutoff_on
from e1brief.schemas.brief import Brief
from e1brief.schemas.errors import E1briefError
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
    brief: Brief


def apply_day(
    writer: DocumentWriter,
    day: dt.date,
    only: Sequence[int | str] = (),
    *,
    write: bool = True,
    brief: Brief | None = None,
) -> Applied:
    """Bring the day's entries in line with `brief`, or else with its stored brief.

    `only` names the increments to file, by number, key or link.
    """
    _require_document(writer)
    basis, named = basis_for(writer, day, brief, only, store=write)
    numbers = range(1, len(basis.brief.increments) + 1)
    files, history = writer.files(), _history(writer, day)
    standing = still_standing(history, files)
    request = _request(writer, basis, named or numbers)
    if named or brief:
        request = request._replace(dropped=(), by_name=bool(named))
    revision = revise(files, request, writer.workspace.settings, standing)
    changes = changes_between(files, revision.files)
    if write and changes:
        in_line = tuple(dict.fromkeys(outcome.number for outcome in revision.outcomes))
        filing = Filing(day, basis.revision, in_line, changes)
        unchanged = read_snapshot(writer.workspace, writer.topic).files == basis.document.files
        as_of = _night_of(writer, day) if unchanged or _is_as_filed(files, standing, day) else None
        writer.commit(files, revision.files, len(history) - len(standing), [filing], as_of)
    dropped = [n for n in numbers if basis.brief.increments[n - 1].key in request.dropped]
    return Applied(revision, changes, dropped, basis.brief)


def undo_day(writer: DocumentWriter, day: dt.date) -> tuple[Change, ...]:
    """Take all the day's entries out of the document, and return the changes that this made."""

    def request_of(filing: Filing) -> FilingRequest:
        if basis := stored_basis(writer, filing.date, filing.revision):
            request = _request(writer, basis, filing.numbers)
            filed = {basis.brief.increments[number - 1].key for number in filing.numbers}
            return request._replace(dropped=set(request.dropped) - filed)
        raise E1briefError(f"the brief of {filing.date} is no longer in the ledger: undo that day first")

    _require_document(writer)
    files, history = writer.files(), _history(writer, day)
    standing = still_standing(history, files)
    if not standing and own_entries(files, day, writer.workspace.settings.cues):
        raise E1briefError(
            f"the ledger has no record of how {day} was filed, so it cannot be undone: "
            f"delete the entries marked `e1brief {day}` by hand"
        )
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


def _is_as_filed(files: Files, filings: Sequence[Filing], day: dt.date) -> bool:
    """Whether this day's filing was the last thing to change the files."""
    return (
        bool(filings)
        and all(filing.date == day for filing in filings)
        and all(files.get(change.path) == change.after for change in filings[-1].changes)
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
    dropped = {one.key for _, one in stories_of(basis.brief) if is_dropped(one, basis.brief, corrections)}
    brief = without_resolved(basis.brief, corrections)
    return FilingRequest(brief, numbers, basis.document, basis.revision, dropped)
