"""Writes an entry as a row of a table that somebody else laid out."""

from collections.abc import Sequence

from e1brief.pipeline.filing.entry_text import EntryText
from e1brief.pipeline.markdown.blocks import Block
from e1brief.pipeline.text.cues import Cues, cue

# A heading such as "Paper link" is of the first kind that it names.
KINDS = ("link", "standing", "date", "year", "points", "title")
EMPTY = "–"


def columns_of(table: Block, cues: Cues) -> dict[str, int]:
    """The first column of each kind that the header names."""
    columns: dict[str, int] = {}
    for index, cell in enumerate(table.children[0].children):
        if kind := next(
            (kind for kind in KINDS if cue(f"column_{kind}", cues).search(cell.text.lower())), None
        ):
            columns.setdefault(kind, index)
    return columns


def as_rows(table: Block, entries: Sequence[EntryText], cues: Cues) -> list[str]:
    """Write a row for each entry. What has no column goes with the title. Other columns get a dash."""
    columns = columns_of(table, cues)
    width = len(table.children[0].children)
    count = table.children[-1].children[0].text
    numbered = width > 1 and count.isdecimal() and len(count) < 4 and 0 not in columns.values()
    free = (index for index in range(int(numbered), width) if index not in columns.values())
    title = columns.pop("title") if "title" in columns else next(free, 0)
    columns = {kind: index for kind, index in columns.items() if index != title}
    rows = []
    for place, entry in enumerate(entries, 1):
        cells = {0: str(int(count) + place)} if numbered else {}
        cells |= {index: _cell(kind, entry) for kind, index in columns.items()}
        cells[title] = _title_cell(entry, set(columns))
        rows.append("| " + " | ".join(cells.get(index) or EMPTY for index in range(width)) + " |")
    return rows


def _cell(kind: str, entry: EntryText) -> str:
    return {
        "link": entry.links,
        "standing": f"{entry.standing} {entry.comment}",
        "date": entry.date,
        "year": entry.date[:4],
        "points": " ".join(entry.sentences),
    }[kind]


def _title_cell(entry: EntryText, elsewhere: set[str]) -> str:
    cell = entry.title if "link" in elsewhere else f"{entry.title} {entry.links}".rstrip()
    if "standing" not in elsewhere:
        cell += entry.mark(dated="date" not in elsewhere)
    elif "date" not in elsewhere:
        cell += f" · {entry.date}"
    return cell if "points" in elsewhere else " ".join([cell, *entry.sentences])
