"""Reads what somebody typed into a search, and puts texts in the form in which they are searched."""

import re

from e1brief.pipeline.text.scripts import UNSPACED
from e1brief.pipeline.text.terms import fold

_PUNCTUATION = "\"'“”‘’「」『』《》()[]{}<>,.;:!?。、…"
_WORD = re.compile(r'"([^"]+)"|[“「『《]([^”」』》]+)[”」』》]|([^\s,;、。]+)')
_SCHEME = re.compile(r"^(?:https?://)?(?:www\.)?|/$")
_SCRIPT_EDGE = re.compile(f"(?<=[{UNSPACED}])(?=[a-z0-9])|(?<=[a-z0-9])(?=[{UNSPACED}])")


def searchable(text: str) -> str:
    """Fold the text, with one space between any two words, and between Chinese and Latin letters."""
    folded = " ".join(fold(text).split())
    return folded if folded.isascii() else _SCRIPT_EDGE.sub(" ", folded)


def words_of(query: str) -> list[str]:
    """The words that must all occur. What stands in quotation marks is one."""
    found = ("".join(groups).strip(f"{_PUNCTUATION} ") for groups in _WORD.findall(fold(query)))
    return list(dict.fromkeys(word for one in found if (word := searchable(_SCHEME.sub("", one)))))


def bare(query: str) -> str:
    """The query without the punctuation that came along when a link or an id was copied."""
    return query.strip(f"{_PUNCTUATION}，； ")
