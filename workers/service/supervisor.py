"""Keeps child processes running, and takes them along when it ends, however it ends."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from multiprocessing.process import BaseProcess

from e1brief.schemas.errors import E1briefError
from e1brief.workers.logs import configure_logging, get_logger, is_configured
from e1brief.workers.service.process import stop_event

log = get_logger()

ChildMain = Callable[[], object]
RESTART_SECONDS = 2
STOP_SECONDS = 7


def supervise(parts: Mapping[str, ChildMain], preload: Sequence[str]) -> None:
    """Run the parts until SIGTERM or SIGINT. They fork from a clean process that has imported `preload`.

    Where Python spawns by default, as on macOS, forking is not safe, and they are spawned instead.
    """
    stop = stop_event()
    spawning = multiprocessing.get_start_method() == "spawn"
    context = multiprocessing.get_context("spawn") if spawning else multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(list(preload))
    children: dict[str, tuple[BaseProcess, float]] = {}
    try:
        while not stop.is_set():
            for name, part in parts.items():
                child, started = children.get(name, (None, 0.0))
                if child and (child.is_alive() or time.monotonic() < started + RESTART_SECONDS):
                    continue
                if child:
                    log.error("a part died, and is restarted", part=name, exit_code=child.exitcode)
                child = context.Process(target=run_child, args=(part,), name=name)
                child.start()
                children[name] = child, time.monotonic()
            time.sleep(0.1)
    finally:
        _stop([child for child, _ in children.values()])


def run_child(part: ChildMain) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if not is_configured():
        configure_logging()
    try:
        part()
    except (E1briefError, OSError) as error:
        log.error("cannot run", part=multiprocessing.current_process().name, error=str(error))
        sys.exit(1)


def _end_with_parent() -> None:
    """A parent that is killed outright cannot stop its children, so each watches for that."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGKILL)


def _stop(children: Sequence[BaseProcess]) -> None:
    for child in children:
        child.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    for child in children:
        child.join(max(deadline - time.monotonic(), 0))
        child.kill()
        child.join()
