"""Takes settled notes into the ledger, and notices those that are gone."""

import datetime as dt
from collections.abc import Sequence
from typing import NamedTuple

from e1brief.pipeline.notes.times import is_timed_by_name, note_time
from e1brief.pipeline.text.decode import Unreadable
from e1brief.schemas.settings import Settings
from e1brief.workers.clock import now
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.ledger.blobs import digest_of, put_note
from e1brief.workers.ledger.notes import (
    NoteVersion,
    note_signatures,
)
from e1brief.workers.ledger.work import NewJob
from e1brief.workers.logs import get_logger
from e1brief.workers.roles.intake.old_files import without_old_files
from e1brief.workers.roles.intake.reading import NoteReader
from e1brief.workers.roles.intake.settling import Settling
from e1brief.workers.roles.intake.versions import identify_stored_notes, record_arrival, record_removal
from e1brief.workers.roles.tom import redrafts
from e1brief.workers.workspace.inbox import NoteFile, list_notes

log = get_logger()

BATCH_NOTES = 25
BATCH_BYTES = 4 * 2**20


class Arrival(NamedTuple):
    file: NoteFile
    noticed: dt.datetime


def take_notes(
    runtime: Runtime, settings: Settings, settling: Settling, reader: NoteReader
) -> list[dt.datetime]:
    """Scan the inboxes. Returns when each file was noticed that has not settled, or is being converted."""
    identify_stored_notes(runtime.ledger)
    with runtime.ledger.reading() as db:
        known = note_signatures(db)
    moment, files = now(), without_old_files(runtime, settings, list_notes(runtime.root))
    arrivals, unsettled = [], set()
    changed = (file for file in files if file.state.signature != known.get(file.path))
    # The newest first: on a first start, tonight's notes must not queue behind the history.
    for file in sorted(changed, key=lambda file: file.path.rpartition("/")[2], reverse=True):
        settled = settling.settled(file.path, file.state, moment, settings.service.settle_seconds)
        if settled and reader.is_ready(runtime, settings, file):
            arrivals.append(Arrival(file, settling.noticed(file.path)))
        else:
            unsettled.add(file.path)
    while arrivals:
        _take_batch(runtime, settings, reader, arrivals)
    # A note that is being moved stays at its old path until it has settled at the new one.
    moving = {path.rpartition("/")[2] for path in unsettled - known.keys()}
    _remove_missing(
        runtime, settings, {path for path in known if path.rpartition("/")[2] not in moving}, files
    )
    settling.keep_only(unsettled)
    reader.keep_only(unsettled)
    return [settling.noticed(path) for path in unsettled]


def _take_batch(runtime: Runtime, settings: Settings, reader: NoteReader, arrivals: list[Arrival]) -> None:
    batch: list[tuple[NoteVersion, bytes]] = []
    while arrivals and len(batch) < BATCH_NOTES and sum(len(data) for _, data in batch) < BATCH_BYTES:
        batch.append(_read(runtime, settings, reader, arrivals.pop(0)))
    with runtime.owing() as (db, owed):
        for version, data in batch:
            put_note(db, data)
            if (note := record_arrival(db, settings, version, data)) is not None:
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
        signature=file.state.signature,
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


def _remove_missing(runtime: Runtime, settings: Settings, known: set[str], files: Sequence[NoteFile]) -> None:
    unlisted = tuple(f"{file.path}/" for file in files if file.error)
    missing = [path for path in known - {file.path for file in files} if not path.startswith(unlisted)]
    if missing:
        with runtime.owing() as (db, owed):
            for path in missing:
                record_removal(db, settings, path)
                log.info("note removed", note=path)
            owed.extend(redrafts(settings))
