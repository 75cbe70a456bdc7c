"""A cache that holds a day's worth of results, so that memory stays flat however long the replay."""

from collections.abc import Callable
from typing import Generic, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class Recent(Generic[Key, Value]):
    def __init__(self) -> None:
        self._values: dict[Key, Value] = {}
        self._used: set[Key] = set()

    def get(self, key: Key, make: Callable[[], Value]) -> Value:
        if key not in self._values:
            self._values[key] = make()
        self._used.add(key)
        return self._values[key]

    def forget_unused(self) -> None:
        """Drop what nobody has asked for since the last call."""
        self._values = {key: self._values[key] for key in self._used}
        self._used = set()
