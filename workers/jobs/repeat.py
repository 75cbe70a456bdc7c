"""Repeats an action in a background thread, and keeps its failures from ending that thread."""

import threading
from collections.abc import Callable
from typing import Self

from e1brief.schemas.errors import E1briefError
from e1brief.workers.logs import get_logger

log = get_logger()


class LogFailures:
    """Calls an action, and logs a failure instead of raising it. The same failure is logged only once."""

    def __init__(self, action: Callable[[], object]) -> None:
        self._action = action
        self.failure: str | None = None

    def __call__(self) -> None:
        try:
            self._action()
        except Exception as error:
            if str(error) != self.failure:
                expected = isinstance(error, E1briefError | OSError)
                log.error("failed, and will be tried again", error=str(error), exc_info=not expected)
            self.failure = str(error)
        else:
            self.failure = None


class Repeat:
    """Runs the action every so often for the length of a `with` block."""

    def __init__(self, action: Callable[[], object], seconds: float, *, at_once: bool = True) -> None:
        self.busy = threading.Lock()
        """Held while the action runs."""
        self._action = LogFailures(action)
        self._stopped = threading.Event()
        self._thread = threading.Thread(
            target=self._loop, args=(0 if at_once else seconds, seconds), daemon=True
        )

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        # An action that hangs on the network is left behind: the ledger knows what it had not finished.
        self._thread.join(2)

    def _loop(self, pause: float, seconds: float) -> None:
        while not self._stopped.wait(pause):
            with self.busy:
                self._action()
            pause = seconds
