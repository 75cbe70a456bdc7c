"""Reads the text of a paper card, whoever wrote it and in whatever layout."""

import re
import unicodedata
from collections.abc import Iterator

from e1brief.pipeline.markdown.comments import without_comments
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.schemas.inputs import Card

CARD_MARK = "<!-- e1brief card -->"
LABELS = {"title": "card_title", "topic": "card_topic", "tldr": "card_tldr"}
"""The cue that holds the labels of each field."""
FIELD = re.compile(r"[-+•|> ]*([^:：|=]{1,24})[:：|=](.*)")
NEXT_FIELD = re.compile(r"[-|]|\w+(?: \w+)? ?[:：=]")
MOST_LINES, MOST_COLUMNS = 200, 2000


def read_card(path: str, number: int, arxiv: str, text: str, cues: Cues) -> Card:
    rough = (line[:MOST_COLUMNS] for line in without_comments(text).split("\n", MOST_LINES)[:MOST_LINES])
    lines = [
        line
        for line in (" ".join(re.sub(r"[*`]|<!-- e1brief.*", "", line).split()) for line in rough)
        if line
    ]
    fields = {
        name: value
        for name, value in reversed(list(_fields(lines, cues)))
        if not _is_placeholder(value, cues)
    }
    return Card(
        path=path,
        number=number,
        arxiv=arxiv,
        title=fields.get("title") or _headline(lines, cues) or arxiv,
        topic=fields.get("topic"),
        tldr=fields.get("tldr"),
        ours=CARD_MARK in text,
    )


def _fields(lines: list[str], cues: Cues) -> Iterator[tuple[str, str]]:
    """A value follows its label on the same line, or stands on the next."""
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        name, value = _field(line, cues)
        # Under a heading, "Name: what it does" is a sentence. Under an empty field it is the next field.
        is_next = following.startswith(("#", "---")) or (line[0] != "#" and NEXT_FIELD.match(following))
        if name:
            yield name, value or ("" if is_next else following.lstrip("->• "))


def _field(line: str, cues: Cues) -> tuple[str | None, str]:
    found = FIELD.match(line.lstrip("# ") + ("" if FIELD.match(line) else ":"))
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", found[1]).lower()) if found else []
    # "TL;DR", "main_topic" and "MainTopic" are labels too.
    spellings = " ".join(words), "".join(words)
    name = next((name for name in LABELS if any(map(cue(LABELS[name], cues).fullmatch, spellings))), None)
    return name, found[2].strip(" |\"'>") if found else ""


def _is_placeholder(text: str, cues: Cues) -> bool:
    inner = re.search(r"\w(?:.*\w)?", text.lower())
    return inner is None or cue("card_placeholder", cues).fullmatch(inner[0]) is not None


def _headline(lines: list[str], cues: Cues) -> str:
    headings = (line for line in lines if line.startswith("#") and not _field(line, cues)[0])
    first = (line for line in lines[:1] if not _field(line, cues)[0] and not _is_placeholder(line, cues))
    return (next(headings, "") or next(first, "")).lstrip("# ")
