"""The brief's first screen as plain text, for a push."""

from e1brief.pipeline.brief.render.compose import compose
from e1brief.pipeline.brief.render.detail import LEVELS
from e1brief.pipeline.brief.render.elements import Fields, text_of
from e1brief.pipeline.brief.render.writer import BriefWriter
from e1brief.pipeline.text.display import one_line
from e1brief.schemas.brief import Brief

PUSHED = ("count", "thin", "tonight", "core", "notices")


def first_screen(brief: Brief) -> str:
    """The title, then a line for each fact. Each delivery channel does its own escaping."""
    writer = BriefWriter(brief, LEVELS[1], brief.language)
    worded = compose(writer)  # The summary depends on what the other sections say.
    fields = [
        field
        for element in worded.sections[0].elements
        if isinstance(element, Fields)
        for field in element.fields
    ]
    lines = [worded.title]
    for field in fields:
        if field.name in PUSHED:
            lines += [field.label + writer.say("colon") + text_of(field.value), *map(text_of, field.nested)]
    return "\n".join(one_line(line).strip() for line in lines)
