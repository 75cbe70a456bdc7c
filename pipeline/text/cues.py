"""Language cues: words that mark a caveat, a release, a refutation and so on, in any topic."""

import re
from functools import cache

from e1brief.pipeline.catalogue import catalogue
from e1brief.pipeline.text.scripts import LOWER_CASE
from e1brief.schemas.settings.cues import NO_CUES, Cues

__all__ = ["NEVER", "NO_CUES", "Cues", "built_in_cues", "cue"]

NEVER = re.compile(r"(?!)")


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


@cache
def _compile(name: str, added: tuple[str, ...]) -> re.Pattern[str]:
    words = built_in_cues()[name] + added
    longest_first = sorted({word.lower() for word in words if word.strip("* ")}, key=lambda w: (-len(w), w))
    by_first_letter: dict[str, list[str]] = {}
    for word in longest_first:
        by_first_letter.setdefault(word[0], []).append(_rest(word))
    branches = [f"{_opening(letter)}(?:{'|'.join(rests)})" for letter, rests in by_first_letter.items()]
    return re.compile("|".join(branches)) if branches else NEVER


def _opening(letter: str) -> str:
    """The look-behind follows the letter, because `re` skips ahead quickly only to a literal."""
    letters = _letters_beside(letter)
    return re.escape(letter) + (f"(?<![{letters}0-9].)" if letters else "")


def _rest(word: str) -> str:
    """The pattern for a word after its first letter."""
    stem = word.removesuffix("*")
    letters = _letters_beside(stem[-1])
    if word.endswith("*"):
        return f"{re.escape(stem[1:])}[{letters or 'a-z'}]*"
    return re.escape(stem[1:]) + (f"(?![{letters}0-9])" if letters else "")


def _letters_beside(character: str) -> str:
    """The letters that would continue a word at this character. There are none in a script without spaces."""
    if (
        character.isascii()
    ):  # The full class is slow to compile, and the built-in cues have thousands of words.
        return "a-zß-öø-ÿ" if character.isalnum() else ""
    return LOWER_CASE if re.match(f"[{LOWER_CASE}]", character) else ""
