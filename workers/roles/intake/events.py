"""File events, which only say that a scan is worth making now."""

import os
import threading
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from e1brief.workers.logs import get_logger
from e1brief.workers.workspace.layout import CARDS, INBOX, KNOWLEDGE

log = get_logger()

# Without the events for opening and reading, or each scan would cause the next.
CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
    events.EventsLostEvent,
]


class FileEvents(events.FileSystemEventHandler):
    def __init__(self, root: Path) -> None:
        self.happened = threading.Event()
        self._root = root
        self._observer: BaseObserver | None = None
        self._watched: dict[Path, int] = {}

    def dispatch(self, event: events.FileSystemEvent) -> None:
        if isinstance(event, events.DirCreatedEvent | events.DirMovedEvent):
            # watchdog does not look inside a folder that was moved in from elsewhere.
            self._watched = {}
        self.happened.set()

    def keep_watching(self) -> None:
        """Start over if a folder has appeared or was replaced, or the observer has died."""
        # The root is not watched in depth: it holds the ledger, and often a git repository.
        folders = [self._root, *(self._root / name for name in (INBOX, KNOWLEDGE, CARDS))]
        present = {folder: folder.stat().st_ino for folder in folders if folder.is_dir()}
        if present == self._watched and (self._observer is None or self._observer.is_alive()):
            return
        self.stop()
        self._watched, observer = present, Observer()
        try:
            observer.start()
            for folder in present:
                observer.schedule(
                    self, os.fspath(folder), recursive=folder != self._root, event_filter=CHANGES
                )
        except OSError as error:
            log.warning("no file events, so changes are found by rescans alone", error=str(error))
        self._observer = observer
        self.happened.set()  # Nobody was watching for a moment.

    def stop(self) -> None:
        if self._observer:
            self._observer.stop()
        self._observer, self._watched = None, {}
