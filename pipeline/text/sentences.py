"""Cuts text into sentences, and a sentence into clauses. Every reader of prose uses these rules."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from e1brief.pipeline.catalogue import catalogue
from e1brief.pipeline.memo import A_DAY
from e1brief.schemas.base import Lines
from e1brief.schemas.notes import Passage

# The pattern opens with one character class, which lets `re` skip quickly to the next mark.
_STOP = re.compile(
    r"""[。！？।؟\n.!?;；](?:
        (?<=[。！？।؟])[。！？”’」』）)]*
      | (?<=[\n；]) | (?<=;)(?!\d)
      | (?<=[!?])(?=[\u4e00-\u9fff])
      | ["'”’)\]]{0,3}(?=\ +(?P<next>\S{1,16}) | \s*$)
    )""",
    re.VERBOSE,
)
_LOWER_CASE_NAME = re.compile(r"[a-z]{1,12}[A-Z]|[a-z]{3,12}\.[a-z]{2}")
"""A sentence may open in lower case with a name such as `iOS` or `node.js`."""
_LONGEST_ABBREVIATION = 9
_REACH = 160


class Sentence(NamedTuple):
    text: str
    lines: Lines


def sentence_ends(text: str, *, semicolons: bool = False) -> Iterator[int]:
    """The offset after each mark that ends a sentence. Line feeds count, and semicolons if asked."""
    start = 0
    for stop in _STOP.finditer(text):
        end, following = stop.end(), stop["next"]
        if stop[0] in ";；" and not semicolons:
            continue
        if following and following[0].islower() and not _LOWER_CASE_NAME.match(following):
            continue
        if stop[0] != "." or not _abbreviation().search(
            text[max(start, end - _LONGEST_ABBREVIATION) : end].lstrip()
        ):
            yield (start := end)


def sentence_spans(text: str, *, semicolons: bool = False) -> Iterator[tuple[int, int]]:
    """The start and end of each sentence, without the spaces between them."""
    start = 0
    for end in sentence_ends(text, semicolons=semicolons):
        yield from _trimmed(text, start, end)
        start = end
    yield from _trimmed(text, start, len(text))


def sentences_in(text: str, *, semicolons: bool = False) -> list[str]:
    """The sentences of a text, each with its closing mark."""
    return [text[start:end] for start, end in sentence_spans(text, semicolons=semicolons)]


@lru_cache(maxsize=A_DAY)
def sentences(passage: Passage) -> list[Sentence]:
    """The sentences of a passage, each with the lines that it stands on. Callers share the list."""
    text, line, breaks = passage.text, passage.line, passage.breaks
    return [
        Sentence(text[start:end], (line + bisect_right(breaks, start), line + bisect_right(breaks, end - 1)))
        for start, end in sentence_spans(text)
    ]


def sentence_around(text: str, start: int, end: int, reach: int = _REACH) -> tuple[int, int]:
    """The span of the sentence that holds `text[start:end]`, at most `reach` characters to either side.

    A semicolon ends it too, since what follows one is another statement.
    """
    first = offset = max(0, start - reach)
    for stop in sentence_ends(text[offset : end + reach], semicolons=True):
        if offset + stop <= start:
            first = offset + stop
        elif offset + stop >= end:
            return first, offset + stop
    return first, min(len(text), end + reach)


def holds_a_stop(text: str) -> bool:
    """Whether a sentence or a statement ends in the text or at its end, which makes it prose and no title."""
    return any(sentence_ends(text, semicolons=True))


def marks_outside_brackets(text: str, marks: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """The matches of the pattern `marks` in `text[start:end]` that no bracket encloses."""
    depth = 0
    for found in _with_brackets(marks).finditer(text, start, end):
        if found[1] or found[2]:
            depth = depth + 1 if found[1] else max(0, depth - 1)
        elif not depth:
            yield found


def _trimmed(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    words = text[start:end].lstrip()
    if words:
        yield end - len(words), end - len(words) + len(words.rstrip())


@cache
def _with_brackets(marks: str) -> re.Pattern[str]:
    return re.compile(rf"([(（\[【])|([)）\]】])|{marks}")


@cache
def _abbreviation() -> re.Pattern[str]:
    """Matches a text that ends in an abbreviation, or that is only the number of a list's entry."""
    words = "|".join(map(re.escape, catalogue("language")["sentences"]["abbreviations"]))
    return re.compile(rf"(?:(?<![\w.-])(?:{words})|^\d{{1,2}})\.$")
