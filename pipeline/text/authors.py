"""Divides a list of authors into names and joins them again, also where a surname comes first."""

import re
from collections.abc import Sequence

_OUTSIDE_BRACKETS = r"(?![^()（）]{0,80}[)）])"
_COMMA = re.compile(rf"[,，、]{_OUTSIDE_BRACKETS}")
_BETWEEN_INVERTED_NAMES = re.compile(rf"(?:[;；]| and ){_OUTSIDE_BRACKETS}")
_SEMICOLON = re.compile(rf"[;；]{_OUTSIDE_BRACKETS}")
_INITIALS = re.compile(r"(?:[^\W\d]\.?[ -]?){1,2}|(?:[^\W\d]\.[ -]?)+")
_SUFFIX = re.compile(r"[JS]r\.?|III")
_AND_OTHERS = re.compile(r",? et al\.?$")


def authors_in(text: str) -> list[str]:
    """The names in `A Li, B Wu`, `Li, A., Wu, B.`, `Li, Ann; Wu, Bo` or `Li, Ann and Wu, Bo`."""
    parts = _parts(_BETWEEN_INVERTED_NAMES, text)
    if len(parts) > 1 and all(len(_between_commas(part)) == 2 for part in parts):
        return parts
    parts = _parts(_SEMICOLON, text)
    if len(parts) > 1 and all(len(_between_commas(part)) <= 2 for part in parts):
        return parts
    return [name for part in parts for name in _between_commas(part)]


def listed_authors(names: Sequence[str]) -> str:
    """Semicolons keep the names apart where one of them holds a comma."""
    return ("; " if any(map(_COMMA.search, names)) else ", ").join(names)


def _between_commas(text: str) -> list[str]:
    names: list[str] = []
    for part in _parts(_COMMA, text):
        if names and _ends_a_name(_AND_OTHERS.sub("", part)):
            names[-1] += f", {part}"
        else:
            names.append(part)
    return names


def _ends_a_name(part: str) -> bool:
    return bool((part.isupper() and _INITIALS.fullmatch(part)) or _SUFFIX.fullmatch(part))


def _parts(separator: re.Pattern[str], text: str) -> list[str]:
    return [name for part in separator.split(text) if (name := part.strip())]
