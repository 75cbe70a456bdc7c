"""Reads a topic's living document, a file or a folder of chapters, as it is now."""

import os
from collections.abc import Iterable, Sequence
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


def files_away(last: Snapshot | None, current: Snapshot) -> list[DocumentFile]:
    """List the files of the last snapshot that are missing or blank now.

    A chapter that was renamed, or merged into others, is not away. Nor is a document that another replaced.
    """
    there = {file.path for file in current.files if file.text.strip()}
    if last is None or (there and last.path != current.path):
        return []
    missing = (file for file in last.files if file.path not in there and file.text.strip())
    return [file for file in missing if not is_mostly_in([file], current.files)]


def completed(current: Snapshot, away: Sequence[DocumentFile]) -> Snapshot:
    """Put the last version of the files that are away in their places."""
    if not away:
        return current
    files = {file.path: file for file in (*current.files, *away)}
    in_order = tuple(files[path] for path in sorted(files, key=natural_order))
    return Snapshot(path=current.path, files=in_order, origin="ledger")


def is_mostly_in(part: Iterable[DocumentFile], whole: Iterable[DocumentFile]) -> bool:
    """Whether more than half of the lines of `part` stand in `whole`."""
    lines = _lines(part)
    return 2 * len(lines & _lines(whole)) > len(lines)


def _lines(files: Iterable[DocumentFile]) -> set[str]:
    return {line.strip() for file in files for line in file.text.splitlines()} - {""}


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
