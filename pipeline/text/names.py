"""Tells product and method names from ordinary words, by their shape alone."""

import re
from functools import lru_cache

LETTER = r"A-Za-zΑ-Ωα-ω"
WORD = re.compile(rf"(?<![{LETTER}0-9])[{LETTER}][{LETTER}0-9]*(?:(?:\*?-|[._])[{LETTER}0-9]+)*(?:\+\+)?")
VERSION = re.compile(r" ?[vV]?\d+(?:\.\d+)+(?![\d.]*[%×xkKMGTB倍])| [vV]\d+\b")
ENDS_A_SENTENCE = ".!?:|"


def names_in(text: str) -> tuple[str, ...]:
    """The names that a text mentions, in order. One that has a version is given with and without it.

    A name has inner capitals, digits or a dot (`FooBar`, `FB-2`, `foo.cpp`), or is capitalised
    where no English sentence starts. In Title Case only the first kind counts.
    """
    words = list(WORD.finditer(text))
    title_case = (
        len(words) > 3 and text.isascii() and sum(word[0][0].isupper() for word in words) > len(words) / 2
    )
    names: dict[str, None] = {}
    for word in words:
        if is_coined(word[0]) or (not title_case and _is_proper(word)):
            names[word[0]] = None
            if version := VERSION.match(text, word.end()):
                names[word[0] + version[0]] = None
    return tuple(names)


@lru_cache(maxsize=1 << 15)
def is_coined(word: str) -> bool:
    """Whether no dictionary would spell a word like this."""
    if len(word) < 3 or word.lower() == "arxiv" or not WORD.fullmatch(word):
        return False
    if re.fullmatch(r"[vV][\d.]+|(?:[a-zA-Z]\.)+[a-zA-Z]|[A-Za-z]_\w+", word):
        return False
    plain = (part.isalpha() and (part.islower() or part.istitle()) for part in word.split("-"))
    return not word.isascii() or not all(plain)


def _is_proper(word: re.Match[str]) -> bool:
    if len(word[0]) < 3 or not word[0][0].isupper() or "_" in word[0] or word[0].lower() == "arxiv":
        return False
    before = word.string[max(0, word.start() - 3) : word.start()].rstrip()
    after = word.string[word.end() : word.end() + 3].lstrip()
    opens = not before or before[-1] in ENDS_A_SENTENCE
    return not (opens and after[:1].isascii() and after[:1].isalpha())
