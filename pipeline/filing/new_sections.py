"""Adds sections to a file, with headings in the style of those that it has."""

import re
from collections.abc import Container, Sequence
from itertools import takewhile

from e1brief.pipeline.filing.editable import EditableFile, EditableSection, Insertion
from e1brief.pipeline.markdown.escaping import escape
from e1brief.pipeline.text.display import width_of

DEEPEST = 6
NUMBER = re.compile(r"(?P<above>(?:\d+\.)*?)(?P<own>\d{1,2})(?P<gap>[.、]? |、)")


def subsections_of(chapter: EditableSection) -> list[EditableSection]:
    later = (one for one in chapter.file.sections if one.section.line > chapter.section.line)
    return list(takewhile(lambda one: one.section.level > chapter.section.level, later))


def titled(title: str, among: Sequence[EditableSection]) -> EditableSection | None:
    """The section that has this title, with or without a number before it."""
    for one in among:
        number = NUMBER.match(one.section.title)
        if title.casefold() in (
            one.section.title.casefold(),
            one.section.title[number.end() if number else 0 :].casefold(),
        ):
            return one
    return None


def add_sections(
    file: EditableFile, chapter: EditableSection | None, bodies: dict[str, list[str]], closed: Container[int]
) -> Insertion:
    """Add them at the end of the chapter or the file, but before closing sections such as a summary.

    `closed` has the lines of the headings under which nothing is filed.
    """
    if chapter:
        level, among = chapter.section.level + 1, [chapter, *subsections_of(chapter)]
    else:  # A lone top heading is the file's title.
        levels = [one.section.level for one in file.sections if one.section.level]
        level, among = min(levels, default=2) + (levels.count(1) == 1), list(file.sections)
    while len(among) > 1 and among[-1].section.line in closed and among[-1].section.level == level:
        among.pop()
    sibling = next((one for one in reversed(among) if one.section.level == level), None)
    lines: list[str] = []
    for place, (title, body) in enumerate(bodies.items(), 1):
        lines += ["", *_heading(title, level, sibling, place), "", *body]
    return file.set_apart(among[-1].end(), lines[1:])


def _heading(title: str, level: int, sibling: EditableSection | None, place: int) -> list[str]:
    text = escape(title)
    if sibling and (number := NUMBER.match(sibling.section.title)) and not NUMBER.match(title):
        counted = f"{number['above']}{int(number['own']) + place}{number['gap']}"
        if not any(one.section.title.startswith(counted) for one in sibling.file.sections):
            text = counted + text
    underline = sibling.file.line(sibling.heading.last).strip() if sibling and sibling.heading else ""
    if re.fullmatch("=+|-+", underline) and text[0].isalpha():
        return [text, underline[0] * max(width_of(text), 3)]
    return [f"{'#' * level} {text}"]
