"""Runs jay's and flyp's stages for the coming days in other processes, while this one decides the day."""

import hashlib
import multiprocessing
import os
import signal
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, suppress

from e1brief.pipeline.evidence.weigh import weigh_note
from e1brief.pipeline.notes.note import read_note
from e1brief.schemas.evidence import Evidence
from e1brief.schemas.notes import Reading
from e1brief.schemas.settings import Settings
from e1brief.workers.children import end_with_parent

Prepared = tuple[Reading, tuple[Evidence, ...]]

WORTH_STARTING = 200_000
"""Fewer bytes than this are read sooner than a process starts."""
MOST_PROCESSES = 3
"""These read faster than a day is decided."""


def spare_processes() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 1
    return min(cores - 1, MOST_PROCESSES)


class ReadAhead:
    """Only ever saves time: whatever it fails to prepare, the caller reads itself.

    It forks, so a program with threads must give it no processes.
    """

    def __init__(self, settings: Settings, processes: int) -> None:
        self.processes = processes
        self._settings = settings
        self._pools = ExitStack()
        self._submit: Callable[[bytes], Future[Prepared]] | None = None
        self._begun: dict[str, tuple[bytes, Future[Prepared]]] = {}
        self._taken_back: dict[str, Prepared] = {}

    def begin(self, notes: Sequence[bytes]) -> None:
        if self._submit is None and sum(map(len, notes)) < WORTH_STARTING:
            return
        try:
            self._submit = self._submit or self._start()
        except (OSError, NotImplementedError):
            self.processes = 0
            return
        for data in notes:
            if (digest := hashlib.sha256(data).hexdigest()) not in self._begun:
                self._begun[digest] = data, self._submit(data)

    def take(self, digest: str) -> Prepared | None:
        if digest not in self._begun:
            return self._taken_back.pop(digest, None)
        _, result = self._begun.pop(digest)
        if result.cancel():
            return None
        while not result.done() and self._take_one_back():
            pass
        with suppress(BrokenExecutor):
            return result.result()
        return None

    def close(self) -> None:
        self._pools.close()

    def _start(self) -> Callable[[bytes], Future[Prepared]]:
        helpers = ProcessPoolExecutor(self.processes, multiprocessing.get_context("fork"), _settle_in)
        self._pools.enter_context(helpers).submit(int)  # Forks now, before there are threads.
        # Notes wait in a pool of threads, where they can be taken back. A pool of processes that has
        # a cancelled task hangs in Python 3.11 when one of them dies.
        waiting = ThreadPoolExecutor(2 * self.processes)
        self._pools.callback(waiting.shutdown, cancel_futures=True)

        def by_helper(data: bytes) -> Prepared:
            return helpers.submit(_prepare, data, self._settings).result()

        return lambda data: waiting.submit(by_helper, data)

    def _take_one_back(self) -> bool:
        """Rather than wait, prepare a note that no helper has started on."""
        for digest, (data, result) in self._begun.items():
            if result.cancel():
                del self._begun[digest]
                self._taken_back[digest] = _prepare(data, self._settings)
                return True
        return False


def _settle_in() -> None:
    end_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _prepare(data: bytes, settings: Settings) -> Prepared:
    reading = read_note(data)
    return reading, weigh_note(reading, settings)
