"""A passage's sentences, each with the lines that it stands on."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from e1brief.schemas.base import Lines
from e1brief.schemas.notes import Passage

# A sentence may open in lower case with a name such as `iOS` or `node.js`.
STOP = re.compile(
    r"[。！？][。！？”’」』）)]*|[.!?][\"'”’)\]]{0,3}(?= +(?:[^a-z ]|[a-z]{1,12}[A-Z]|[a-z]{3,12}\.[a-z]{2}))"
    r"|[!?](?=[\u4e00-\u9fff])"
)
ABBREVIATION = re.compile(
    r"(?:(?<![\w.-])(?:vs|e\.g|i\.e|cf|al|approx|Figs?|Eq|Sec|No|Dr|Mrs?|Ms|Prof|Inc|St|U\.S|w\.r\.t)|^\d{1,2})\.$"
)


class Sentence(NamedTuple):
    text: str
    lines: Lines


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each sentence, without the spaces between them."""
    start = 0
    for stop in STOP.finditer(text):
        end = stop.end()
        if not ABBREVIATION.search(text[max(start, end - 9) : end].lstrip()):
            yield from _trimmed(text, start, end)
            start = end
    yield from _trimmed(text, start, len(text))


def _trimmed(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    words = text[start:end].lstrip()
    if words:
        yield end - len(words), end - len(words) + len(words.rstrip())


def sentences(passage: Passage) -> list[Sentence]:
    text, line, breaks = passage.text, passage.line, passage.breaks
    return [
        Sentence(text[start:end], (line + bisect_right(breaks, start), line + bisect_right(breaks, end - 1)))
        for start, end in sentence_spans(text)
    ]
