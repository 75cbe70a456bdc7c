"""The arXiv ids that the brief can be cited for."""

from typing import NamedTuple

from e1brief.pipeline.brief.render.elements import Fragment, Paragraph, WordedSection
from e1brief.pipeline.brief.render.sections.leftovers import near_misses
from e1brief.pipeline.brief.render.writer import BriefWriter, Piece, filled
from e1brief.pipeline.links.identity import key_of
from e1brief.pipeline.links.key import arxiv_ids_of
from e1brief.pipeline.text.display import clip
from e1brief.schemas.brief import Increment


class Papers(NamedTuple):
    """The arXiv ids of a brief by group. No id stands in two groups."""

    told: dict[str, tuple[int, Increment]]
    """The story that tells of each paper, after the number of its increment."""
    near: list[str]
    carried: list[str]


def papers_of(writer: BriefWriter) -> Papers:
    told: dict[str, tuple[int, Increment]] = {}
    for number, story in writer.brief.told:
        for arxiv in arxiv_ids_of([story.key, *story.keys, key_of(story.url or "") or ""]):
            told.setdefault(arxiv, (number, story))
    near = [arxiv for arxiv in arxiv_ids_of(story.key for story in near_misses(writer)) if arxiv not in told]
    carried = arxiv_ids_of(story.key or key_of(story.url or "") or "" for story in writer.brief.carried)
    return Papers(told, near, [arxiv for arxiv in carried if arxiv not in told and arxiv not in near])


def papers(writer: BriefWriter) -> WordedSection:
    found = papers_of(writer)
    if not any(found):
        return writer.section("papers", Paragraph(writer.line("no_papers")))
    return writer.section(
        "papers",
        writer.table("papers", (_row(writer, arxiv, *told) for arxiv, told in found.told.items())),
        filled(
            writer.field("near_papers", writer.join(found.near, "list")),
            writer.field("carried_papers", writer.join(found.carried, "list")),
        ),
    )


def _row(writer: BriefWriter, arxiv: str, number: int, story: Increment) -> list[Piece]:
    target = writer.brief.increments[number - 1].section  # A bundled story is filed with its increment.
    section = clip(target.title, writer.detail.short_width) if target else writer.say("new_section")
    stars = Fragment("★" * story.credibility.stars, "stars")
    return [arxiv, writer.named(number, story), stars, f"{writer.say(story.verdict)} → {section}"]
