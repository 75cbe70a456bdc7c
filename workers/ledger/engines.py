"""How each of the two databases is connected to."""

import sqlite3
from pathlib import Path

import sqlalchemy as sa
from filelock import FileLock

from e1brief.schemas.errors import UsageError
from e1brief.workers.ledger.replaced_file import drop_stale_log, record_log

BUSY_SECONDS = 30
WAL_BYTES = 16 * 2**20


def has_wal_reset_bug(version: tuple[int, ...]) -> bool:
    """In these versions of SQLite, a write at the instant of a checkpoint can corrupt the file."""
    return version < (3, 50, 7) or (3, 51) <= version < (3, 51, 3)


def file_of(url: sa.URL) -> Path | None:
    return Path(url.database or "").absolute() if url.get_backend_name() == "sqlite" else None


def create_engine(url: sa.URL, *, read_only: bool) -> sa.Engine:
    file = file_of(url)
    if file is None:
        return _postgresql(url)
    if read_only:
        return sa.create_engine(url, creator=lambda: _read_sqlite(file), poolclass=sa.NullPool)
    return sa.create_engine(url, creator=lambda: _write_sqlite(file), hide_parameters=True)


def _postgresql(url: sa.URL) -> sa.Engine:
    """Nothing is set for the session and no statement is prepared, since PgBouncer shares sessions out."""
    defaults = {"connect_timeout": "5", "tcp_user_timeout": str(BUSY_SECONDS * 1000)}
    arguments = {name: value for name, value in defaults.items() if name not in url.query}
    try:
        return sa.create_engine(
            url,
            connect_args=arguments | {"client_encoding": "utf8", "prepare_threshold": None},
            pool_pre_ping=True,
            hide_parameters=True,
        )
    except ImportError:
        raise UsageError("PostgreSQL needs its driver: pip install 'e1brief[postgres]'") from None


def _write_sqlite(file: Path) -> sqlite3.Connection:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        # Switching to WAL ignores the busy timeout, so processes that start together take turns.
        with FileLock(f"{file}.lock"):
            drop_stale_log(file)
            connection = sqlite3.connect(file, BUSY_SECONDS, isolation_level=None, check_same_thread=False)
            connection.execute("PRAGMA journal_mode=WAL")
            connection.execute("PRAGMA schema_version")  # The first read opens the log.
            record_log(file)
    except OSError as error:
        raise sqlite3.OperationalError(error.strerror) from error
    connection.execute("PRAGMA synchronous=NORMAL")
    connection.execute(f"PRAGMA journal_size_limit={WAL_BYTES}")
    return connection


def _read_sqlite(file: Path) -> sqlite3.Connection:
    # Even a reader creates the -wal and -shm files. Where they are absent, nobody has the ledger open.
    mode = "mode=ro" if Path(f"{file}-wal").exists() else "immutable=1"
    return sqlite3.connect(f"{file.as_uri()}?{mode}", BUSY_SECONDS, isolation_level=None, uri=True)
