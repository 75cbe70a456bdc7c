"""Finds a brief's title, sections, increments and footer, whether or not it still has its Markdown."""

import re
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from textwrap import dedent

from e1brief.pipeline.brief_parser.headings import (
    increment_starts,
    names_an_increment,
    section_headings,
    section_kind,
)
from e1brief.pipeline.brief_parser.lines import FENCE, OPENING, BriefLine, assign_fields, lines_of
from e1brief.pipeline.markdown.blocks import Block, parse
from e1brief.pipeline.markdown.front_matter import FRONT_MATTER
from e1brief.pipeline.text.cues import NO_CUES, Cues
from e1brief.pipeline.text.dates import DATE

_TITLE = re.compile(r"E1|简报|[Bb]rief")
_SIGNATURE = re.compile(DATE.pattern + r".{0,12}\d:\d\d|\bE1\b")
_CITES = re.compile(r"\.(?:md|txt)\b|://")
_LONGEST_FOOTER = 4


@dataclass(slots=True)
class BriefSection:
    kind: str
    heading: BriefLine | None
    lines: list[BriefLine] = field(default_factory=list)
    """Its lines, other than those of any increments in it."""


@dataclass(slots=True)
class ParsedIncrement:
    heading: BriefLine
    lines: list[BriefLine]

    @property
    def tags(self) -> str:
        """The brackets that close its heading, where a brief says what kind of increment it is."""
        return self.heading.text.rpartition("(")[2] if "(" in self.heading.text else ""

    def lines_in(self, *fields: str) -> list[BriefLine]:
        return [line for line in self.lines if line.field in fields]

    def text_in(self, *fields: str) -> str:
        return "; ".join(line.value for line in self.lines_in(*fields))


@dataclass(slots=True)
class ParsedBrief:
    title: BriefLine | None
    sections: list[BriefSection]
    increments: list[ParsedIncrement]
    footer: list[BriefLine]
    source: list[str]
    tree: Block

    def lines_in(self, *kinds: str) -> list[BriefLine]:
        return [line for section in self.sections if section.kind in kinds for line in section.lines]

    @property
    def summary(self) -> list[BriefLine]:
        """What the brief says of itself at the top, without the titles that it repeats there."""
        return [line for line in self.lines_in("summary") if line.field != "retold"]

    def tree_with_headings(self) -> Block:
        """The tree in which every section and every increment has a Markdown heading."""
        sections = [section.heading for section in self.sections if section.heading]
        unmarked = [one for one in self.increments if not one.heading.level]
        marks = {line.number: "## " for line in sections if not line.level}
        marks |= {one.heading.number: "###### " for one in unmarked}
        # Among plain text, a `#` opens a comment in a code block that has lost its fence.
        marks |= {line.number: "\\# " for one in unmarked for line in one.lines if line.level}
        source = list(self.source)
        for number, mark in marks.items():
            source[number - 1] = mark + OPENING.sub("", source[number - 1], count=1)
        return parse("\n".join(source)) if marks else self.tree


def parse_brief(text: str, cues: Cues = NO_CUES) -> ParsedBrief:
    """Parse decoded text. Raises `Unreadable` past the limits of a note."""
    source = _unwrapped(text)
    tree = parse("\n".join(source))
    lines = lines_of(tree, source, cues)
    title = lines.pop(0) if lines and _is_title(lines[0]) else None
    footer = _footer(lines)
    sections = _sections(lines[: len(lines) - len(footer)])
    increments = _take_increments(sections)
    for group in (footer, *(one.lines for one in sections), *(one.lines for one in increments)):
        assign_fields(group)
    return ParsedBrief(title, sections, increments, footer, source, tree)


def _unwrapped(text: str) -> list[str]:
    """The source lines without front matter, a common indent, or a fence around the whole text."""
    text = text.replace("\r\n", "\n")
    if front := FRONT_MATTER.match(text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    source = dedent(text).split("\n")
    first = next((index for index, line in enumerate(source) if line), 0)
    if FENCE.fullmatch(source[first]):
        source[first] = ""
    return source


def _is_title(line: BriefLine) -> bool:
    if line.bullet or line.cells or names_an_increment(line) or line.is_labelled("count"):
        return False
    return line.level == 1 or bool(_TITLE.search(line.text))


def _footer(lines: list[BriefLine]) -> list[BriefLine]:
    """The closing lines, starting with the one that signs the brief or counts its increments again."""
    backwards = lines[:0:-1][:_LONGEST_FOOTER]
    closing = list(takewhile(lambda line: not (line.cells or line.level or line.indent), backwards))[::-1]
    for index, line in enumerate(closing):
        signs = _SIGNATURE.search(line.text) or line.says("audit_field_signed", line.text[:40])
        recounts = line.is_labelled("count")
        if not line.bullet and not _CITES.search(line.text) and (signs or recounts):
            return closing[index:]
    return []


def _sections(lines: list[BriefLine]) -> list[BriefSection]:
    headings = section_headings(lines)
    sections = [BriefSection("summary", None)]
    for line in lines:
        if line.number in headings:
            sections.append(BriefSection(section_kind(line) or "other", line))
            continue
        # The heading "Increment 1" opens the increments, unless they are over or it is set aside.
        if line.level and sections[-1].kind not in ("increments", "leftovers") and names_an_increment(line):
            before = sections[-1].kind in ("summary", "sources")
            if before or all(section.kind != "increments" for section in sections):
                sections.append(BriefSection("increments", None))
        sections[-1].lines.append(line)
    return sections


def _take_increments(sections: list[BriefSection]) -> list[ParsedIncrement]:
    """Take the increments' lines out of the sections that hold them."""
    headed = [section for section in sections if section.kind == "increments"]
    increments = []
    for section in headed or [one for one in sections if one.kind in ("summary", "sources", "other")]:
        lines = section.lines
        starts = increment_starts(lines, named_only=not headed)
        increments += [_increment(*lines[start:end]) for start, end in pairwise([*starts, len(lines)])]
        del lines[starts[0] if starts else len(lines) :]
    return increments


def _increment(heading: BriefLine, *rest: BriefLine) -> ParsedIncrement:
    return ParsedIncrement(heading, list(takewhile(lambda line: not 0 < line.level <= heading.level, rest)))
