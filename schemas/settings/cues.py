"""The `[cues]` table: the words that a workspace adds to the built-in language cues."""

from functools import cache
from typing import Any

from pydantic import GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema

_FORMER_NAMES = {"editor_denial": "model_denial", "editor_negative": "model_negative"}


class Cues(dict[str, tuple[str, ...]]):
    """The added words, by the name of the cue. It is hashable, so that it can be part of a cache's key.

    It must not be changed once it is made.
    """

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items())) if self else 0

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        table = handler(dict[str, tuple[str, ...]])
        return core_schema.no_info_after_validator_function(
            lambda words: _shared(cls(_with_current_names(words))), table
        )


def _with_current_names(added: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    merged: dict[str, tuple[str, ...]] = {}
    for name, words in added.items():
        current = _FORMER_NAMES.get(name, name)
        merged[current] = merged.get(current, ()) + words
    return merged


@cache
def _shared(cues: Cues) -> Cues:
    """Equal tables become one object, so that results cached by identity outlast a reload of the settings."""
    return cues


NO_CUES = _shared(Cues())
"""For reading without a workspace."""
