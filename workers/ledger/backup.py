"""Copies the ledger, from either database, into one SQLite file while the pipeline runs."""

import os
import tempfile
from pathlib import Path

import sqlalchemy as sa

from e1brief.schemas.errors import UsageError
from e1brief.workers.ledger.connection import SCHEMA, Ledger, Transaction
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


def copy_tables(source: Transaction, target: Transaction) -> None:
    schema = sa.MetaData()
    schema.reflect(target)
    for table in schema.sorted_tables:
        if table.name not in NOT_COPIED:
            rows = source.execute(table.select().execution_options(yield_per=ROWS_AT_ONCE))
            for batch in rows.mappings().partitions():
                target.execute(table.insert(), [dict(row) for row in batch])
