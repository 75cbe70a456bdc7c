"""Opens the ledger, on SQLite or PostgreSQL, and hands out transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any, Self, TypeAlias

import sqlalchemy as sa
from filelock import FileLock
from sqlalchemy.dialects.sqlite import insert as sqlite_insert

from e1brief.schemas.errors import E1briefError, UsageError
from e1brief.schemas.settings.environment import Environment
from e1brief.workers.ledger.engines import BUSY_SECONDS, create_engine, file_of
from e1brief.workers.ledger.replaced_file import drop_stale_log, is_backup
from e1brief.workers.workspace.layout import LEDGER

SCHEMA = "0006"
"""The newest migration. Known here so that opening a current ledger need not import Alembic."""
READABLE = "0004"
"""The oldest schema that has all that `replay`, `status` and the page read, none of which may migrate."""
WRITERS_LOCK = 0xE1B21EF
UNKNOWN_INODE = -1
"""After a failure the file is opened afresh, since a new file can have the inode of a deleted one."""
AFTER_DAMAGE = "First move the file away. Then `e1brief restore` a backup, or let the workspace rebuild it."

Transaction: TypeAlias = sa.Connection
"""What `Ledger.reading` and `Ledger.writing` give. Code outside this package only passes it on."""


class LedgerError(E1briefError):
    """The database cannot be reached, read or written. The work itself is not at fault."""


class QueryError(E1briefError):
    """The database works, but refused a statement or a value. Trying the same again will not help."""


class Ledger:
    """Safe to share between threads. Close it before a fork."""

    def __init__(self, url: sa.URL, root: Path | None = None, *, read_only: bool = False) -> None:
        self.url = url
        self.root = root
        """The folder of its workspace, which need not exist on this host."""
        self.file = file_of(url)
        self._read_only = read_only
        self._engine = create_engine(url, read_only=read_only)
        self._inode: int | None = None
        self._modified = 0

    def reading(self) -> AbstractContextManager[Transaction]:
        """One consistent view. It blocks nobody."""
        return self._transaction(write=False)

    def writing(self) -> AbstractContextManager[Transaction]:
        """The only writer until the block ends, on either database. Keep it short, and never nest it."""
        return self._transaction(write=True)

    def close(self) -> None:
        """Drop the idle connections. The next transaction opens a new one."""
        self._engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def schema(self) -> str | None:
        with self._begin(write=False) as db:
            if not sa.inspect(db).has_table("alembic_version"):
                return None
            found: str | None = db.scalar(sa.text("SELECT version_num FROM alembic_version"))
        if found and found > SCHEMA:
            raise UsageError(f"the ledger {self} was written by a newer e1brief: upgrade this one")
        return found

    def damage(self) -> str | None:
        """What SQLite's quick check finds wrong with the file. PostgreSQL is not checked."""
        if self.file is None:
            return None
        with self.reading() as db:
            verdict = db.exec_driver_sql("PRAGMA quick_check(1)").scalar()
        return None if verdict == "ok" else str(verdict)

    def may_create_tables(self) -> bool:
        """Whether the PostgreSQL role may. For a file, the rights to its folder decide instead."""
        if self.file:
            return True
        with self.reading() as db:
            return bool(db.scalar(sa.text("SELECT has_schema_privilege(current_schema(), 'CREATE')")))

    @contextmanager
    def creating(self, schema: str) -> Iterator[Transaction]:
        """Make the tables of a new ledger, for the block to fill. If the block fails, none are left."""
        from e1brief.workers.ledger.migrations import upgrade

        with self._begin(write=True) as db:
            if sa.inspect(db).has_table("alembic_version"):
                remedy = "move the file away" if self.file else "use an empty database"
                raise UsageError(f"the ledger {self} exists already, and is never overwritten: {remedy}")
            upgrade(db, schema)
            yield db

    def migrate(self, schema: str = SCHEMA) -> None:
        inode = self._inode_now()
        if self.schema() != schema:
            from e1brief.workers.ledger.migrations import upgrade

            with self._begin(write=True) as db:
                upgrade(db, schema)
        self._inode = inode or self._inode_now()

    def __str__(self) -> str:
        return str(self.file or self.url.set(query={}).render_as_string(hide_password=True))

    def _transaction(self, *, write: bool) -> AbstractContextManager[Transaction]:
        if not self._read_only and (self._inode != self._inode_now() or self._was_overwritten()):
            # The file was deleted or restored under us: open connections would write into the void.
            self._detach_backup()
            self.close()
            self.migrate()
        return self._begin(write=write)

    def _detach_backup(self) -> None:
        """This comes before closing, since the last connection to close writes its log into the file."""
        if self.file and is_backup(self.file):
            with suppress(OSError), FileLock(f"{self.file}.lock"):
                drop_stale_log(self.file)

    def _was_overwritten(self) -> bool:
        """Whether a backup was copied over the file. Otherwise only checkpoints change its time."""
        with suppress(OSError):
            if self.file and (modified := self.file.stat().st_mtime_ns) != self._modified:
                if is_backup(self.file):
                    return True
                self._modified = modified
        return False

    def _inode_now(self) -> int | None:
        try:
            return self.file.stat().st_ino if self.file else None
        except OSError:
            return None

    @contextmanager
    def _begin(self, *, write: bool) -> Iterator[Transaction]:
        try:
            with self._engine.begin() as db:
                db.exec_driver_sql(self._opening(write=write))
                yield db
        except (sa.exc.IntegrityError, sa.exc.ProgrammingError, sa.exc.DataError) as error:
            raise QueryError(f"the ledger {self} refused a query: {_cause(error)}") from error
        except (sa.exc.DBAPIError, sa.exc.TimeoutError) as error:
            if self.file:
                self._inode = UNKNOWN_INODE
            raise LedgerError(f"cannot use the ledger {self}: {_cause(error)}") from error

    def _opening(self, *, write: bool) -> str:
        # A plain BEGIN that later writes fails at once in SQLite if another writer got in between.
        if self.file:
            return "BEGIN IMMEDIATE" if write else "BEGIN"
        # A host that vanishes in mid-transaction must not keep the writers' lock.
        limit = f"SET LOCAL idle_in_transaction_session_timeout = '{BUSY_SECONDS}s'"
        if write and not self._read_only:
            return f"{limit}; SELECT pg_advisory_xact_lock({WRITERS_LOCK})"
        return f"SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY; {limit}"


