"""Finds the notes in the inboxes, and the text files of any other folder of the workspace."""

import datetime as dt
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from e1brief.pipeline.text.decode import Unreadable
from e1brief.workers.clock import now
from e1brief.workers.workspace.files import FileState, cause, locate, on_disk, shown
from e1brief.workers.workspace.layout import INBOX, is_litter, is_text_name
from e1brief.workers.workspace.note_content import note_markdown

LEFT_BY_TOOLS = re.compile(
    r"^(?:thumbs\.db|ehthumbs\.db|desktop\.ini|icon\r)$"
    r"|(?:~|:zone\.identifier|\.(?:te?mp|sw[a-p]|bak|orig|lock|part|partial|filepart|(?:cr)?download|!sync))$",
    re.IGNORECASE,
)
PAGE_RESOURCES = re.compile(r"(.+)[_.]files")
"""The folder in which a browser saves the pictures, scripts and frames of the page beside it."""


class NoteFile(NamedTuple):
    path: str
    size: int
    mtime_ns: int
    state: FileState
    error: str | None = None
    """Set where `path` is a folder that cannot be listed."""

    @property
    def modified(self) -> dt.datetime:
        """A time ahead of the clock, as on a skewed mount, counts as now."""
        return dt.datetime.fromtimestamp(min(max(self.mtime_ns // 10**9, 0), int(now().timestamp())), dt.UTC)


def list_notes(root: Path) -> list[NoteFile]:
    """Every file in the inboxes but litter, whether its format can be read or not."""
    return list_files(root, INBOX)


def list_files(root: Path, folder: str) -> list[NoteFile]:
    return _list(root, folder, is_note_name)


def is_note_name(name: str) -> bool:
    return not is_litter(name) and not LEFT_BY_TOOLS.search(name)


def list_texts(root: Path, folder: str) -> list[NoteFile]:
    """Everything below the folder that is named like text, sorted by path. Nothing is opened."""
    return _list(root, folder, is_text_name)


def read_note_file(root: Path, file: NoteFile, *, verify: bool = False) -> bytes:
    """Give the note as Markdown, whatever its format."""
    if file.error:
        raise Unreadable(file.error)
    return note_markdown(root, file.path, verify=verify)


def _list(root: Path, folder: str, wanted: Callable[[str], bool]) -> list[NoteFile]:
    return sorted(_walk(root, folder, wanted)) if os.path.lexists(on_disk(root, folder)) else []


def _walk(root: Path, top: str, wanted: Callable[[str], bool]) -> Iterator[NoteFile]:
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
            if not _is_folder(entry):
                if wanted(name):
                    yield _described(root, f"{folder}/{name}", entry)
            elif not is_litter(name) and not _belongs_to_a_page(entry):
                waiting.insert(0 if entry.is_symlink() else len(waiting), f"{folder}/{name}")


def _belongs_to_a_page(folder: os.DirEntry[str]) -> bool:
    page = PAGE_RESOURCES.fullmatch(folder.path)
    return page is not None and any(os.path.lexists(page[1] + ending) for ending in (".html", ".htm"))


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False


def _described(root: Path, path: str, entry: os.DirEntry[str] | None = None) -> NoteFile:
    file = entry or on_disk(root, path)
    for follow in (True, False):
        try:
            status = file.stat(follow_symlinks=follow)
        except OSError:
            continue
        return NoteFile(path, status.st_size, status.st_mtime_ns, FileState.of(status))
    return NoteFile(path, 0, 0, FileState("missing", 0))
