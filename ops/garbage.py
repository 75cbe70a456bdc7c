"""Tunes the garbage collector for commands that allocate much."""

import gc

ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


def collect_garbage_rarely(allocations: int = ALLOCATIONS_BETWEEN_COLLECTIONS) -> None:
    """Importing modules and reading notes make millions of small objects, and hardly any cycles."""
    gc.set_threshold(allocations)
