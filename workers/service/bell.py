"""Lets one process wake another, which then need not look so often."""

import socket
from contextlib import suppress

MOST_RINGS = 1 << 16


class Bell:
    """Hand it to child processes as they start. Neither ringing nor listening ever blocks."""

    def __init__(self) -> None:
        self.sound, self.pull = socket.socketpair()
        self.pull.setblocking(False)  # `signal.set_wakeup_fd` insists on it.

    def ring(self) -> None:
        with suppress(BlockingIOError):
            self.pull.send(b"!", socket.MSG_DONTWAIT)

    def has_rung(self) -> bool:
        """Tell whether it has rung since the last call."""
        with suppress(BlockingIOError):
            return bool(self.sound.recv(MOST_RINGS, socket.MSG_DONTWAIT))
        return False
