"""Reads what somebody typed into a search, and puts texts in the form in which they are searched."""

import re

from e1brief.pipeline.stories.queries import keys_of_query
from e1brief.pipeline.text.display import one_line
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
    """List the words that must all occur.

    What stands in quotation marks is one word. Punctuation counts only where the query has nothing else.
    """
    query = one_line(query)
    found = ("".join(groups).strip(f"{_PUNCTUATION} ") for groups in _WORD.findall(fold(query)))
    words = dict.fromkeys(word for one in found if (word := searchable(_SCHEME.sub("", one))))
    return list(words) or searchable(query).split()


def keys_of(query: str) -> list[str]:
    """List the keys that the query names, also without the punctuation that was copied along with a link."""
    query = one_line(query)
    return list(dict.fromkeys([*keys_of_query(query), *keys_of_query(query.strip(f"{_PUNCTUATION}，； "))]))
