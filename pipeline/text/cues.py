"""Language cues: words that mark a caveat, a release, a refutation and so on, in any topic."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import groupby

from e1brief.pipeline.catalogue import catalogue
from e1brief.pipeline.text.scripts import LOWER_CASE
from e1brief.schemas.settings.cues import NO_CUES, Cues

__all__ = ["NO_CUES", "Cues", "built_in_cues", "cue", "may_hold", "source_of", "words_of"]

_NOTHING = "(?!)"


@cache
def built_in_cues() -> dict[str, tuple[str, ...]]:
    """Every list in `data/cues`, by name."""
    return {name: tuple(words) for file in catalogue("cues").values() for name, words in file.items()}


def cue(name: str, added: Cues) -> re.Pattern[str]:
    """A pattern for the cue's words and those that the settings add. Search lower-case text with it.

    `added` has no default, so that no caller can forget the settings' words.
    Words match whole, in any script that has spaces; a trailing `*` stands for any ending.
    """
    return _compile(name, added.get(name, ()))


def words_of(name: str, added: Cues) -> tuple[str, ...]:
    """The cue's words, and those that the settings add."""
    return _words(name, added.get(name, ()))


def _words(name: str, added: tuple[str, ...]) -> tuple[str, ...]:
    return built_in_cues()[name] + added


def may_hold(lower: str, name: str, added: Cues) -> bool:
    """Whether the cue's pattern could match. On a long text, this search for substrings is far quicker."""
    for stem, words in _stems(name, added.get(name, ()), lower.isascii()):
        if stem in lower and any(word in lower for word in words):
            return True
    return False


@cache
def _stems(name: str, added: tuple[str, ...], ascii_only: bool) -> list[tuple[str, list[str]]]:
    """The cue's words, under a few strings of which each holds one."""
    words = {word.lower().strip("* ") for word in _words(name, added)} - {""}
    stems: dict[str, list[str]] = {}
    for word in sorted(words, key=lambda word: (len(word), word)):
        if word.isascii() or not ascii_only:
            stem = next((stem for stem in stems if stem in word), max(word.split(), key=len)[:7])
            stems.setdefault(stem, []).append(word)
    return list(stems.items())


@cache
def _compile(name: str, added: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(source_of(_words(name, added)))


def source_of(words: Iterable[str]) -> str:
    """The pattern for any of these words, not yet compiled, so that it can be part of a larger one."""
    longest_first = sorted({word.lower() for word in words if word.strip("* ")}, key=lambda w: (-len(w), w))
    by_first_letter: dict[str, list[str]] = {}
    for word in longest_first:
        by_first_letter.setdefault(word[0], []).append(word)
    branches = [f"{_opening(letter)}(?:{_rests(alike)})" for letter, alike in by_first_letter.items()]
    return "|".join(branches) or _NOTHING


def _opening(letter: str) -> str:
    """The look-behind follows the letter, because `re` skips ahead quickly only to a literal."""
    letters = _letters_beside(letter)
    return re.escape(letter) + (f"(?<![{letters}0-9].)" if letters else "")


def _rests(words: list[str]) -> str:
    """The pattern for words after their first letter. Neighbours share an ending, which compiles faster."""
    return "|".join(
        f"(?:{'|'.join(re.escape(word.removesuffix('*')[1:]) for word in alike)}){ending}"
        for ending, alike in groupby(words, _ending)
    )


def _ending(word: str) -> str:
    letters = _letters_beside(word.removesuffix("*")[-1])
    if word.endswith("*"):
        return f"[{letters or 'a-z'}]*"
    return f"(?![{letters}0-9])" if letters else ""


def _letters_beside(character: str) -> str:
    """The letters that would continue a word at this character. There are none in a script without spaces."""
    # The full class is slow to compile, and the built-in cues have thousands of words.
    if character.isascii():
        return "a-zß-öø-ÿ" if character.isalnum() else ""
    return LOWER_CASE if re.match(f"[{LOWER_CASE}]", character) else ""
