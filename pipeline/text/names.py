"""Finds the names of products and methods, and their versions, by their shape alone."""

import re
from functools import lru_cache

from e1brief.pipeline.memo import A_DAY
from e1brief.pipeline.text.terms import fold

LETTER = r"A-Za-zΑ-Ωα-ω"
WORD = re.compile(rf"(?<![{LETTER}0-9])[{LETTER}][{LETTER}0-9]*(?:(?:\*?-|[._])[{LETTER}0-9]+)*(?:\+\+)?")
VERSION = re.compile(r" ?[vV]?\d+(?:\.\d+)+(?![\d.]*[%×xkKMGTB倍])| [vV]\d+\b")
ENDS_A_SENTENCE = ".!?:|"
_INTRODUCED = re.compile(
    r"\s*([^\s:：（(—–\u3400-\u9fff]+(?: [^\s:：（(—–\u3400-\u9fff]+){0,2})\s*(?:[:：（(—–]| - |$)"
)
_VERSION_NUMBER = re.compile(
    r"(?:(?<![a-z0-9])v|(?<=[a-z][ -])|(?<=[a-z]))(\d+(?:\.\d+)+|(?<=v)\d+)"
    r"(?![\d.]* ?(?:[x×%倍]|[kmgt]?b\b|ms\b|s\b|tok))"
)
_LAST_VERSION = re.compile(r" [vV]?\d+(?:\.\d+)*$")
_NUMBERED_BY_DATE = re.compile(r"\d{4}\.\d{4,5}")
"""An id such as 2401.00001, which only looks like a version."""
_DIGIT = re.compile(r"\d")
_NOT_IN_KEY = re.compile(r"[^\w+]+|_")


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


@lru_cache(maxsize=4 * A_DAY)
def name_key(name: str) -> str:
    """Give one spelling to "Foo-Bar", "foo bar" and "FooBar"."""
    return _NOT_IN_KEY.sub("", fold(name))


def coined_names(text: str) -> frozenset[str]:
    return frozenset(map(name_key, filter(is_coined, WORD.findall(text))))


@lru_cache(maxsize=A_DAY)
def introduced_name(title: str) -> str | None:
    """The name that a title presents, as in "Name: what it does", "Name v2: what is new" or just "Name"."""
    found = _INTRODUCED.match(title)
    words = _LAST_VERSION.sub("", found[1].rpartition("/")[2]).split() if found else []
    named = len(words) == 1 or (any(map(is_coined, words)) and not any(word.islower() for word in words))
    return key if named and len(key := name_key("".join(words))) > 2 and not key.isdigit() else None


@lru_cache(maxsize=A_DAY)
def leading_name(title: str) -> str | None:
    """The name that a title presents or, failing that, the coined or versioned name that it opens with."""
    opening = WORD.match(title)
    named = opening and (is_coined(opening[0]) or VERSION.match(title, opening.end()))
    return introduced_name(title) or (name_key(opening[0]) if opening and named else None)


@lru_cache(maxsize=A_DAY)
def versions_in(title: str) -> frozenset[str]:
    """The version numbers in a title, without trailing zeros, so that 1.2 and v1.2.0 agree."""
    folded = fold(title)
    numbers = _VERSION_NUMBER.findall(folded) if _DIGIT.search(folded) else ()
    return frozenset(re.sub(r"(?:\.0)+$", "", n) for n in numbers if not _NUMBERED_BY_DATE.fullmatch(n))
