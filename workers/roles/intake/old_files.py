"""Keeps the files that an earlier version ignored from all arriving on the night of an upgrade."""

import datetime as dt
from collections.abc import Sequence

from e1brief.pipeline.notes.times import note_time
from e1brief.schemas.base import Model
from e1brief.schemas.settings import Settings
from e1brief.workers.days.progress import progress_of
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.ledger.named_values import get_value, put_value
from e1brief.workers.logs import get_logger
from e1brief.workers.workspace.formats.table import is_plain
from e1brief.workers.workspace.inbox import NoteFile
from e1brief.workers.workspace.note_content import converted_stamp

log = get_logger()


class OldFiles(Model):
    """The files of other formats that belonged to closed days when the ledger first looked for such files."""

    sizes: dict[str, int] = {}  # noqa: RUF012 - pydantic copies it
    """By path. Times are no sign of a change, because a checkout or a restored backup changes them all."""


def without_old_files(runtime: Runtime, settings: Settings, files: Sequence[NoteFile]) -> list[NoteFile]:
    with runtime.ledger.reading() as db:
        old = get_value(db, "old_files", OldFiles)
        begun = [] if old else [one for topic in settings.topics if (one := progress_of(db, topic))]
    if old is None:
        # A new ledger has no closed day yet, and takes files of every format alike.
        closed = min((progress.closed_at for progress in begun), default=None)
        found = [file for file in files if closed and _is_old(runtime, settings, file, closed)]
        old = OldFiles(sizes={file.path: file.size for file in found})
        with runtime.ledger.writing() as db:
            put_value(db, "old_files", old)
        if found:
            log.info(
                "files from before the upgrade stay unread; rename one to have it read", count=len(found)
            )
    return [file for file in files if old.sizes.get(file.path) != file.size]


def _is_old(runtime: Runtime, settings: Settings, file: NoteFile, closed: dt.datetime) -> bool:
    if file.error or is_plain(file.path):
        return False
    stamp = converted_stamp(runtime.root, file.path)
    return note_time(file.path, stamp, settings, first_seen=None, modified=file.modified)[0] <= closed
