"""The arXiv ids that the brief can be cited for."""

from typing import NamedTuple

from e1brief.pipeline.brief.render.elements import Fragment, Paragraph, WordedSection
from e1brief.pipeline.brief.render.sections.leftovers import near_misses
from e1brief.pipeline.brief.render.writer import BriefWriter, Piece, filled
from e1brief.pipeline.links.identity import key_of
from e1brief.pipeline.links.key import arxiv_ids_of
from e1brief.pipeline.text.display import clip


class Papers(NamedTuple):
    """The arXiv ids of a brief by group. No id stands in two groups."""

    told: dict[str, int]
    """The number of the increment that tells of each paper."""
    near: list[str]
    carried: list[str]


def papers_of(writer: BriefWriter) -> Papers:
    told: dict[str, int] = {}
    for number, increment in enumerate(writer.brief.increments, 1):
        for arxiv in arxiv_ids_of([increment.key, *increment.keys, key_of(increment.url or "") or ""]):
            told.setdefault(arxiv, number)
    near = [arxiv for arxiv in arxiv_ids_of(story.key for story in near_misses(writer)) if arxiv not in told]
    carried = arxiv_ids_of(story.key or key_of(story.url or "") or "" for story in writer.brief.carried)
    return Papers(told, near, [arxiv for arxiv in carried if arxiv not in told and arxiv not in near])


def papers(writer: BriefWriter) -> WordedSection:
    found = papers_of(writer)
    if not any(found):
        return writer.section("papers", Paragraph(writer.line("no_papers")))
    return writer.section(
        "papers",
        writer.table("papers", (_row(writer, arxiv, number) for arxiv, number in found.told.items())),
        filled(
            writer.field("near_papers", writer.join(found.near, "list")),
            writer.field("carried_papers", writer.join(found.carried, "list")),
        ),
    )


def _row(writer: BriefWriter, arxiv: str, number: int) -> list[Piece]:
    increment = writer.brief.increments[number - 1]
    target = increment.section
    section = clip(target.title, writer.detail.short_width) if target else writer.say("new_section")
    stars = Fragment("★" * increment.credibility.stars, "stars")
    return [arxiv, writer.named(number), stars, f"{writer.say(increment.verdict)} → {section}"]
