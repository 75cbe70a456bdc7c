"""Tells which lines head the parts of a brief, and which head its increments."""

import re
from collections.abc import Callable
from itertools import pairwise

from e1brief.pipeline.brief.audit.rows import Row, says

PARTS = ("leftovers", "handoff", "checks", "papers", "sources", "summary", "increments")
NUMERAL = r"(?:\d{1,3}(?!\d|\.\d)|[①-⑳]|[一二三四五六七八九十]{1,3})"
NAMED_ENTRY = re.compile(
    rf"[^\w①-⑳]{{0,4}}(?:\d\.\d{{1,2}} )?"
    rf"(?:主?增量|条目|(?:main )?increment|item|delta) ?#?\(?{NUMERAL}(?! ?[条个件])",
    re.IGNORECASE,
)
NUMBERED_ENTRY = re.compile(r"[①-⑳]|\(?\d{1,2}(?:[.、)](?!\d)|\.\d{1,2} )")
CHINESE_NUMBER = re.compile(r"[一二三四五六七八九十]{1,2}[、.]")
WESTERN_NUMBER = re.compile(r"(?:part |section )?(?:\d{1,2}|[IVX]{1,4}|[A-H])[.、):](?!\d)", re.IGNORECASE)
PROSE = re.compile(r"[。;]|\.$|\.md|\d\.\d|(?:增量|increment) ?[\d①-⑳]", re.IGNORECASE)
ENTRY_FIELDS = ("source", "credibility", "points")
LONGEST_HEADING, MOST_WORDS = 70, 10


def part_named(row: Row) -> str:
    """The kind of part that the line would head, if it is a heading."""
    if len(row.text) > 2 * LONGEST_HEADING or NAMED_ENTRY.match(row.text):
        return ""
    name = row.text.partition("(")[0]
    return next((kind for kind in PARTS if says(f"audit_part_{kind}", name)), "")


def part_headings(rows: list[Row]) -> set[int]:
    """A brief marks its parts in one way: Markdown, Chinese or Western numbers, or short bare lines."""
    entry_level = min((row.level for row in rows if row.level and NAMED_ENTRY.match(row.text)), default=6)
    top = min(entry_level, *(row.level for row in rows if row.level and part_named(row)), 6)
    styles: list[Callable[[Row], object]] = [
        lambda row: 0 < row.level <= top and not NAMED_ENTRY.match(row.text),
        lambda row: _is_short(row) and CHINESE_NUMBER.match(row.text),
        lambda row: _is_bare(row) and WESTERN_NUMBER.match(row.text) and part_named(row),
        lambda row: _is_bare(row) and not row.label and part_named(row),
    ]
    for style in styles:
        headings = [row for row in rows if style(row)]
        if len(set(map(part_named, headings)) - {""}) >= 2:
            return {row.number for row in headings}
    return {row.number for row in rows if styles[0](row) and part_named(row)}


def _is_short(row: Row) -> bool:
    return not (row.bullet or row.cells or row.indent) and len(row.text) <= LONGEST_HEADING


def _is_bare(row: Row) -> bool:
    is_field = row.label and row.value and not WESTERN_NUMBER.match(row.text)
    return (
        _is_short(row) and not is_field and len(row.text.split()) <= MOST_WORDS and not PROSE.search(row.text)
    )


def entry_starts(rows: list[Row], *, named_only: bool) -> list[int]:
    """Lines that say "Increment 3", or else headings or numbered lines that fields follow."""
    named = [index for index, row in enumerate(rows) if NAMED_ENTRY.match(row.text) and not row.cells]
    if named or named_only:
        return _outermost(rows, named)
    if headings := _outermost(rows, [index for index, row in enumerate(rows) if row.level]):
        return [
            start
            for start, end in pairwise([*headings, len(rows)])
            if NUMBERED_ENTRY.match(rows[start].text) or any(map(_is_entry_field, rows[start + 1 : end]))
        ]
    # Points may be numbered too, but only an increment's number is followed by its source.
    return [
        index
        for index, (row, following) in enumerate(pairwise(rows))
        if NUMBERED_ENTRY.match(row.text) and says("audit_field_source", following.label)
    ]


def _is_entry_field(row: Row) -> bool:
    return any(says(f"audit_field_{name}", row.label) for name in ENTRY_FIELDS)


def _outermost(rows: list[Row], indexes: list[int]) -> list[int]:
    def depth(index: int) -> tuple[int, int, bool]:
        return rows[index].level or 7, rows[index].indent, rows[index].bullet

    least = min(map(depth, indexes), default=None)
    return [index for index in indexes if depth(index) == least]
