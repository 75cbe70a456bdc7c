"""The increments, each with its evidence."""

from e1brief.pipeline.brief.render.outline import Entry, Line, Paragraph, Part, Span, line_of, link
from e1brief.pipeline.brief.render.page import Page, filled
from e1brief.pipeline.links.identity import key_of
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.links.sites import label_of
from e1brief.pipeline.text.display import clip, is_web_address
from e1brief.schemas.base import Cite
from e1brief.schemas.brief import Increment, Point


def increments(page: Page) -> Part:
    told = page.brief.increments
    entries = [_entry(page, number, increment) for number, increment in enumerate(told, 1)]
    return page.part("increments", Paragraph(page.line("legend" if told else "no_increments")), *entries)


def _entry(page: Page, number: int, increment: Increment) -> Entry:
    fields = filled(
        page.field("source", _sources(page, increment)),
        page.field("points", nested=(_point(page, point) for point in increment.points)),
        page.field("importance", _importance(page, increment)),
        page.field("credibility", _credibility(page, increment)),
        page.field("relation", _relation(page, increment)),
        page.field("section", _section(page, increment)),
    )
    return Entry(number, page.say("increment", number=number), increment.title, fields.fields, increment)


def own_links(increment: Increment) -> list[str]:
    """With a link for each bare id, so that the Markdown alone gives the story's identity back."""
    urls = [url for url in (increment.url, *increment.urls) if url and is_web_address(url)]
    linked = set(map(key_of, urls))
    unlinked = [Key(key).url for key in (increment.key, *increment.keys) if key not in linked]
    return list(dict.fromkeys([*urls, *filter(None, unlinked)]))


def _sources(page: Page, increment: Increment) -> Line:
    links = page.join((link(label_of(url), url) for url in own_links(increment)), "list")
    by_note: dict[str | None, Cite] = {}
    for source in increment.sources:
        by_note.setdefault(source.path, source)
    shown = list(by_note.values())[: page.detail.rows]
    notes = page.join([page.cites(shown), page.more(len(by_note) - len(shown))], "list")
    return page.join([links or page.line("no_link"), notes, increment.card or ""], "dot")


def _point(page: Page, point: Point) -> Line:
    verdicts = [
        page.line(f"figures_{verdict}", figures=page.join(figures, "list"))
        for verdict in ("not_found", "unconfirmed", "found")
        if (figures := [figure for figure, outcome in point.figures.items() if outcome == verdict])
    ]
    text = line_of(model_mark(page) if point.by == "model" else "", point.text.strip())
    return page.aside(text, page.citations.cite(Cite(path=point.path, lines=point.lines)), *verdicts)


def model_mark(page: Page) -> Line:
    return line_of(Span(page.say("by_model"), "mark"), " ")


def _importance(page: Page, increment: Increment) -> Line:
    reasons = increment.importance_reasons[: page.detail.reasons]
    return page.join([page.line("pinned") if increment.pinned else "", *reasons]) or line_of(
        f"{increment.importance}/5"
    )


def _credibility(page: Page, increment: Increment) -> Line:
    """Every reason is shown at any level of detail: one of them may be the cap."""
    credibility = increment.credibility
    return line_of(Span("★" * credibility.stars, "stars"), " ", page.join(credibility.reasons))


def _relation(page: Page, increment: Increment) -> Line:
    known = page.line("known_at", cite=page.known_at(increment.known_at)) if increment.known_at else ""
    verdict = page.aside(Span(page.say(increment.verdict)), increment.change or "", known)
    relation = line_of(model_mark(page), increment.relation.rstrip("。.")) if increment.relation else ""
    if (nearest := increment.nearest) is None:
        return page.join([verdict, relation or page.line("no_nearest")])
    cite = page.citations.cite(Cite(path=nearest.path, lines=nearest.lines))
    quote = page.line("nearest", cite=cite, text=clip(nearest.text, page.detail.quote_width))
    return page.join([verdict, relation, quote])


def _section(page: Page, increment: Increment) -> Line:
    standing = page.say(increment.standing)
    if (target := increment.section) is None:
        return page.join([page.line("new_section"), standing], "dot")
    # A numbered heading is its own address; any other may recur in every chapter.
    above = () if target.title.lstrip("§ ")[:1].isdigit() else target.trail[:1]
    chapter = [clip(title, page.detail.short_width) for title in above]
    cite = page.heading_cite(target)
    return page.join([page.aside(" › ".join([*chapter, clip(target.title, 120)]), cite), standing], "dot")
