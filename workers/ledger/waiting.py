"""Lets a process that starts while PostgreSQL is away wait for it."""

import re
import time
from pathlib import Path

from e1brief.workers.ledger.connection import Ledger, LedgerError, ledger_url
from e1brief.workers.logs import get_logger

log = get_logger()

RETRY_SECONDS = 1
# libpq gives no error code for a failed connection. In another language, a refusal is waited out too.
REFUSAL = re.compile(r"authentication failed|no password supplied|does not exist|no such database|pg_hba")


def wait_for_database(root: Path) -> None:
    """Return once PostgreSQL answers, or at once for SQLite. A wrong name or password raises LedgerError."""
    said = None
    with Ledger(ledger_url(root), root) as ledger:
        while ledger.file is None:
            try:
                ledger.schema()
                return
            except LedgerError as error:
                if REFUSAL.search(str(error)):
                    raise
                if str(error) != said:
                    said = str(error)
                    log.warning("waiting for the database", error=said)
            time.sleep(RETRY_SECONDS)
