"""Reads a topic's living document, a file or a folder of chapters, as it is now."""

import os
from pathlib import Path

from e1brief.pipeline.text.decode import Unreadable
from e1brief.schemas.document import DocumentFile, Snapshot
from e1brief.schemas.errors import E1briefError
from e1brief.workers.workspace.files import on_disk, read_text
from e1brief.workers.workspace.inbox import list_texts
from e1brief.workers.workspace.layout import natural_order
from e1brief.workers.workspace.settings import Workspace


def read_snapshot(workspace: Workspace, topic: str) -> Snapshot:
    """Read the whole document. An unreadable part is an error, or all that it holds would be told as new."""
    document = workspace.settings.topics[topic].document
    files = tuple(_read(workspace.root, path) for path in document_paths(workspace.root, document))
    return Snapshot(path=document, files=files, origin="current" if files else "missing")


def document_paths(root: Path, document: str) -> list[str]:
    """The document's files in reading order."""
    place = on_disk(root, document)
    if place.is_dir():
        return sorted((file.path for file in list_texts(root, document)), key=natural_order)
    return [document] if os.path.lexists(place) else []


def _read(root: Path, path: str) -> DocumentFile:
    try:
        return DocumentFile(path=path, text=read_text(root, path))
    except Unreadable as error:
        raise E1briefError(f"the living document {path} cannot be read: {error}") from None
