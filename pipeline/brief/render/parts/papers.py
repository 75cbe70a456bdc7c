"""The arXiv ids that the brief can be cited for."""

from typing import NamedTuple

from e1brief.pipeline.brief.render.outline import Paragraph, Part, Span
from e1brief.pipeline.brief.render.page import Page, Piece, filled
from e1brief.pipeline.brief.render.parts.leftovers import near_misses
from e1brief.pipeline.links.identity import key_of
from e1brief.pipeline.links.key import arxiv_ids_of
from e1brief.pipeline.text.display import clip


class Papers(NamedTuple):
    """No id stands in two groups."""

    told: dict[str, int]
    """With the number of the increment that tells of each."""
    near: list[str]
    carried: list[str]


def papers_of(page: Page) -> Papers:
    told: dict[str, int] = {}
    for number, increment in enumerate(page.brief.increments, 1):
        for arxiv in arxiv_ids_of([increment.key, *increment.keys, key_of(increment.url or "") or ""]):
            told.setdefault(arxiv, number)
    near = [arxiv for arxiv in arxiv_ids_of(story.key for story in near_misses(page)) if arxiv not in told]
    carried = arxiv_ids_of(story.key or key_of(story.url or "") or "" for story in page.brief.carried)
    return Papers(told, near, [arxiv for arxiv in carried if arxiv not in told and arxiv not in near])


def papers(page: Page) -> Part:
    found = papers_of(page)
    if not any(found):
        return page.part("papers", Paragraph(page.line("no_papers")))
    return page.part(
        "papers",
        page.table("papers", (_row(page, arxiv, number) for arxiv, number in found.told.items())),
        filled(
            page.field("near_papers", page.join(found.near, "list")),
            page.field("carried_papers", page.join(found.carried, "list")),
        ),
    )


def _row(page: Page, arxiv: str, number: int) -> list[Piece]:
    increment = page.brief.increments[number - 1]
    target = increment.section
    section = clip(target.title, page.detail.short_width) if target else page.say("new_section")
    stars = Span("★" * increment.credibility.stars, "stars")
    return [arxiv, page.named(number), stars, f"{page.say(increment.verdict)} → {section}"]
