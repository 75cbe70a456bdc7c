"""The text of a cited note or document, as the brief saw it where that is known."""

import datetime as dt
import os
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from e1brief.ops.archive.shelf import Shelf, ask_ledger
from e1brief.pipeline.text.decode import decode
from e1brief.pipeline.windows import cutoff_on
from e1brief.schemas.document import Snapshot
from e1brief.workers.ledger.briefs import BriefRecord
from e1brief.workers.ledger.documents import document_at
from e1brief.workers.ledger.frozen import load_document
from e1brief.workers.ledger.notes import note_bytes
from e1brief.workers.workspace.documents import read_snapshot
from e1brief.workers.workspace.files import on_disk, read_text
from e1brief.workers.workspace.git_history import git_snapshot
from e1brief.workers.workspace.layout import INBOX, is_litter, is_text_name
from e1brief.workers.workspace.settings import Workspace


class CitedText(NamedTuple):
    text: str
    as_it_stood: bool
    """False where it is the file as it is now, whose lines may have moved since."""


def is_citable(workspace: Workspace, topic: str, path: str) -> bool:
    """Whether the path, as spelt, is that of a note or of the topic's document."""
    document = workspace.settings.topics[topic].document
    if path == document:
        return True
    parts = path.split("/")
    below = next((folder for folder in (INBOX, document) if path.startswith(f"{folder}/")), None)
    if below is None or "\0" in path or not is_text_name(parts[-1]):
        return False
    # Litter includes `.` and `..`.
    return all(part and not is_litter(part) for part in parts[below.count("/") + 1 :])


def cited_text(workspace: Workspace, topic: str, day: dt.date, path: str) -> CitedText | None:
    """None for anything but a note or the document. Raises Unreadable."""
    if not is_citable(workspace, topic, path) or _leads_elsewhere(workspace, topic, path):
        return None
    entry = Shelf(workspace).entry(topic, day)
    record = entry.source if entry and isinstance(entry.source, BriefRecord) else None
    exists = os.path.lexists(on_disk(workspace.root, path))
    if path.startswith(f"{INBOX}/") and (record or not exists):
        data = ask_ledger(workspace.root, lambda db: note_bytes(db, path, topic, day))
        if data is not None:
            return CitedText(decode(data).text, as_it_stood=True)
    if not path.startswith(f"{INBOX}/"):
        for file in snapshot.files if (snapshot := _document_then(workspace, topic, day, record)) else ():
            if file.path == path:
                return CitedText(file.text, as_it_stood=True)
    return CitedText(read_text(workspace.root, path), as_it_stood=False) if exists else None


def _leads_elsewhere(workspace: Workspace, topic: str, path: str) -> bool:
    """A link named like a note may point at the settings, which hold webhook addresses."""
    real, root = _real(workspace, path), workspace.root
    document = workspace.settings.topics[topic].document
    for folder in (INBOX, document, str(PurePosixPath(document).parent)):
        top = _real(workspace, folder)
        if top != root and top.is_relative_to(root) and real.is_relative_to(top) and is_text_name(real.name):
            return False
    return real != on_disk(root, document)


def _real(workspace: Workspace, path: str) -> Path:
    return Path(os.path.realpath(on_disk(workspace.root, path)))


def _document_then(
    workspace: Workspace, topic: str, day: dt.date, record: BriefRecord | None
) -> Snapshot | None:
    if record:
        return ask_ledger(workspace.root, lambda db: load_document(db, record))
    cutoff = cutoff_on(day, workspace.settings)
    return ask_ledger(workspace.root, lambda db: document_at(db, topic, cutoff)) or git_snapshot(
        workspace.root, read_snapshot(workspace, topic), cutoff
    )
