"""Copies the ledger, from either database, into one SQLite file while the pipeline runs, and back."""

import os
import tempfile
from pathlib import Path

import sqlalchemy as sa

from e1brief.schemas.errors import UsageError
from e1brief.workers.ledger.connection import AFTER_DAMAGE, SCHEMA, Ledger, LedgerError, Transaction
from e1brief.workers.ledger.replaced_file import BACKUP_MARK, mark_file

NOT_COPIED = ("alembic_version", "heartbeats", "results")
ROWS_AT_ONCE = 50


def back_up(ledger: Ledger, target: Path) -> None:
    """Write a copy of the ledger as it is at one instant. The copy is a ledger of the same schema."""
    if os.path.lexists(target):
        raise UsageError(f"{target} exists already: a backup never overwrites")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".backup-", dir=target.parent) as folder:
        draft = Path(folder, "ledger.db")
        with Ledger(sa.URL.create("sqlite", database=str(draft))) as copy:
            copy.migrate(ledger.schema() or SCHEMA)
            with ledger.reading() as source, copy.writing() as db:
                copy_tables(source, db)
        mark_file(draft, BACKUP_MARK)
        draft.replace(target)


def restore_backup(backup: Path, ledger: Ledger) -> None:
    """Make a ledger that does not exist yet, on either database, out of a backup."""
    if not backup.is_file():
        raise UsageError(f"the backup {backup} is not a file")
    with Ledger(sa.URL.create("sqlite", database=str(backup)), read_only=True) as copy:
        schema = _schema_of_backup(copy)
        with copy.reading() as source, ledger.creating(schema) as db:
            copy_tables(source, db)
    ledger.migrate()


def _schema_of_backup(copy: Ledger) -> str:
    try:
        schema, damage = copy.schema(), copy.damage()
    except LedgerError as error:
        raise UsageError(str(error).removesuffix(AFTER_DAMAGE)) from error
    if damage or schema is None:
        raise UsageError(f"{copy} is damaged: {damage}" if damage else f"{copy} holds no ledger")
    return schema


def copy_tables(source: Transaction, target: Transaction) -> None:
    schema = sa.MetaData()
    schema.reflect(target)
    for table in schema.sorted_tables:
        if table.name not in NOT_COPIED:
            rows = source.execute(table.select().execution_options(yield_per=ROWS_AT_ONCE))
            for batch in rows.mappings().partitions():
                target.execute(table.insert(), [dict(row) for row in batch])
            _continue_numbering(target, table)


def _continue_numbering(db: Transaction, table: sa.Table) -> None:
    """PostgreSQL does not count rows that came with their ids, and would give those ids out again."""
    if db.dialect.name == "postgresql" and (column := table.autoincrement_column) is not None:
        sequence = sa.func.pg_get_serial_sequence(table.name, column.name)
        db.execute(sa.select(sa.func.setval(sequence, sa.func.max(column))))
