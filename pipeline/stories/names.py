"""Names and version numbers in titles."""

import re
from functools import lru_cache

from e1brief.pipeline.links.arxiv import ANY_ARXIV_ID
from e1brief.pipeline.memo import A_DAY
from e1brief.pipeline.text.names import VERSION, WORD, is_coined
from e1brief.pipeline.text.terms import fold

_INTRODUCED = re.compile(
    r"\s*([^\s:：（(—–\u3400-\u9fff]+(?: [^\s:：（(—–\u3400-\u9fff]+){0,2})\s*(?:[:：（(—–]| - |$)"
)
_VERSION = re.compile(
    r"(?:(?<![a-z0-9])v|(?<=[a-z][ -])|(?<=[a-z]))(\d+(?:\.\d+)+|(?<=v)\d+)"
    r"(?![\d.]* ?(?:[x×%倍]|[kmgt]?b\b|ms\b|s\b|tok))"
)
_LAST_VERSION = re.compile(r" [vV]?\d+(?:\.\d+)*$")
_DIGIT = re.compile(r"\d")
_NOT_IN_KEY = re.compile(r"[^\w+]+|_")


@lru_cache(maxsize=4 * A_DAY)
def name_key(name: str) -> str:
    """One spelling for "Foo-Bar", "foo bar" and "FooBar"."""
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
    """Version numbers without trailing zeros, so that 1.2 and v1.2.0 agree."""
    folded = fold(title)
    numbers = _VERSION.findall(folded) if _DIGIT.search(folded) else ()
    return frozenset(re.sub(r"(?:\.0)+$", "", n) for n in numbers if not ANY_ARXIV_ID.fullmatch(n))
