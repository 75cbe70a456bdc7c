"""Starts child processes, and takes them along when it ends, however it ends."""

import gc
import math
import multiprocessing
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Mapping
from multiprocessing.connection import Connection, wait
from multiprocessing.context import ForkContext, SpawnContext
from multiprocessing.process import BaseProcess
from typing import Self

import structlog

from e1brief.schemas.errors import E1briefError
from e1brief.workers.jobs.repeat import Repeat
from e1brief.workers.logs import configure_logging, get_logger, is_configured
from e1brief.workers.service.bell import Bell
from e1brief.workers.service.memory import release_freed_memory
from e1brief.workers.service.process import STOP_SIGNALS, stop_event

log = get_logger()

ChildMain = Callable[[], object]
Parts = Mapping[str, ChildMain]
RESTART_SECONDS = 2
STOP_SECONDS = 7


def is_spawning() -> bool:
    """Where Python spawns children by default, as on macOS, forking is not safe."""
    return multiprocessing.get_start_method() == "spawn"


def child_context() -> ForkContext | SpawnContext:
    return multiprocessing.get_context("spawn") if is_spawning() else multiprocessing.get_context("fork")


class Supervisor:
    """Runs child processes for the length of a `with` block.

    They are forked, and share the memory of all that this process has loaded. It must therefore have no
    thread that may hold a lock, and `before_start` must close its connections.
    """

    def __init__(self, before_start: Callable[[], object] = lambda: None) -> None:
        self.stop = stop_event()
        self._before_start = before_start
        self._context = child_context()
        self._children: dict[str, BaseProcess] = {}
        self._leaving: list[BaseProcess] = []
        self._started: dict[str, float] = {}
        self._signals = Bell()
        signal.set_wakeup_fd(self._signals.pull.fileno(), warn_on_full_buffer=False)
        # Only this process may hold the writing end, so that the pipe closes when it dies.
        self._lifeline, held = self._context.Pipe(duplex=False)
        os.register_at_fork(after_in_child=held.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for child in self._children.values():
            child.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        for child in (*self._children.values(), *self._leaving):
            child.join(max(deadline - time.monotonic(), 0))
            child.kill()
            child.join()

    def may_start(self, name: str) -> bool:
        """Tell whether the part is not running, and has not failed just now."""
        is_rested = time.monotonic() >= self._started.get(name, -math.inf) + RESTART_SECONDS
        return is_rested and name not in self._children

    def start_missing(self, parts: Parts) -> None:
        for name, part in parts.items():
            if not self.may_start(name):
                continue
            self._started[name] = time.monotonic()
            child = self._context.Process(target=run_child, args=(part, self._lifeline), name=name)
            self._before_start()
            gc.freeze()  # A collection writes to every object, and would give the child a copy of them all.
            try:
                child.start()
                self._children[name] = child
            except OSError as error:
                log.error("cannot run", part=name, error=str(error))

    def dismiss(self, name: str) -> None:
        """Let the part finish its task and end. Its name is free at once."""
        if child := self._children.pop(name, None):
            child.terminate()
            self._leaving.append(child)

    def wait(self, seconds: float, *sockets: socket.socket) -> None:
        """Return after that long, or as soon as a child ends, a signal comes or a socket can be read."""
        ends = [child.sentinel for child in self._children.values()]
        wait([self._signals.sound, *sockets, *ends], seconds)
        self._signals.has_rung()
        self._leaving = [child for child in self._leaving if child.is_alive()]
        for name, child in list(self._children.items()):
            if (exit_code := child.exitcode) is not None:
                del self._children[name]
            if exit_code and not self.stop.is_set():
                log.error("a part died, and is restarted", part=name, exit_code=exit_code)


def supervise(parts: Parts) -> None:
    """Keep the parts running until SIGTERM or SIGINT."""
    with Supervisor() as supervisor:
        while not supervisor.stop.is_set():
            supervisor.start_missing(parts)
            supervisor.wait(RESTART_SECONDS)


def run_child(part: ChildMain, lifeline: "Connection | None" = None) -> None:
    """Run the part in a process that `multiprocessing` has started. An only child needs no `lifeline`."""
    structlog.contextvars.clear_contextvars()
    signal.set_wakeup_fd(-1)
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, args=(lifeline,), daemon=True).start()
    if not is_configured():
        configure_logging()
    try:
        with Repeat(release_freed_memory, 5, at_once=False):
            part()
    except (E1briefError, OSError) as error:
        log.error("cannot run", part=multiprocessing.current_process().name, error=str(error))
        sys.exit(1)


def _end_with_parent(lifeline: "Connection | None") -> None:
    """A parent that is killed outright cannot stop its children, so each watches for that."""
    if parent := multiprocessing.parent_process():
        wait([lifeline or parent.sentinel])
        os.kill(os.getpid(), signal.SIGKILL)
