"""Gets the Markdown of the files that a scan takes. The watcher converts and fetches in the background."""

import threading
from collections.abc import Callable, Collection
from concurrent.futures import Future
from contextlib import suppress
from functools import partial

from e1brief.pipeline.text.decode import Unreadable
from e1brief.schemas.settings import Settings
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.workspace.fetched_links import LINK_BYTES, UnfetchedLink, bare_link
from e1brief.workers.workspace.files import read_file
from e1brief.workers.workspace.formats.table import needs_converting
from e1brief.workers.workspace.inbox import NoteFile, read_note_file

AT_ONCE = 3


class NoteReader:
    """Without `background`, every file is ready at once, and `read` takes as long as it must."""

    def __init__(self, *, background: bool) -> None:
        self._background = background
        self._started: dict[str, tuple[str, Future[bytes]]] = {}
        """By path: the signature of the file when its reading began, and the result."""
        self._turns = threading.Semaphore(AT_ONCE)

    def is_ready(self, runtime: Runtime, settings: Settings, file: NoteFile) -> bool:
        """Tell whether `read` would return at once. If it would not, start the work."""
        if file.path in self._started and self._started[file.path][0] == file.state.signature:
            return self._started[file.path][1].done()
        self._started.pop(file.path, None)
        if not self._background or not _is_slow(runtime, settings, file):
            return True
        if self._turns.acquire(blocking=False):
            result: Future[bytes] = Future()
            self._started[file.path] = file.state.signature, result
            # A pool's threads would keep the process from stopping until a stuck file has used up its time.
            work = partial(_markdown, runtime, settings, file)
            threading.Thread(target=self._run, args=(work, result), daemon=True).start()
        return False

    def read(self, runtime: Runtime, settings: Settings, file: NoteFile) -> bytes:
        """It raises Unreadable for a file that is refused."""
        started = self._started.pop(file.path, None)
        return started[1].result() if started else _markdown(runtime, settings, file)

    @property
    def is_busy(self) -> bool:
        return bool(self._started)

    def keep_only(self, paths: Collection[str]) -> None:
        self._started = {path: started for path, started in self._started.items() if path in paths}

    def _run(self, work: Callable[[], bytes], result: Future[bytes]) -> None:
        try:
            result.set_result(work())
        except Exception as error:  # noqa: BLE001 - `read` raises it again in the watcher's thread
            result.set_exception(error)
        finally:
            self._turns.release()


def _is_slow(runtime: Runtime, settings: Settings, file: NoteFile) -> bool:
    if needs_converting(file.path):
        return True
    with suppress(Unreadable):
        return settings.verify and bool(bare_link(read_file(runtime.root, file.path, LINK_BYTES)))
    return False


def _markdown(runtime: Runtime, settings: Settings, file: NoteFile) -> bytes:
    try:
        return read_note_file(runtime.root, file, verify=settings.verify)
    except UnfetchedLink as link:
        if not settings.verify:
            raise
        from e1brief.workers.outside.bare_links import fetch_link  # Its HTTP client is slow to load.

        fetch_link(runtime.root, runtime.ledger, settings, file.path, link.url)
    return read_note_file(runtime.root, file, verify=True)
