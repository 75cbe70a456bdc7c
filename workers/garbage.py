"""Tunes the garbage collector for processes that allocate much."""

import gc

ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000
ALLOCATIONS_IN_A_REPLAY = 1_000_000
"""A replay keeps several days in memory, which every collection would search in vain."""


def collect_garbage_rarely(allocations: int = ALLOCATIONS_BETWEEN_COLLECTIONS) -> None:
    """Importing modules and reading notes make millions of small objects, and hardly any cycles."""
    gc.set_threshold(allocations)
