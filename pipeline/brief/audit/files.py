"""The notes that a brief names, and whether it lists one twice."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from e1brief.pipeline.brief.audit.claims import finding
from e1brief.pipeline.brief.audit.layout import Layout
from e1brief.pipeline.brief.audit.rows import Row
from e1brief.schemas.audit import Finding

ADDRESS = re.compile(r"https?://\S+")
ENDING = re.compile(r"\.(?:md|txt)(?![A-Za-z0-9]|\.\w)", re.IGNORECASE)
PATH_START = re.compile(r"(?:inbox/[^\s/]+/|knowledge/|paper_cards/)[^|;、]*$")
NAME_START = re.compile(r"(?:[^\s|;,、:()+·\"“「{}]|\{[\w,-]{1,80}\})+$")
FOLDER = re.compile(r"inbox/([^\s/|(),:]+)")
SHORT_NAME = re.compile(r"[^\W\d][\w.@-]{0,40}")
LONGEST_PATH = 200


class Listed(NamedTuple):
    """A line of the list of sources."""

    row: Row
    path: str
    """Of the file that the line is about, if any, without `inbox/`."""
    agent: str
    alias: str
    """The short name that the brief cites it by."""


def paths_in(text: str) -> list[str]:
    """As written. A name may hold spaces only where a folder of the workspace shows where it starts."""
    text, paths, previous = ADDRESS.sub(" ", text), [], 0
    for ending in ENDING.finditer(text):
        before = text[max(previous, ending.start() - LONGEST_PATH) : ending.start()]
        if start := PATH_START.search(before) or NAME_START.search(before, before.rfind(" ") + 1):
            paths.append(start[0] + ending[0])
        previous = ending.end()
    return paths


def listed_in(rows: list[Row]) -> Iterator[Listed]:
    """A file's agent is in its path, elsewhere on its line, or in the subheading above it."""
    above = ""
    for row in rows:
        path = next(iter(paths_in(row.text)), "").removeprefix("inbox/")
        folder = FOLDER.search(row.text)
        if not row.bullet and not row.cells and (row.level or not path or re.match(r"\d+\.\d+ ", row.text)):
            above = folder[1] if folder else ""
        agent = path.partition("/")[0] if "/" in path else folder[1] if folder else above
        first = row.cells[0] if row.cells else row.text.partition(" ")[0]
        is_alias = path and SHORT_NAME.fullmatch(first) and not ENDING.search(first) and row.field != "remark"
        yield Listed(
            row,
            path if "/" in path or not agent or not path else f"{agent}/{path}",
            agent,
            first if is_alias else "",
        )


def source_list(layout: Layout) -> list[Listed]:
    return [listed for part in layout.parts if part.kind == "sources" for listed in listed_in(part.rows)]


def check_duplicates(layout: Layout) -> Iterator[Finding]:
    """Within one list: a brief may well list its sources once in short and once in full."""
    for part in layout.parts:
        seen: dict[str, Row] = {}
        for row, path, _, _ in listed_in(part.rows) if part.kind == "sources" else ():
            if _lists_a_note(row, path) and (first := seen.setdefault(path, row)) is not row:
                message = f"{path} is listed twice, on lines {first.number} and {row.number}"
                yield finding("duplicate_source", message, first, row)


def _lists_a_note(row: Row, path: str) -> bool:
    """The file opens the line or a cell, and is not merely mentioned."""
    if not path or row.field == "remark" or path.startswith("knowledge/"):
        return False
    written = paths_in(row.text)[0]
    opens = any(
        re.sub(r"^(?:\d+[.)]|inbox/[^\s/]+/?:?) ", "", cell).startswith(written)
        for cell in row.cells or (row.text,)
    )
    return opens and (row.bullet or bool(row.cells) or bool(re.search(r"/|\d{4}", path)))
