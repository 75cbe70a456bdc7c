"""Writes a brief as Markdown."""

from functools import cache

from e1brief.pipeline.brief.render.compose import compose
from e1brief.pipeline.brief.render.detail import BUDGET, LEVELS
from e1brief.pipeline.brief.render.elements import (
    Element,
    Field,
    Fields,
    Fragment,
    Line,
    Paragraph,
    WordedIncrement,
    WordedTable,
)
from e1brief.pipeline.brief.render.recovery import record_of
from e1brief.pipeline.brief.render.sections.checks import shown_checks
from e1brief.pipeline.brief.render.writer import BriefWriter
from e1brief.pipeline.brief_parser.mark import our_comment
from e1brief.pipeline.markdown.escaping import (
    escape,
    escape_address,
    escape_comment,
    escape_label,
    escape_opening,
)
from e1brief.pipeline.markdown.excerpts import excerpt_lines
from e1brief.schemas.brief import Brief

FEW_INCREMENTS = 4


def to_markdown(brief: Brief) -> str:
    """Write the brief with the most detail that fits the size budget, or with the least if none fits."""
    written = cache(lambda level: _write(BriefWriter(brief, LEVELS[level], brief.language)))

    def fits(level: int) -> bool:
        return len(written(level).encode()) <= BUDGET

    # Starting from a guess saves writing a full brief at every level.
    level = 0 if len(brief.increments) <= FEW_INCREMENTS else len(LEVELS) - 2
    while level > 0 and fits(level) and fits(level - 1):
        level -= 1
    while level < len(LEVELS) - 1 and not fits(level):
        level += 1
    return written(level)


def _write(writer: BriefWriter) -> str:
    brief, worded = writer.brief, compose(writer)
    blocks = [f"# {escape(worded.title)}", our_comment(brief)]
    for section in worded.sections:
        blocks += [f"## {section.heading}", *(_element(writer, element) for element in section.elements)]
    blocks += filter(None, [record_of(shown_checks(writer))])
    return "\n\n".join(blocks) + "\n"


def _element(writer: BriefWriter, element: Element) -> str:
    match element:
        case Paragraph():
            return _opening(element.line)
        case Fields():
            return _fields(writer, element.fields)
        case WordedTable():
            rows = [
                element.header,
                ["---"] * len(element.header),
                *(map(_inline, row) for row in element.rows),
            ]
            return "\n".join(f"| {' | '.join(row)} |" for row in rows)
        case WordedIncrement():
            stars = "⭐" * element.increment.importance
            heading = writer.say("entry", label=element.label, title=element.title.strip(), stars=stars)
            return f"### {escape(heading)}\n\n{_fields(writer, element.fields)}"


def _fields(writer: BriefWriter, fields: tuple[Field, ...]) -> str:
    colon = writer.say("colon")
    lines = []
    for field in fields:
        lines.append(f"- **{field.label}**{colon}{_inline(field.value)}".rstrip())
        for line in field.nested:
            lines.append(f"  - {_opening(line)}")
            for excerpt in filter(None, (fragment.excerpt for fragment in line)):
                lines += ["", *(f"    {row}" for row in excerpt_lines(excerpt)), ""]
    return "\n".join(lines).rstrip()


def _opening(line: Line) -> str:
    markdown = _inline(line)
    return markdown if line and line[0].url else escape_opening(markdown)


def _inline(line: Line) -> str:
    return "".join(map(_fragment, line))


def _fragment(fragment: Fragment) -> str:
    if fragment.url:
        return f"[{escape_label(fragment.text)}]({escape_address(fragment.url)})"
    if fragment.style == "code":
        return f"`{escape_comment(fragment.text)}`"
    return escape(fragment.text)
