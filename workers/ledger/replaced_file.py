"""Keeps a SQLite file that was deleted or replaced from meeting the old file's write-ahead log.

SQLite finds the log by its name alone, and another file's log fails every query or corrupts the data.
"""

import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

ABSENT = "-"
BACKUP_MARK = 0xE1BAC
"""The `application_id` of a backup. It gives away one that was copied over a ledger, keeping its inode."""


def mark_file(file: Path, mark: int) -> None:
    with closing(sqlite3.connect(file)) as connection:
        connection.execute(f"PRAGMA application_id={mark}")


def is_backup(file: Path) -> bool:
    """It reads the file without its log, through SQLite: a plain `open` and `close` would drop our locks."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)) as db:
        db.execute("SELECT count(*) FROM sqlite_master")  # It fails while the copy is incomplete.
        return bool(db.execute("PRAGMA application_id").fetchone()[0] == BACKUP_MARK)
    return False


def drop_stale_log(file: Path) -> None:
    """Call it before connecting. A copy of the whole folder keeps its log: there, both inodes are new."""
    (database, log), (its_database, recorded_log) = _inodes(file), _recorded_inodes(file)
    restored = database != ABSENT and is_backup(file)
    if restored or database == ABSENT or (log == recorded_log != ABSENT and database != its_database):
        for ending in ("-wal", "-shm"):
            Path(f"{file}{ending}").unlink(missing_ok=True)
    if restored:
        # Under a new inode it is safe from the connections that are still open, and their processes notice.
        copy = Path(shutil.copy(file, f"{file}.new"))
        mark_file(copy, 0)
        copy.replace(file)


def record_log(file: Path) -> None:
    """Call it once connected, to note which file the log belongs to."""
    if (pair := _inodes(file)) != _recorded_inodes(file):
        with suppress(OSError):
            Path(f"{file}.inodes").write_text(" ".join(pair))


def _inodes(file: Path) -> list[str]:
    return [str(one.stat().st_ino) if one.exists() else ABSENT for one in (file, Path(f"{file}-wal"))]


def _recorded_inodes(file: Path) -> list[str]:
    with suppress(OSError, ValueError):
        database, log = Path(f"{file}.inodes").read_text().split()
        return [database, log]
    return [ABSENT, ABSENT]
