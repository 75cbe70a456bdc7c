"""Language cues: words that mark a caveat, a release, a refutation and so on, in any topic."""

import re
from collections.abc import Mapping
from functools import cache

from e1brief.pipeline.catalogue import catalogue

Cues = Mapping[str, tuple[str, ...]]
"""The words that the settings add, by the name of the cue."""

NEVER = re.compile(r"(?!)")


@cache
def built_in_cues() -> dict[str, tuple[str, ...]]:
    """Every list in `data/cues`, by name."""
    return {name: tuple(words) for file in catalogue("cues").values() for name, words in file.items()}


def cue(name: str, added: Cues | None = None) -> re.Pattern[str]:
    """A pattern for the cue's words and those that the settings add. Search lower-case text with it.

    Latin words match whole; a trailing `*` stands for any ending.
    """
    return _compile(name, added.get(name, ()) if added else ())


@cache
def _compile(name: str, added: tuple[str, ...]) -> re.Pattern[str]:
    words = built_in_cues()[name] + added
    longest_first = sorted({word.lower() for word in words if word.strip("* ")}, key=lambda w: (-len(w), w))
    return re.compile("|".join(map(_alternative, longest_first))) if longest_first else NEVER


def _alternative(word: str) -> str:
    # The look-behind follows the first letter: `re` skips ahead quickly only when a branch opens
    # with a literal.
    stem = word.removesuffix("*")
    opening = r"(?<![a-z0-9].)" if _is_latin(stem[0]) else ""
    ending = "[a-z]*" if word.endswith("*") else r"(?![a-z0-9])" if _is_latin(stem[-1]) else ""
    return re.escape(stem[0]) + opening + re.escape(stem[1:]) + ending


def _is_latin(character: str) -> bool:
    return character.isascii() and character.isalnum()
