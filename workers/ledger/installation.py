"""The name that tells this installation's feeds from those of any other.

It is kept in the ledger and in a file beside the briefs, so that it outlasts the loss of either.
"""

import datetime as dt
import uuid
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from e1brief.pipeline.text.decode import Unreadable
from e1brief.schemas.base import Model
from e1brief.workers.ledger.briefs import brief_records
from e1brief.workers.ledger.connection import Ledger, Transaction
from e1brief.workers.ledger.named_values import get_value, put_value
from e1brief.workers.workspace.files import on_disk, read_file, write_atomic
from e1brief.workers.workspace.layout import STATE_FOLDER

NAME = "installation"
FILE = f"{STATE_FOLDER}/installation.json"


class Installation(Model):
    id: uuid.UUID
    published_before: dict[str, dt.date]
    """By topic, the last day that was published before it had this id."""


def installation_in_ledger(db: Transaction) -> Installation | None:
    return get_value(db, NAME, Installation)


def installation_in_folder(root: Path) -> Installation | None:
    with suppress(Unreadable, ValidationError):
        return Installation.model_validate_json(read_file(root, FILE))
    return None


def name_installation(root: Path, ledger: Ledger, days_in_files: list[tuple[str, dt.date]]) -> None:
    """Give it an id unless it has one. `days_in_files` are the briefs that the ledger may have lost."""
    in_folder = installation_in_folder(root)
    with ledger.writing() as db:
        installation = in_folder or installation_in_ledger(db)
        if installation is None:
            written = [(record.topic, record.date) for record in brief_records(db) if record.written]
            last_days = dict(sorted([*written, *days_in_files]))
            installation = Installation(id=uuid.uuid4(), published_before=last_days)
        put_value(db, NAME, installation)
    if in_folder is None:
        write_atomic(on_disk(root, FILE), installation.model_dump_json().encode())
