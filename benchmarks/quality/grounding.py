"""Checks that a point of a brief stands in the lines that it cites."""

import re
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any
from unicodedata import normalize

Json = dict[str, Any]

MOST_CITED_LINES = 12
SHORTEST_QUOTE = 12
"""In letters and digits. Anything shorter is found in most passages by chance."""
LEAST_UNBROKEN = 0.85
"""The share of a quote's neighbouring letters that are neighbours in the source too."""


@cache
def note_lines(note: Path) -> list[str]:
    return note.read_bytes().decode("utf-8", "replace").split("\n")


def is_grounded(point: Json, sources: list[Json], workspace: Path) -> bool:
    """A quote may leave out words and markup. A rewritten point need only keep to the lines' numbers."""
    if not _cites_a_source(point, sources):
        return False
    first, last = point["lines"]
    passage = normalize("NFKC", " ".join(note_lines(workspace / point["path"])[first - 1 : last]))
    text = normalize("NFKC", point["text"])
    if _numbers(text) - _numbers(passage):
        return False
    return point.get("by") in {"model", "editor"} or _is_quote(_letters(text), _letters(passage))


def _cites_a_source(point: Json, sources: list[Json]) -> bool:
    if "path" not in point:
        return False
    first, last = point["lines"]
    spans = (source["lines"] for source in sources if source.get("path") == point["path"])
    return last - first + 1 <= MOST_CITED_LINES and any(start <= first <= last <= end for start, end in spans)


def _is_quote(quote: str, passage: str) -> bool:
    position = 0
    for letter in quote:
        if not (position := passage.find(letter, position) + 1):
            return False
    neighbours = set(pairwise(quote))
    unbroken = neighbours.intersection(pairwise(passage))
    return len(quote) >= SHORTEST_QUOTE and len(unbroken) >= LEAST_UNBROKEN * len(neighbours)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _numbers(text: str) -> set[str]:
    return {number.replace(",", "") for number in re.findall(r"\d+(?:,\d{3,})*(?:\.\d+)?", text)}
