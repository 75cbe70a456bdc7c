"""Takes settled notes into the ledger, and notices those that are gone."""

import datetime as dt
from collections.abc import Sequence
from typing import NamedTuple

from e1brief.pipeline.notes.times import is_timed_by_name, note_time
from e1brief.pipeline.text.decode import Unreadable
from e1brief.pipeline.windows import next_cutoff
from e1brief.schemas.settings import Settings
from e1brief.workers.clock import now
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.ledger.blobs import digest_of, put_blob
from e1brief.workers.ledger.connection import Transaction
from e1brief.workers.ledger.notes import (
    NoteVersion,
    add_note,
    last_version,
    note_signatures,
    remove_note,
    update_note,
)
from e1brief.workers.ledger.work import NewJob
from e1brief.workers.logs import get_logger
from e1brief.workers.roles.intake.old_files import without_old_files
from e1brief.workers.roles.intake.reading import NoteReader
from e1brief.workers.roles.intake.settling import Settling, file_state
from e1brief.workers.roles.tom import redrafts
from e1brief.workers.workspace.inbox import NoteFile, list_notes

log = get_logger()

BATCH_NOTES = 25
BATCH_BYTES = 4 * 2**20


class Arrival(NamedTuple):
    file: NoteFile
    signature: str
    noticed: dt.datetime


def take_notes(
    runtime: Runtime, settings: Settings, settling: Settling, reader: NoteReader
) -> list[dt.datetime]:
    """Scan the inboxes. Returns when each file was noticed that has not settled, or is being converted."""
    with runtime.ledger.reading() as db:
        known = note_signatures(db)
    moment, files = now(), without_old_files(runtime, settings, list_notes(runtime.root))
    arrivals, unsettled = [], set()
    # The newest first: on a first start, tonight's notes must not queue behind the history.
    for file in sorted(files, key=lambda file: file.path.rpartition("/")[2], reverse=True):
        state = file_state(runtime.root, file.path)
        if state.signature == known.get(file.path):
            continue
        settled = settling.settled(file.path, state, moment, settings.service.settle_seconds)
        if settled and reader.is_ready(runtime, settings, file, state.signature):
            arrivals.append(Arrival(file, state.signature, settling.noticed(file.path)))
        else:
            unsettled.add(file.path)
    while arrivals:
        _take_batch(runtime, settings, reader, arrivals)
    _remove_missing(runtime, settings, set(known), files)
    settling.keep_only(unsettled)
    reader.keep_only(unsettled)
    return [settling.noticed(path) for path in unsettled]


def _take_batch(runtime: Runtime, settings: Settings, reader: NoteReader, arrivals: list[Arrival]) -> None:
    batch: list[tuple[NoteVersion, bytes]] = []
    while arrivals and len(batch) < BATCH_NOTES and sum(len(data) for _, data in batch) < BATCH_BYTES:
        batch.append(_read(runtime, settings, reader, arrivals.pop(0)))
    with runtime.owing() as (db, owed):
        for version, data in batch:
            put_blob(db, data)
            if (note := _record(db, settings, version)) is not None:
                owed.append(NewJob("read", note=note))
                log.info("note taken", note=version.path, size=version.size)


def _read(
    runtime: Runtime, settings: Settings, reader: NoteReader, arrival: Arrival
) -> tuple[NoteVersion, bytes]:
    file = arrival.file
    try:
        data, error = reader.read(runtime, settings, file), None
    except Unreadable as cause:
        data, error = b"", str(cause)
    time, _ = note_time(file.path, None, settings, first_seen=arrival.noticed, modified=file.modified)
    version = NoteVersion(
        id=0,
        path=file.path,
        digest=digest_of(data),
        size=len(data),
        signature=arrival.signature,
        modified=file.modified,
        first_seen=arrival.noticed,
        received=now(),
        removed=None,
        time=time if is_timed_by_name(file.path) else None,
        stamp=None,
        is_brief=False,
        error=error,
    )
    return version, data


def _record(db: Transaction, settings: Settings, version: NoteVersion) -> int | None:
    """Store the version, and return the id of the note to read, or None if its content has not changed."""
    last = last_version(db, version.path)
    if last is None:
        return add_note(db, version)
    if (last.digest, last.error) == (version.digest, version.error):
        # A file that vanishes and returns, as in a checkout, is not late unless its brief missed it.
        if last.removed is None or (last.time and last.removed > next_cutoff(last.time, settings)):
            update_note(db, last.id, signature=version.signature, removed=None)
            return last.id if last.removed else None
        return add_note(db, version._replace(first_seen=last.first_seen))
    return add_note(db, version if last.removed else version._replace(first_seen=last.first_seen))


def _remove_missing(runtime: Runtime, settings: Settings, known: set[str], files: Sequence[NoteFile]) -> None:
    unlisted = tuple(f"{file.path}/" for file in files if file.error)
    missing = [path for path in known - {file.path for file in files} if not path.startswith(unlisted)]
    if missing:
        with runtime.owing() as (db, owed):
            for path in missing:
                remove_note(db, path)
                log.info("note removed", note=path)
            owed.extend(redrafts(settings))
