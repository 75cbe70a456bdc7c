"""Cuts a filing's diff into the places that it changes, each under its heading."""

import re
from typing import NamedTuple

from e1brief.pipeline.document.marks import FILED, RECENT
from e1brief.pipeline.filing.diff import to_diff
from e1brief.workers.roles.filing.apply import Applied

KINDS = {"+": "added", "-": "removed", " ": "context"}
HUNK = re.compile(r"^@@ -\S+ \+(\d+).*\n", re.MULTILINE)


class Hunk(NamedTuple):
    path: str
    heading: str
    line: int
    rows: list[tuple[str, str]]
    """Each line's kind and text, without the blank lines and comments that no reader sees."""


def hunks_of(applied: Applied) -> list[Hunk]:
    hunks = []
    for change in applied.changes:
        _, *pieces = HUNK.split(to_diff([change]))
        sections = [one for one in applied.revision.after.sections if one.path == change.path]
        for start, body in zip(pieces[::2], pieces[1::2], strict=True):
            lines = [(KINDS[line[0]], line[1:]) for line in body.split("\n") if line[:1] in KINDS]
            first = int(start) + next(at for at, (kind, _) in enumerate(lines) if kind != "context")
            heading = next((one.title for one in reversed(sections) if one.line <= first), "")
            rows = [
                (kind, shown)
                for kind, text in lines
                if (shown := RECENT.sub("", FILED.sub("", text)).rstrip())
            ]
            hunks.append(Hunk(change.path, heading, first, rows))
    return hunks
