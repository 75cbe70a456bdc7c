"""A time limit that holds under Celery and without it."""

import faulthandler
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

HARD_MARGIN = 10
STDERR = 2


class OutOfTime(BaseException):
    """A job took too long. This is no `Exception`, so that the code under the limit cannot swallow it."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise OutOfTime, and end the process if it is stuck in C code. Only the main thread can be limited.

    Time spent under an inner limit does not count against the outer one.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def expire(*_: object) -> NoReturn:
        raise OutOfTime(f"it took more than {seconds:g} s")

    handler = signal.signal(signal.SIGALRM, expire)
    outer, _ = signal.setitimer(signal.ITIMER_REAL, seconds)
    faulthandler.dump_traceback_later(seconds + HARD_MARGIN, exit=True, file=STDERR)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, outer)
        signal.signal(signal.SIGALRM, handler)
        faulthandler.cancel_dump_traceback_later()
        if outer:
            faulthandler.dump_traceback_later(outer + HARD_MARGIN, exit=True, file=STDERR)
