"""Puts the parts of a brief in order."""

from e1brief.pipeline.brief.render.outline import Outline
from e1brief.pipeline.brief.render.page import Page
from e1brief.pipeline.brief.render.parts.checks import checks
from e1brief.pipeline.brief.render.parts.handoff import handoff
from e1brief.pipeline.brief.render.parts.increments import increments
from e1brief.pipeline.brief.render.parts.leftovers import leftovers
from e1brief.pipeline.brief.render.parts.papers import papers
from e1brief.pipeline.brief.render.parts.sources import sources
from e1brief.pipeline.brief.render.parts.summary import summary


def compose(page: Page) -> Outline:
    citing = [write(page) for write in (increments, checks, papers, leftovers, handoff)]
    return Outline(title_of(page), (summary(page), sources(page), *citing))


def title_of(page: Page) -> str:
    return page.say("title", topic=page.brief.topic, date=str(page.brief.date))
