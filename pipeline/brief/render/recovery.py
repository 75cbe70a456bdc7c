"""Gets the open things to verify back from a published brief, for a ledger that has been lost."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import get_args
from urllib.parse import unquote

from e1brief.pipeline.markdown.escaping import escape_comment, unescape
from e1brief.pipeline.phrases import say
from e1brief.schemas.base import Language, Quote
from e1brief.schemas.brief import Check

MARK = re.compile(r"^<!-- e1brief schema=\d+ topic=\S* date=(\d{4}-\d\d-\d\d)", re.MULTILINE)
OPENING, CLOSING, ABSENT = "<!-- checks", "-->", "-"
ROW = re.compile(r"^\| (P[01]) \| (.*?) \| (.*?) \| `([^`\s]+)` \|$", re.MULTILINE)
NUMBERED = re.compile(r"[①-⑳] |\(\d+\) ")
LAST_BRACKETS = re.compile(r"(?:（| \()(?:[^()（）]|\([^()]{0,80}\)){1,2000}[）)]$")


def record_of(checks: Sequence[Check]) -> str:
    """A comment with what the table does not show of the entries that later briefs carry."""
    records = [
        " ".join(escape_comment(str(value or ABSENT)) for value in _record(check))
        for check in checks
        if check.priority != "P2" and check.id
    ]
    return "\n".join([OPENING, *records, CLOSING]) if records else ""


def _record(check: Check) -> list[object]:
    sides = [f"{side.path or ''}:{side.lines[0]}:{side.lines[1]}" for side in check.sides]
    return [check.id, check.kind, check.raised, check.story, *sides]


def recover_checks(markdown: str, earlier: Sequence[Check] = ()) -> tuple[Check, ...]:
    """The P0 and P1 entries that one of our briefs leaves open, without the words on their sides.

    `earlier` is what the brief before it left open: a crowded brief names those by id alone.
    """
    markdown = markdown.replace("\r\n", "\n")
    if not (mark := MARK.search(markdown)):
        return ()
    block = markdown.partition(f"\n{OPENING}\n")[2].partition(f"\n{CLOSING}")[0]
    records = {line.partition(" ")[0]: line.split(" ") for line in block.split("\n")}
    written = {check.id: check for check in _written_out(markdown, records, mark[1])}
    named = [
        check for check in earlier if check.id not in written and f"`{escape_comment(check.id)}`" in markdown
    ]
    return (*written.values(), *named)


def _written_out(markdown: str, records: dict[str, list[str]], date: str) -> Iterator[Check]:
    for line in markdown.split("\n"):
        row = ROW.match(line) if line.endswith("` |") else None
        with suppress(ValueError):  # A record that was edited by hand costs that entry alone.
            if row and row[4] in records:
                yield _check(
                    row, [None if word == ABSENT else unquote(word) for word in records[row[4]]], date
                )


def _check(row: re.Match[str], record: list[str | None], date: str) -> Check:
    name, kind, raised, story, *sides = record
    text = unescape(row[2])
    if story and (number := NUMBERED.match(text)):
        text = text[number.end() :]
    if sides or (raised and raised < date):
        text = LAST_BRACKETS.sub("", text)
    marks = [f"{say(language, 'brief.by_model')} " for language in get_args(Language)]
    mark = next((mark for mark in marks if text.startswith(mark)), "")
    fields = {
        "id": name,
        "kind": kind,
        "priority": row[1],
        "story": story,
        "by": "model" if mark else "e1brief",
    }
    words = {"text": text.removeprefix(mark), "action": unescape(row[3])}
    when = dt.date.fromisoformat(raised) if raised else None
    return Check.model_validate(
        {**fields, **words, "raised": when, "sides": [_side(side or "") for side in sides]}
    )


def _side(record: str) -> Quote:
    path, first, last = record.rsplit(":", 2)
    return Quote(path=path or None, lines=(int(first), int(last)), text="")
