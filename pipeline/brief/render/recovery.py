"""Gets the open things to verify back from a published brief, for a ledger that has been lost."""

import datetime as dt
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import dropwhile, takewhile
from typing import get_args
from urllib.parse import unquote

from e1brief.pipeline.brief_parser.mark import mark_in
from e1brief.pipeline.brief_parser.parse import parse_brief
from e1brief.pipeline.markdown.blocks import Block
from e1brief.pipeline.markdown.escaping import escape_comment
from e1brief.pipeline.phrases import say
from e1brief.pipeline.text.limits import Unreadable
from e1brief.schemas.base import Language, Quote
from e1brief.schemas.brief import Check
from e1brief.schemas.edits import EditAuthor

OPENING, CLOSING, ABSENT = "<!-- checks", "-->", "-"
NUMBERED = re.compile(r"[①-⑳] |\(\d+\) ")
LAST_BRACKETS = re.compile(r"(?:（| \()(?:[^()（）]|\([^()]{0,80}\)){1,2000}[）)]$")


def record_of(checks: Sequence[Check]) -> str:
    """A comment that holds what later briefs need to carry these checks, and the table does not show."""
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
    """The P0 and P1 checks that one of our briefs leaves open, without the quoted words on their sides.

    `earlier` is what the brief before it left open, because a crowded brief names those by id alone.
    """
    mark = mark_in(markdown)
    if not (mark and mark.ours and mark.date and (earlier or OPENING in markdown)):
        return ()
    try:
        brief = parse_brief(markdown)
    except Unreadable:  # The note reader reports such a file.
        return ()
    comment = takewhile(CLOSING.__ne__, dropwhile(OPENING.__ne__, brief.source))
    records = {line.partition(" ")[0]: line.split(" ") for line in comment}
    written: dict[str, Check] = {}
    mentioned: set[str] = set()
    for line in brief.lines_in("checks"):
        cells = [_words(cell) for cell in line.block.children]
        mentioned.update(() if cells else re.split("[ ,、]", line.value))
        if len(cells) == 4 and cells[0] in ("P0", "P1") and (record := records.get(cells[3])):
            with suppress(ValueError):  # A record that was edited by hand costs that check alone.
                check = _check(
                    cells, [None if word == ABSENT else unquote(word) for word in record], mark.date
                )
                written[check.id] = check
    named = [one for one in earlier if one.id not in written and escape_comment(one.id) in mentioned]
    return (*written.values(), *named)


def _words(cell: Block) -> str:
    """The cell's text with its bare addresses, which the tree holds apart from the text."""
    text = cell.body.text
    for link in reversed(cell.body.links):
        text = text[: link.start] + link.url + text[link.end :]
    return text.strip()


def _check(cells: list[str], record: list[str | None], day: dt.date) -> Check:
    name, kind, raised, story, *sides = record
    priority, text, action, _ = cells
    when = dt.date.fromisoformat(raised) if raised else None
    if story and (number := NUMBERED.match(text)):
        text = text[number.end() :]
    if sides or (when and when < day):
        text = LAST_BRACKETS.sub("", text)
    marks = {
        f"{say(language, f'brief.by_{by}')} ": by
        for language in get_args(Language)
        for by in get_args(EditAuthor)
    }
    mark = next(filter(text.startswith, marks), "")
    fields = {"id": name, "kind": kind, "priority": priority, "story": story, "raised": when}
    words = {"text": text.removeprefix(mark), "action": action, "by": marks.get(mark, "e1brief")}
    return Check.model_validate({**fields, **words, "sides": [_side(side or "") for side in sides]})


def _side(record: str) -> Quote:
    path, first, last = record.rsplit(":", 2)
    return Quote(path=path or None, lines=(int(first), int(last)), text="")