def _cause(error: sa.exc.SQLAlchemyError) -> str:
    original = getattr(error, "orig", error)
    cause = " ".join(str(original).split())
    if getattr(original, "sqlite_errorcode", None) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return f"{cause}. {AFTER_DAMAGE}"
    return cause


def ledger_url(root: Path) -> sa.URL:
    """`E1BRIEF_DATABASE_URL`, or else the SQLite file of the workspace at `root`."""
    given = Environment().database_url
    if given is None:
        return sa.URL.create("sqlite", database=str(root.absolute() / LEDGER))
    expected = "E1BRIEF_DATABASE_URL must be postgresql://user:password@host/name or sqlite:////path"
    try:
        url = sa.make_url(given.get_secret_value())
    except (sa.exc.ArgumentError, ValueError):
        raise UsageError(expected) from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database and url.database != ":memory:":
        return url
    raise UsageError(expected)


def open_ledger(root: Path) -> Ledger:
    """The workspace's ledger, created or migrated as needed. Many processes may do this at once."""
    ledger = Ledger(ledger_url(root), root)
    ledger.migrate()
    return ledger


def find_ledger(root: Path) -> Ledger | None:
    """The ledger for reading only, or None where there is none yet. It creates no file."""
    ledger = Ledger(ledger_url(root), root, read_only=True)
    if ledger.file and not ledger.file.is_file():
        return None
    found = ledger.schema()
    if found and found < READABLE:
        raise UsageError(
            f"the ledger {ledger} is from an older e1brief: `e1brief run` or `serve` migrates it"
        )
    return ledger if found else None


def upsert(db: Transaction, table: sa.Table, **values: Any) -> None:
    """Insert a row, or set these columns on the row with the same primary key."""
    # Both databases spell this clause alike, but SQLAlchemy has a construct for each.
    if db.dialect.name == "sqlite":
        statement: Any = sqlite_insert(table)
    else:
        from sqlalchemy.dialects.postgresql import insert

        statement = insert(table)
    changes = {name: statement.excluded[name] for name in values}
    db.execute(statement.on_conflict_do_update(index_elements=table.primary_key, set_=changes), values)
