"""Finds the parts of a brief, its increments and its footer."""

import re
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from e1brief.pipeline.brief.audit.headings import NAMED_ENTRY, entry_starts, part_headings, part_named
from e1brief.pipeline.brief.audit.rows import Row, assign_fields, rows_of, says

TITLE = re.compile(r"E1|简报|[Bb]rief")
SIGNATURE = re.compile(r"\d{4}[-/年]\d\d?[-/月]\d\d?.{0,12}\d:\d\d|\bE1\b")
CITES = re.compile(r"\.(?:md|txt)\b|://")
LONGEST_FOOTER = 4


@dataclass(slots=True)
class Part:
    kind: str
    heading: Row | None
    rows: list[Row] = field(default_factory=list)


@dataclass(slots=True)
class Entry:
    """One increment."""

    heading: Row
    rows: list[Row]

    @property
    def tags(self) -> str:
        """The brackets that close its heading, where a brief says what kind of entry it is."""
        return self.heading.text.rpartition("(")[2] if "(" in self.heading.text else ""

    def rows_in(self, *fields: str) -> list[Row]:
        return [row for row in self.rows if row.field in fields]

    def text_in(self, *fields: str) -> str:
        return "; ".join(row.value for row in self.rows_in(*fields))


@dataclass(slots=True)
class Layout:
    title: Row | None
    parts: list[Part]
    entries: list[Entry]
    footer: list[Row]

    def rows_in(self, *kinds: str) -> list[Row]:
        return [row for part in self.parts if part.kind in kinds for row in part.rows]

    @property
    def summary(self) -> list[Row]:
        """What the brief says of itself at the top, without the titles that it repeats."""
        return [row for row in self.rows_in("summary") if row.field != "retold"]


def layout_of(text: str) -> Layout:
    rows = rows_of(text)
    title = rows.pop(0) if rows and _is_title(rows[0]) else None
    footer = _footer(rows)
    parts = _parts(rows[: len(rows) - len(footer)])
    entries = _take_entries(parts)
    for group in (footer, *(part.rows for part in parts), *(entry.rows for entry in entries)):
        assign_fields(group)
    return Layout(title, parts, entries, footer)


def _is_title(row: Row) -> bool:
    if row.bullet or row.cells or NAMED_ENTRY.match(row.text) or says("audit_field_count", row.label):
        return False
    return row.level == 1 or bool(TITLE.search(row.text))


def _footer(rows: list[Row]) -> list[Row]:
    """The closing lines, from the one that signs or recounts the brief."""
    backwards = rows[:0:-1][:LONGEST_FOOTER]
    closing = list(takewhile(lambda row: not (row.cells or row.level or row.indent), backwards))[::-1]
    for index, row in enumerate(closing):
        signs = SIGNATURE.search(row.text) or says("audit_field_signed", row.text[:40])
        recounts = says("audit_field_count", row.label)
        if not row.bullet and not CITES.search(row.text) and (signs or recounts):
            return closing[index:]
    return []


def _parts(rows: list[Row]) -> list[Part]:
    headings = part_headings(rows)
    parts = [Part("summary", None)]
    for row in rows:
        if row.number in headings:
            parts.append(Part(part_named(row) or "other", row))
            continue
        if parts[-1].kind in ("summary", "sources") and row.level and NAMED_ENTRY.match(row.text):
            parts.append(Part("increments", None))
        parts[-1].rows.append(row)
    return parts


def _take_entries(parts: list[Part]) -> list[Entry]:
    """Takes the increments' lines out of the parts that hold them."""
    holders = [part for part in parts if part.kind == "increments"]
    entries = []
    for part in holders or [part for part in parts if part.kind in ("summary", "sources", "other")]:
        starts = entry_starts(part.rows, named_only=not holders)
        entries += [_entry(part.rows[start:end]) for start, end in pairwise([*starts, len(part.rows)])]
        del part.rows[starts[0] if starts else len(part.rows) :]
    return entries


def _entry(rows: list[Row]) -> Entry:
    heading, *rest = rows
    return Entry(heading, list(takewhile(lambda row: not 0 < row.level <= heading.level, rest)))
