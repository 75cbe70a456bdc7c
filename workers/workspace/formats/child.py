"""Runs a converter in a child process, so that one that hangs or crashes costs only its file.

A child is kept for the next file, because loading the libraries takes longer than most conversions.
"""

import atexit
import logging
import os
import pickle
import resource
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from e1brief.pipeline.text.limits import Unreadable

PROCESSOR_SECONDS = 30
"""The limit counts processor time, so that a busy machine refuses no more files than an idle one."""
CLOCK_FACTOR = 6
"""A child that waits instead of working is ended after this many times the limit."""
MOST_MEMORY = 2 * 2**30
IDLE_SECONDS = 20

Converter = Callable[[bytes], str]

_idle: list[tuple[float, "subprocess.Popen[bytes]"]] = []
"""The children that wait for a file, each with the time since when."""


def convert_in_child(converter: Converter, data: bytes) -> str:
    """Any failure raises Unreadable. The converter must be one that can be pickled."""
    child = _take_child()
    assert child.stdin
    assert child.stdout
    try:
        pickle.dump((converter, data, PROCESSOR_SECONDS), child.stdin)
        child.stdin.flush()
        result: str | Unreadable = pickle.load(child.stdout)
    except (EOFError, OSError, pickle.UnpicklingError):
        if _end(child) in (-signal.SIGPROF, -signal.SIGALRM):
            raise Unreadable(f"it could not be converted within {PROCESSOR_SECONDS:g} s") from None
        raise Unreadable("its converter crashed") from None
    except BaseException:
        _end(child)
        raise
    _idle.append((time.monotonic(), child))
    if isinstance(result, Unreadable):
        raise result
    return result


def _take_child() -> "subprocess.Popen[bytes]":
    with suppress(IndexError):
        while True:
            since, child = _idle.pop()
            if time.monotonic() - since < IDLE_SECONDS / 2 and child.poll() is None:
                return child
            _end(child)
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # Ctrl-C must not read as a damaged file.
    )


def _end(child: "subprocess.Popen[bytes]") -> int:
    child.kill()
    with suppress(OSError):
        child.communicate()
    return child.wait()


@atexit.register
def end_idle_children() -> None:
    while _idle:
        _end(_idle.pop()[1])


os.register_at_fork(after_in_child=_idle.clear)


def _serve_parent() -> None:
    """The timers' signals end this process, even in C code and even if the parent was killed."""
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    logging.disable()
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    for timer in (signal.SIGALRM, signal.SIGPROF):
        signal.signal(timer, signal.SIG_DFL)
    while True:
        signal.setitimer(signal.ITIMER_REAL, IDLE_SECONDS)
        converter, data, seconds = pickle.load(sys.stdin.buffer)
        signal.setitimer(signal.ITIMER_REAL, seconds * CLOCK_FACTOR)
        signal.setitimer(signal.ITIMER_PROF, seconds)
        result = _result(converter, data)
        signal.setitimer(signal.ITIMER_PROF, 0)
        pickle.dump(result, answers)
        answers.flush()


def _result(converter: Converter, data: bytes) -> str | Unreadable:
    try:
        return converter(data)
    except Unreadable as refusal:
        return refusal
    except RecursionError:
        return Unreadable("it is nested too deeply")
    except MemoryError:
        return Unreadable(f"converting it takes more than {MOST_MEMORY >> 30} GB of memory")
    except Exception as error:  # noqa: BLE001 - the libraries raise errors of every kind on damaged files
        return Unreadable(f"it is damaged or cut off ({type(error).__name__})")


if __name__ == "__main__":
    _serve_parent()
