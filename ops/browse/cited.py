"""Reads a cited note or document as the brief saw it, where that version is known."""

import datetime as dt
import os
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from e1brief.pipeline.text.decode import decode
from e1brief.workers.days.folder import FolderStore
from e1brief.workers.workspace.files import on_disk, read_text
from e1brief.workers.workspace.formats.table import needs_converting
from e1brief.workers.workspace.layout import INBOX, is_litter, is_text_name
from e1brief.workers.workspace.note_content import note_text
from e1brief.workers.workspace.settings import Workspace


class CitedText(NamedTuple):
    text: str
    as_it_stood: bool
    """It is false for the file as it is now, whose lines may have moved since."""


def is_citable(workspace: Workspace, topic: str, path: str) -> bool:
    """Tell by its spelling alone whether the path is that of a note or of the topic's document."""
    document = workspace.settings.topics[topic].document
    if path == document:
        return True
    parts = path.split("/")
    below = next((folder for folder in (INBOX, document) if path.startswith(f"{folder}/")), None)
    if below is None or "\0" in path or not _is_readable(parts[-1], below):
        return False
    # Litter includes `.` and `..`.
    return all(part and not is_litter(part) for part in parts[below.count("/") + 1 :])


def cited_text(store: FolderStore, topic: str, day: dt.date, path: str) -> CitedText | None:
    """Anything but a note or the document gives None. A file that cannot be read raises Unreadable."""
    workspace = store.workspace
    if not is_citable(workspace, topic, path) or _leads_elsewhere(workspace, topic, path):
        return None
    exists = os.path.lexists(on_disk(workspace.root, path))
    if not path.startswith(f"{INBOX}/"):
        document = store.document(topic, day)
        for file in document.files:
            if file.path == path:
                return CitedText(file.text, as_it_stood=document.origin != "current")
    elif (topic, day) in store.archive.records or not exists:
        data = store.archive.note_bytes(path, topic, day)
        if data is not None:
            return CitedText(decode(data).text, as_it_stood=True)
    read = note_text if path.startswith(f"{INBOX}/") else read_text
    return CitedText(read(workspace.root, path), as_it_stood=False) if exists else None


def _leads_elsewhere(workspace: Workspace, topic: str, path: str) -> bool:
    """A link named like a note may point at the settings, which hold webhook addresses."""
    real, root = _real(workspace, path), workspace.root
    document = workspace.settings.topics[topic].document
    for folder in (INBOX, document, str(PurePosixPath(document).parent)):
        top = _real(workspace, folder)
        if (
            top != root
            and top.is_relative_to(root)
            and real.is_relative_to(top)
            and _is_readable(real.name, folder)
        ):
            return False
    return real != on_disk(root, document)


def _is_readable(name: str, folder: str) -> bool:
    return is_text_name(name) or (folder == INBOX and needs_converting(name) and not is_litter(name))


def _real(workspace: Workspace, path: str) -> Path:
    return Path(os.path.realpath(on_disk(workspace.root, path)))
