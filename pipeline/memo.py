"""Caches for what `lru_cache` suits badly: values too large to hash or compare, and millions of words."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar, TypeVarTuple

Values = TypeVarTuple("Values")
Derived = TypeVar("Derived")

A_DAY = 1 << 12
"""More items or stories than a busy day holds. Every topic asks about the same ones."""


def by_identity(derive: Callable[[*Values], Derived]) -> Callable[[*Values], Derived]:
    """Give the same result for the very same objects, while they are among the latest used."""

    @wraps(derive)
    def cached(*values: *Values) -> Derived:
        if not (kept := slot(derive, *map(id, values))):
            # The objects are kept too, so that no others can take their ids.
            kept += derive(*values), values
        derived: Derived = kept[0]
        return derived

    return cached


@lru_cache(maxsize=8 * A_DAY)
def slot(derive: object, *ids: int) -> list[Any]:
    """The place for one result. It is empty at first, and is dropped once it is the least recently used."""
    return []


def forget_identities() -> None:
    """Drop all that `by_identity` keeps, once its objects will not be asked about again."""
    slot.cache_clear()


class WordCache(dict[str, Derived]):
    """Derives a value for each word that it is asked for. A hit costs half of what `lru_cache` takes."""

    def __init__(self, derive: Callable[[str], Derived], most: int) -> None:
        self._derive, self._most = derive, most

    def __missing__(self, word: str) -> Derived:
        if len(self) >= self._most:
            self.clear()
        derived = self[word] = self._derive(word)
        return derived
