"""The editor's pins, drops and resolutions: one a line in `corrections.txt`, which people also edit."""

import os
import re
from pathlib import Path

from e1brief.pipeline.links.identity import keys_in
from e1brief.pipeline.stories.queries import LINK, keys_of_query
from e1brief.pipeline.text.decode import Unreadable
from e1brief.schemas.inputs import Correction
from e1brief.workers.workspace.correction_lines import format_line, parse_line
from e1brief.workers.workspace.files import SMALL_FILE, read_text
from e1brief.workers.workspace.layout import CORRECTIONS
from e1brief.workers.workspace.text_changes import change_text, line_end_of

HEADER = """\
# The editor's corrections, one a line. Edit or delete lines freely.
#   pin|drop LINK, ID OR NAME [topic=TOPIC] [date=YYYY-MM-DD] [# why]
#   resolve ID-OF-A-THING-TO-VERIFY [topic=TOPIC] [date=YYYY-MM-DD] [# why]
"""
OPPOSITE = {"pin": "drop", "drop": "pin"}


def read_corrections(root: Path) -> tuple[tuple[Correction, ...], list[str]]:
    """The corrections in the file's order, and what is wrong with each line that is none."""
    try:
        text = read_text(root, CORRECTIONS, SMALL_FILE) if os.path.lexists(root / CORRECTIONS) else ""
    except Unreadable as error:
        return (), [f"{CORRECTIONS}: {error}"]
    corrections: list[Correction] = []
    problems = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            corrections += filter(None, [parse_line(line)])
        except ValueError as error:
            problems.append(f"{CORRECTIONS}:{number}: {error}")
    return tuple(corrections), problems


def add_correction(root: Path, correction: Correction) -> bool:
    """Append it, and remove its opposite for the same story. Return False if it was there already."""
    added = False

    def append(text: str) -> str:
        nonlocal added
        lines = [line for line in _lines(text or HEADER) if not _says(line, correction, opposite=True)]
        added = not any(_says(line, correction) for line in lines)
        kept, end = "".join(lines), line_end_of(text)
        gap = end if kept and not kept.endswith(end[-1]) else ""
        return kept + gap + format_line(correction) + end if added else kept

    change_text(root, CORRECTIONS, append)
    return added


def remove_corrections(root: Path, correction: Correction) -> int:
    """Take out the lines that say just this, and return how many.

    Only if there are none does a correction without a topic or a date stand for those with any.
    """
    removed = 0

    def take_out(text: str) -> str:
        nonlocal removed
        widely = not any(_says(line, correction) for line in _lines(text))
        kept = [line for line in _lines(text) if not _says(line, correction, widely=widely)]
        removed = len(_lines(text)) - len(kept)
        return "".join(kept)

    change_text(root, CORRECTIONS, take_out)
    return removed


def _lines(text: str) -> list[str]:
    return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)


def _says(line: str, wanted: Correction, *, opposite: bool = False, widely: bool = False) -> bool:
    """Whether the line says the same as `wanted` (or the opposite) about the same story, topic and date."""
    try:
        written = parse_line(line)
    except ValueError:
        return False
    return (
        written is not None
        and written.action == (OPPOSITE.get(wanted.action) if opposite else wanted.action)
        and _identity(written.target) == _identity(wanted.target)
        and (written.topic == wanted.topic or (widely and wanted.topic is None))
        and (written.date == wanted.date or (widely and wanted.date is None))
    )


def _identity(target: str) -> str:
    keys = keys_of_query(target) if LINK.fullmatch(target) else keys_in(target)
    return next(iter(keys), " ".join(target.replace("”", '"').casefold().split()))
