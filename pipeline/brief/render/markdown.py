"""The brief as Markdown."""

from functools import cache

from e1brief.pipeline.brief.render.compose import compose
from e1brief.pipeline.brief.render.detail import BUDGET, LEVELS
from e1brief.pipeline.brief.render.outline import Block, Entry, Field, Fields, Line, Paragraph, Span, Table
from e1brief.pipeline.brief.render.page import Page
from e1brief.pipeline.brief.render.parts.checks import shown_checks
from e1brief.pipeline.brief.render.recovery import record_of
from e1brief.pipeline.brief_parser.mark import our_comment
from e1brief.pipeline.markdown.escaping import (
    escape,
    escape_address,
    escape_comment,
    escape_label,
    escape_opening,
)
from e1brief.schemas.brief import Brief

FEW_INCREMENTS = 4


def to_markdown(brief: Brief) -> str:
    """At the roomiest level of detail that fits the budget, or else at the tightest."""
    written = cache(lambda level: _write(Page(brief, LEVELS[level], brief.language)))

    def fits(level: int) -> bool:
        return len(written(level).encode()) <= BUDGET

    # Starting from a guess saves writing a full brief at every level.
    level = 0 if len(brief.increments) <= FEW_INCREMENTS else len(LEVELS) - 2
    while level > 0 and fits(level) and fits(level - 1):
        level -= 1
    while level < len(LEVELS) - 1 and not fits(level):
        level += 1
    return written(level)


def _write(page: Page) -> str:
    brief, outline = page.brief, compose(page)
    blocks = [f"# {escape(outline.title)}", our_comment(brief)]
    for part in outline.parts:
        blocks += [f"## {part.heading}", *(_block(page, block) for block in part.blocks)]
    blocks += filter(None, [record_of(shown_checks(page))])
    return "\n\n".join(blocks) + "\n"


def _block(page: Page, block: Block) -> str:
    match block:
        case Paragraph():
            return _opening(block.line)
        case Fields():
            return _fields(page, block.fields)
        case Table():
            rows = [block.header, ["---"] * len(block.header), *(map(_inline, row) for row in block.rows)]
            return "\n".join(f"| {' | '.join(row)} |" for row in rows)
        case Entry():
            stars = "⭐" * block.increment.importance
            heading = page.say("entry", label=block.label, title=block.title.strip(), stars=stars)
            return f"### {escape(heading)}\n\n{_fields(page, block.fields)}"


def _fields(page: Page, fields: tuple[Field, ...]) -> str:
    colon = page.say("colon")
    lines = []
    for field in fields:
        lines.append(f"- **{field.label}**{colon}{_inline(field.value)}".rstrip())
        lines += [f"  - {_opening(line)}" for line in field.nested]
    return "\n".join(lines)


def _opening(line: Line) -> str:
    markdown = _inline(line)
    return markdown if line and line[0].url else escape_opening(markdown)


def _inline(line: Line) -> str:
    return "".join(map(_span, line))


def _span(span: Span) -> str:
    if span.url:
        return f"[{escape_label(span.text)}]({escape_address(span.url)})"
    if span.style == "code":
        return f"`{escape_comment(span.text)}`"
    return escape(span.text)
