"""Tells which lines head the sections of a brief, and which head its increments."""

import re
from collections.abc import Callable
from itertools import pairwise

from e1brief.pipeline.brief_parser.lines import BriefLine
from e1brief.pipeline.text.cues import Cues, cue

_SECTIONS = ("leftovers", "handoff", "checks", "papers", "sources", "summary", "increments")
_NUMBERED_NAME = re.compile(
    r"[^\w①-⑳]{0,4}(?:\d\.\d{1,2} )?([^\W\d①-⑳][^\d①-⑳#(（:：]{0,20}?) ?#?[(（]?"
    r"(?:\d{1,3}(?!\d|\.\d)|[①-⑳]|[一二三四五六七八九十]{1,3})(?! ?[条个件])[)）]?\.?[\s:：、·—]*"
)
_NUMBER_ALONE = re.compile(r"[①-⑳]|\(?\d{1,2}(?:[.、)](?!\d)|\.\d{1,2} )")
_CHINESE_NUMBER = re.compile(r"[一二三四五六七八九十]{1,2}[、.]")
_WESTERN_NUMBER = re.compile(r"(?:part |section )?(?:\d{1,2}|[IVX]{1,4}|[A-H])[.、):](?!\d)", re.IGNORECASE)
_PROSE = re.compile(r"[。;]|\.$|\.md|\d\.\d|(?:增量|increment) ?[\d①-⑳]", re.IGNORECASE)
_INCREMENT_FIELDS = ("source", "credibility", "points")
_LONGEST_HEADING, _MOST_WORDS = 70, 10


def increment_title(heading: str, cues: Cues) -> str | None:
    """What follows an opening such as "Increment 3:", or None where the heading has no such opening."""
    found = _NUMBERED_NAME.match(heading)
    is_increment = found and cue("brief_increment", cues).fullmatch(found[1].lower())
    return heading[found.end() :] if found and is_increment else None


def names_an_increment(line: BriefLine) -> bool:
    return not line.cells and increment_title(line.text, line.cues) is not None


def section_kind(line: BriefLine) -> str:
    """The kind of section that the line would head if it were a heading. It is empty for no known kind."""
    if len(line.text) > 2 * _LONGEST_HEADING or names_an_increment(line):
        return ""
    name = line.text.partition("(")[0]
    kind = next((kind for kind in _SECTIONS if line.says(f"audit_part_{kind}", name)), "")
    return kind or ("increments" if line.says("brief_increments", name) else "")


def section_headings(lines: list[BriefLine]) -> set[int]:
    """The headings' line numbers. A brief marks them in one way: Markdown, numbers, or short bare lines."""
    marked = [line for line in lines if line.level]
    top = min((line.level for line in marked if names_an_increment(line) or section_kind(line)), default=6)
    styles: list[Callable[[BriefLine], object]] = [
        lambda line: 0 < line.level <= top and not names_an_increment(line),
        lambda line: _is_short(line) and _CHINESE_NUMBER.match(line.text),
        lambda line: _is_bare(line) and _WESTERN_NUMBER.match(line.text) and section_kind(line),
        lambda line: _is_bare(line) and not line.label and section_kind(line),
    ]
    for style in styles:
        headings = [line for line in lines if style(line)]
        if len(set(map(section_kind, headings)) - {""}) >= 2:
            return {line.number for line in headings}
    few = (line for line in lines if styles[0](line) or styles[1](line))
    return {line.number for line in few if section_kind(line)}


def _is_short(line: BriefLine) -> bool:
    return not (line.bullet or line.cells or line.indent) and len(line.text) <= _LONGEST_HEADING


def _is_bare(line: BriefLine) -> bool:
    is_field = line.label and line.value and not _WESTERN_NUMBER.match(line.text)
    is_prose = len(line.text.split()) > _MOST_WORDS or _PROSE.search(line.text)
    return _is_short(line) and not is_field and not is_prose


def increment_starts(lines: list[BriefLine], *, named_only: bool) -> list[int]:
    """The indexes of the lines that say "Increment 3", or else of headings and numbers that fields follow."""
    named = [index for index, line in enumerate(lines) if names_an_increment(line)]
    if named or named_only:
        return _outermost(lines, named)
    if headings := _outermost(lines, [index for index, line in enumerate(lines) if line.level]):
        return [
            start
            for start, end in pairwise([*headings, len(lines)])
            if _NUMBER_ALONE.match(lines[start].text) or any(map(_is_increment_field, lines[start + 1 : end]))
        ]
    # Points may be numbered too, but only an increment's number is followed by its source.
    return [
        index
        for index, (line, following) in enumerate(pairwise(lines))
        if _NUMBER_ALONE.match(line.text) and following.is_labelled("source")
    ]


def _is_increment_field(line: BriefLine) -> bool:
    return any(map(line.is_labelled, _INCREMENT_FIELDS))


def _outermost(lines: list[BriefLine], indexes: list[int]) -> list[int]:
    def depth(index: int) -> tuple[int, int, bool]:
        return lines[index].level or 7, lines[index].indent, lines[index].bullet

    least = min(map(depth, indexes), default=None)
    return [index for index in indexes if depth(index) == least]
