"""Tells when a file has stopped changing."""

import datetime as dt
import time
from collections.abc import Callable, Collection
from typing import NamedTuple

from e1brief.workers.workspace.files import FileState

SCAN_SECONDS = 1
"""A file may change between our reading of the clock and of its times."""


class _Changing(NamedTuple):
    signature: str
    still_since: float
    """On the monotonic clock."""
    noticed: dt.datetime


class Settling:
    """Remembers the files that are still changing."""

    def __init__(self, timer: Callable[[], float] = time.monotonic) -> None:
        self._timer = timer
        self._files: dict[str, _Changing] = {}

    def settled(self, name: str, state: FileState, now: dt.datetime, seconds: float) -> bool:
        """Tell whether the file has been still for `seconds`, by its own time or since we first saw it so.

        The second way is for a file server whose clock is ahead of ours.
        """
        age = now.timestamp() - state.changed
        # A fresh file is dated by its own change, so that one dropped just before a cutoff makes it.
        # A time that is well ahead of ours tells nothing, and the file gets the benefit of the doubt.
        fresh = dt.timedelta(seconds=min(max(age, 0), seconds) if age >= -SCAN_SECONDS else seconds)
        entry = self._files.get(name) or _Changing(state.signature, self._timer(), now - fresh)
        still_since = entry.still_since if entry.signature == state.signature else self._timer()
        self._files[name] = _Changing(state.signature, still_since, min(entry.noticed, now))
        return max(age, self._timer() - still_since) >= seconds

    def noticed(self, name: str) -> dt.datetime:
        return self._files[name].noticed

    def keep_only(self, names: Collection[str]) -> None:
        self._files = {name: entry for name, entry in self._files.items() if name in names}
