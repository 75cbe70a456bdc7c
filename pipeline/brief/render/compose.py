"""Puts the sections of a brief in order."""

from e1brief.pipeline.brief.render.elements import WordedBrief
from e1brief.pipeline.brief.render.sections.checks import checks
from e1brief.pipeline.brief.render.sections.handoff import handoff
from e1brief.pipeline.brief.render.sections.increments import increments
from e1brief.pipeline.brief.render.sections.leftovers import leftovers
from e1brief.pipeline.brief.render.sections.papers import papers
from e1brief.pipeline.brief.render.sections.sources import sources
from e1brief.pipeline.brief.render.sections.summary import summary
from e1brief.pipeline.brief.render.writer import BriefWriter


def compose(writer: BriefWriter) -> WordedBrief:
    # The list of sources names the files that the other sections cite, and the summary explains their
    # marks, so they are written first.
    citing = [write(writer) for write in (increments, checks, papers, leftovers, handoff)]
    return WordedBrief(title_of(writer), (summary(writer), sources(writer), *citing))


def title_of(writer: BriefWriter) -> str:
    return writer.say("title", topic=writer.brief.topic, date=str(writer.brief.date))
