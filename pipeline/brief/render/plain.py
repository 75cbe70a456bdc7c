"""The brief's first screen as plain text, for a push."""

from e1brief.pipeline.brief.render.compose import title_of
from e1brief.pipeline.brief.render.detail import LEVELS
from e1brief.pipeline.brief.render.outline import Fields, text_of
from e1brief.pipeline.brief.render.page import Page
from e1brief.pipeline.brief.render.parts.summary import summary
from e1brief.pipeline.text.display import one_line
from e1brief.schemas.brief import Brief

PUSHED = ("count", "thin", "tonight", "core", "notices")


def first_screen(brief: Brief) -> str:
    """The title, then a line for each fact. Nothing is escaped: that is the channel's business."""
    page = Page(brief, LEVELS[1], brief.language)
    fields = [field for block in summary(page).blocks if isinstance(block, Fields) for field in block.fields]
    lines = [title_of(page)]
    for field in fields:
        if field.name in PUSHED:
            lines += [field.label + page.say("colon") + text_of(field.value), *map(text_of, field.nested)]
    return "\n".join(one_line(line).strip() for line in lines)
