"""Text as terms: stems of Latin words, and pairs of Chinese characters."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import chain, filterfalse
from sys import intern

from e1brief.pipeline.text.cues import built_in_cues

_WORD = re.compile(r"[a-z\u00e0-\u024f][a-z0-9\u00e0-\u024f]+")
_WIDE = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{2,}")
_HAN = re.compile(r"[\u3400-\u9fff]")
_LATIN_WORD = re.compile(r"[A-Za-z]+")
_ENDING = re.compile(r"(?:ations?|at(?:e[sd]?|ing|ive)|ings?|ions?|e[sd]?|ly|(?<![sui])s)$")
_RESPELT = re.compile(r"(?<=..)ies$|(?<=...)is(?=ation|ed$|ing$)")
# Opens with a digit, which lets `re` skip quickly.
_NUMBER = re.compile(r"\d(?<![a-z\d.#].)(?<![a-z]-.)\d*(?:,\d{3})*(?:\.\d+)?")
_DASHES = re.compile("[\u2010-\u2013]")
_PLAIN_MARKS = tuple(zip("，：（）；！？｜", ",:();!?|", strict=True))
_SHORTEST_STEM = 3
_MOST_WORDS = 1 << 17


def fold(text: str) -> str:
    """Lower case, with full-width forms and typographic hyphens made plain."""
    if text.isascii():
        return text.lower()
    # Without these marks most text is normal already, and `normalize` is then ten times as quick.
    for wide, plain in _PLAIN_MARKS:
        text = text.replace(wide, plain)
    return _DASHES.sub("-", unicodedata.normalize("NFKC", text)).lower()


def count_terms(folded: str) -> Counter[str]:
    return Counter(_terms(folded))


def terms_of(text: str) -> frozenset[str]:
    return frozenset(_terms(fold(text)))


def numbers_in(text: str) -> list[str]:
    """Without those that are part of a name, as in "H100"."""
    return [number.replace(",", "") for number in _NUMBER.findall(fold(text))]


def is_chinese(text: str) -> bool:
    """Chinese prose is often full of English terms, so a fair share of characters is enough."""
    return not text.isascii() and 2 * len(_HAN.findall(text)) > len(_LATIN_WORD.findall(text))


def overlap(one: frozenset[str], other: frozenset[str]) -> float:
    """The share of the smaller set that stands in the larger."""
    return len(one & other) / min(len(one), len(other)) if one and other else 0.0


def stem(word: str) -> str:
    word = _RESPELT.sub(lambda found: "y" if found[0] == "ies" else "iz", word)
    short = _ENDING.sub("", word)
    return short if len(short) >= _SHORTEST_STEM else word


def _terms(folded: str) -> Iterator[str]:
    stems = filter(None, map(_STEMS.__getitem__, _WORD.findall(folded)))
    if folded.isascii():
        return stems
    pairs = _pair().findall(" ".join(_WIDE.findall(folded)))
    return chain(stems, map(intern, filterfalse(_filler().__contains__, pairs)))


class _Stems(dict[str, str]):
    """Each word's stem, empty for filler. A day looks up 100,000 words, so a hit must cost no call."""

    def __missing__(self, word: str) -> str:
        if len(self) >= _MOST_WORDS:
            self.clear()
        term = stem(word)
        found = self[word] = "" if word in _filler() or term in _filler() else intern(term)
        return found


_STEMS = _Stems()


@cache
def _filler() -> frozenset[str]:
    words = built_in_cues()["filler"]
    # Short stems are left out: that of "note" is "not", and that of "used" is "us".
    return frozenset(words) | {stem(word) for word in words if len(stem(word)) > _SHORTEST_STEM}


@cache
def _pair() -> re.Pattern[str]:
    """Finds overlapping pairs of characters, none with a particle."""
    return re.compile(f"(?=([^ {''.join(built_in_cues()['particle'])}]{{2}}))")
