"""Gives freed memory back to the system."""

import ctypes

_TRIM = getattr(ctypes.CDLL(None), "malloc_trim", None)


def release_freed_memory() -> None:
    """glibc keeps for ever what a busy moment once needed, unless it is asked. Others need no asking."""
    if _TRIM:
        _TRIM(0)
