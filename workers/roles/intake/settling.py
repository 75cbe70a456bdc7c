"""Tells when a file has stopped changing."""

import datetime as dt
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from e1brief.workers.workspace.files import on_disk


class FileState(NamedTuple):
    signature: str
    """Differs whenever the content may."""
    changed: float
    """When the file last changed, by its own account."""


def file_state(root: Path, path: str) -> FileState:
    try:
        status = on_disk(root, path).stat()
    except OSError as error:
        return FileState(f"error {error.errno}", 0)
    # The change time also moves when a tool rewrites a file and puts its old mtime back.
    signature = f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_ino}"
    return FileState(signature, status.st_ctime)


class Settling:
    """Remembers the files that are still changing."""

    def __init__(self) -> None:
        self._files: dict[str, tuple[str, dt.datetime, dt.datetime]] = {}

    def settled(self, name: str, state: FileState, now: dt.datetime, seconds: float) -> bool:
        """Tell whether the file has been still for `seconds`, by its own time or since we first saw it so.

        The second way is for a file server whose clock is ahead of ours.
        """
        # A fresh file is dated by its own change, so that one dropped just before a cutoff makes it.
        fresh = dt.timedelta(seconds=min(max(now.timestamp() - state.changed, 0), seconds))
        signature, still_since, noticed = self._files.get(name, (state.signature, now, now - fresh))
        if signature != state.signature:
            still_since = now
        self._files[name] = state.signature, still_since, noticed
        return now.timestamp() - min(state.changed, still_since.timestamp()) >= seconds

    def noticed(self, name: str) -> dt.datetime:
        return self._files[name][2]

    def keep_only(self, names: Collection[str]) -> None:
        self._files = {name: entry for name, entry in self._files.items() if name in names}
