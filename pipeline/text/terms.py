"""Turns text into terms: the stems of words, or pairs of characters where a script has no spaces."""

import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import chain, filterfalse
from sys import intern
from typing import Any

import snowballstemmer

from e1brief.pipeline.catalogue import catalogue
from e1brief.pipeline.memo import A_DAY, WordCache
from e1brief.pipeline.text.cues import Cues, built_in_cues
from e1brief.pipeline.text.scripts import LOWER_CASE, UNSPACED, beyond_ascii

_WORD = re.compile(f"[{LOWER_CASE}][{LOWER_CASE}0-9]+")
_LETTER = re.compile(f"[{LOWER_CASE}]")
_UNSPACED = re.compile(f"[{UNSPACED}]{{2,}}")
_HAN = re.compile(r"[\u3400-\u9fff]")
_LATIN_WORD = re.compile(r"[A-Za-z]+")
_BRITISH_ENDING = re.compile(r"(?<=...)is(?=ation|ed$|ing$)")
_PLURAL_OF_INITIALS = re.compile(r"[^\Waeiouy\d]+[^\Waeiouys]s")
_DASHES = "\u2010\u2011\u2012\u2013"
_MARKS_TO_SPACE = re.sub(rb"[^a-z0-9]", b" ", bytes(range(256)))
_PLAIN_MARKS = tuple(zip("，：（）；！？｜", ",:();!?|", strict=True))
_SHORTEST_STEM = 3
_LONGEST_LINE = 200


def fold(text: str) -> str:
    """Put a text in lower case, and make full-width forms and typographic hyphens plain."""
    if text.isascii():
        return text.lower()
    # Without these marks most text is normal already, and `normalize` is then ten times as quick.
    for wide, plain in _PLAIN_MARKS:
        text = text.replace(wide, plain)
    text = unicodedata.normalize("NFKC", text)
    for dash in _DASHES:
        text = text.replace(dash, "-")
    return text.lower()


def count_terms(folded: str) -> Counter[str]:
    return Counter(_terms(folded))


def terms_of(text: str) -> frozenset[str]:
    return _terms_of_line(text) if len(text) <= _LONGEST_LINE else frozenset(_terms(fold(text)))


@lru_cache(maxsize=A_DAY)
def _terms_of_line(text: str) -> frozenset[str]:
    """Joining, matching and ranking all ask for the terms of the same titles and headings."""
    return frozenset(_terms(fold(text)))


@lru_cache(maxsize=1 << 15)
def terms_in_order(words: str) -> tuple[str, ...]:
    return tuple(_terms(fold(words)))


def is_chinese(text: str) -> bool:
    """Whether a text is Chinese. Such prose is often full of English terms, so a fair share is enough."""
    han = 0 if text.isascii() else len(_HAN.findall(beyond_ascii(text)))
    return han > 0 and 2 * han > len(_LATIN_WORD.findall(text))


def overlap(one: frozenset[str], other: frozenset[str]) -> float:
    """The share of the smaller set that stands in the larger."""
    return len(one & other) / min(len(one), len(other)) if one and other else 0.0


def words_in(folded: str) -> list[str]:
    """The words of scripts that are written with spaces, as they stand."""
    return _WORD.findall(folded)


def stem(word: str) -> str:
    """The Snowball stem of a lower-case word, by the language that `data/language` gives its script."""
    languages = catalogue("language")["stemmers"]
    language = languages.get(unicodedata.name(word[0], "").partition(" ")[0].lower())
    if language is None:
        return word
    short: str = _stemmer(language, threading.get_ident()).stemWord(_respelt(word))
    return short if len(short) >= _SHORTEST_STEM else word


@lru_cache(maxsize=64)
def _stemmer(language: str, thread: int) -> Any:
    """A stemmer keeps state while it works, so threads cannot share one."""
    return snowballstemmer.stemmer(language)


def _respelt(word: str) -> str:
    """Snowball parts "organise" from "organize", and leaves the plural on a word without a vowel ("PDFs")."""
    return word[:-1] if _PLURAL_OF_INITIALS.fullmatch(word) else _BRITISH_ENDING.sub("iz", word)


def added_filler(terms: Iterable[str], cues: Cues) -> set[str]:
    """Those of the terms that the settings' own `filler` and `particle` cues make meaningless."""
    filler, particles = terms_of(" ".join(cues.get("filler", ()))), set("".join(cues.get("particle", ())))
    if not (filler or particles):
        return set()
    return {term for term in terms if term in filler or (_UNSPACED.match(term) and particles & set(term))}


def _terms(folded: str) -> Iterator[str]:
    if folded.isascii():
        return _stems(_ascii_runs(folded))
    foreign = beyond_ascii(folded)
    stems = _stems(_WORD.findall(folded) if _LETTER.search(foreign) else _ascii_runs(folded))
    if runs := _UNSPACED.findall(foreign):
        return chain(stems, filterfalse(_filler().__contains__, _pair().findall(" ".join(runs))))
    return stems


def _ascii_runs(folded: str) -> list[str]:
    """The runs of ASCII letters and digits. This is several times as quick as a pattern."""
    return folded.encode("ascii", "replace").translate(_MARKS_TO_SPACE).decode().split()


def _stems(runs: list[str]) -> Iterator[str]:
    return filter(None, map(_TERMS.__getitem__, runs))


def _term(run: str) -> str:
    """The stem of the word in a run of letters and digits, or nothing for filler and numbers."""
    word = run.lstrip("0123456789")
    if len(word) < 2 or word in _filler():
        return ""
    return "" if (term := stem(word)) in _filler() else intern(term)


_TERMS = WordCache(_term, most=1 << 17)


@cache
def _filler() -> frozenset[str]:
    words = built_in_cues()["filler"]
    # Short stems are left out: that of "note" is "not", and that of "used" is "us".
    return frozenset(words) | {stem(word) for word in words if len(stem(word)) > _SHORTEST_STEM}


@cache
def _pair() -> re.Pattern[str]:
    """Finds overlapping pairs of characters, none with a particle."""
    return re.compile(f"(?=([^ {''.join(built_in_cues()['particle'])}]{{2}}))")
