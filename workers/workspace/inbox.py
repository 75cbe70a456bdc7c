"""Finds the notes in the inboxes, and the text files of any other folder of the workspace."""

import datetime as dt
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from e1brief.pipeline.text.decode import Unreadable
from e1brief.workers.workspace.files import cause, locate, on_disk, read_file, shown
from e1brief.workers.workspace.layout import INBOX, is_litter, is_text_name

LAST_PLAUSIBLE_SECOND = 2**33


class NoteFile(NamedTuple):
    path: str
    size: int
    mtime_ns: int
    error: str | None = None
    """Set where `path` is a folder that cannot be listed."""

    @property
    def modified(self) -> dt.datetime:
        return dt.datetime.fromtimestamp(min(max(self.mtime_ns // 10**9, 0), LAST_PLAUSIBLE_SECOND), dt.UTC)


def list_notes(root: Path) -> list[NoteFile]:
    return list_texts(root, INBOX)


def list_texts(root: Path, folder: str) -> list[NoteFile]:
    """Everything below the folder that is named like text, sorted by path. Nothing is opened."""
    return sorted(_walk(root, folder)) if os.path.lexists(on_disk(root, folder)) else []


def read_note_file(root: Path, file: NoteFile) -> bytes:
    if file.error:
        raise Unreadable(file.error)
    return read_file(root, file.path)


def _walk(root: Path, top: str) -> Iterator[NoteFile]:
    # Links to folders wait until the end, so that a folder with two names is listed under its own.
    waiting = [top]
    visited = {Path(os.path.realpath(root))}
    while waiting:
        folder = waiting.pop()
        try:
            real = locate(root, folder)
            entries = [] if real in visited else sorted(os.scandir(real), key=lambda e: os.fsencode(e.name))
        except (Unreadable, OSError) as error:
            reason = cause(error) if isinstance(error, OSError) else str(error)
            yield _described(root, folder)._replace(size=0, error=reason)
            continue
        visited.add(real)
        for entry in entries:
            name = shown(entry.name)
            if _is_folder(entry) and not is_litter(name):
                waiting.insert(0 if entry.is_symlink() else len(waiting), f"{folder}/{name}")
            elif is_text_name(name):
                yield _described(root, f"{folder}/{name}", entry)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    with suppress(OSError):
        return entry.is_dir()
    return False


def _described(root: Path, path: str, entry: os.DirEntry[str] | None = None) -> NoteFile:
    file = entry or on_disk(root, path)
    for follow in (True, False):
        with suppress(OSError):
            status = file.stat(follow_symlinks=follow)
            return NoteFile(path, status.st_size, status.st_mtime_ns)
    return NoteFile(path, 0, 0)
