"""Gives freed memory back to the system."""

import ctypes

_TRIM = getattr(ctypes.CDLL(None), "malloc_trim", None)


def release_freed_memory() -> None:
    """Ask glibc to return freed memory, which it would otherwise keep. Other C libraries lack this call."""
    if _TRIM:
        _TRIM(0)
