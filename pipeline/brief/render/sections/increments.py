"""The increments, each with its evidence."""

from e1brief.pipeline.brief.render.elements import (
    Fragment,
    Line,
    Paragraph,
    WordedIncrement,
    WordedSection,
    line_of,
    link,
)
from e1brief.pipeline.brief.render.writer import BriefWriter, filled
from e1brief.pipeline.links.identity import key_of
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.links.sites import label_of
from e1brief.pipeline.text.display import clip, is_web_address
from e1brief.schemas.base import Cite, Quote
from e1brief.schemas.brief import Increment, Point, Target


def increments(writer: BriefWriter) -> WordedSection:
    told = writer.brief.increments
    worded = [_increment(writer, number, increment) for number, increment in enumerate(told, 1)]
    return writer.section(
        "increments", Paragraph(writer.line("legend" if told else "no_increments")), *worded
    )


def _increment(writer: BriefWriter, number: int, increment: Increment) -> WordedIncrement:
    fields = filled(
        writer.field("source", _sources(writer, increment)),
        writer.field("kind", writer.say(f"kind_{increment.kind}") if increment.kind else ""),
        writer.field("authors", increment.authors or ""),
        writer.field("published", increment.published or ""),
        writer.field("points", nested=(_point(writer, point) for point in increment.points)),
        writer.field("importance", _importance(writer, increment)),
        writer.field("credibility", _credibility(writer, increment)),
        writer.field("relation", _relation(writer, increment)),
        writer.field(
            "section", writer.join([_section(writer, increment), increment.placed_like or ""], "dot")
        ),
        writer.field("also", writer.join(_heading(writer, target) for target in increment.also)),
        writer.field("action", _written(writer, increment, "action", increment.action)),
        writer.field("bundled", nested=(_bundled(writer, one) for one in increment.bundled)),
        writer.field("edited", _edited(writer, increment)),
    )
    return WordedIncrement(
        number, writer.say("increment", number=number), increment.title, fields.fields, increment
    )


def _written(writer: BriefWriter, increment: Increment, field: str, text: str | None) -> Line:
    """The text after its author's mark."""
    return line_of(writer.mark(increment.edited.get(field, "model")), text) if text else line_of("")


def _edited(writer: BriefWriter, increment: Increment) -> Line:
    """Name the edited fields that carry no mark of their own."""
    fields = [field for field in ("title", "importance", "kind", "section") if field in increment.edited]
    return writer.join((_written(writer, increment, f, writer.say(f"edited_{f}")) for f in fields), "list")


def _bundled(writer: BriefWriter, increment: Increment) -> Line:
    by = increment.edited.get("title", "e1brief")
    points = increment.points if "points" in increment.edited else increment.points[:1]
    return writer.join(
        [
            line_of(writer.mark(by), increment.title),
            _sources(writer, increment),
            *(_point(writer, one.model_copy(update={"excerpt": None})) for one in points),
            _credibility(writer, increment),
        ],
        "dot",
    )


def _own_links(increment: Increment) -> list[str]:
    """The story's links, with one for each bare id, so that the Markdown alone gives its keys back."""
    urls = [url for url in (increment.url, *increment.urls) if url and is_web_address(url)]
    linked = set(map(key_of, urls))
    unlinked = [Key(key).url for key in (increment.key, *increment.keys) if key not in linked]
    return list(dict.fromkeys([*urls, *filter(None, unlinked)]))


def _sources(writer: BriefWriter, increment: Increment) -> Line:
    links = writer.join((link(label_of(url), url) for url in _own_links(increment)), "list")
    by_note: dict[str | None, Cite] = {}
    for source in increment.sources:
        by_note.setdefault(source.path, source)
    shown = list(by_note.values())[: writer.detail.rows]
    notes = writer.join([writer.cites(shown), writer.more(len(by_note) - len(shown))], "list")
    return writer.join([links or writer.line("no_link"), notes, increment.card or ""], "dot")


def _point(writer: BriefWriter, point: Point) -> Line:
    verdicts = [
        writer.line(f"figures_{verdict}", figures=writer.join(figures, "list"))
        for verdict in ("not_found", "unconfirmed", "found")
        if (figures := [figure for figure, outcome in point.figures.items() if outcome == verdict])
    ]
    under = Fragment(writer.say("under", headings=" › ".join(point.under)), "under") if point.under else ""
    cite = writer.citations.cite(Cite(path=point.path, lines=point.lines))
    excerpt = point.excerpt
    words = (
        excerpt.lead.rstrip(":：") or writer.say(f"form_{excerpt.form}") if excerpt else point.text.strip()
    )
    more = writer.line("more_rows", count=excerpt.more) if excerpt and excerpt.more else ""
    text = line_of(writer.mark(point.by), under, words)
    original = (writer.say("original"), point.original) if point.original else None
    quoted = Quote(path=point.path, lines=point.lines, text=point.original or point.text)
    return writer.aside(
        text, cite._replace(cite=cite.cite and quoted, excerpt=excerpt, original=original), more, *verdicts
    )


def _importance(writer: BriefWriter, increment: Increment) -> Line:
    pin = writer.line("pinned") if increment.pinned else ""
    if increment.displaces:
        pin = writer.line("pinned_over", title=clip(increment.displaces, writer.detail.title_width))
    # The rules give the pin as their first reason too.
    reasons = increment.importance_reasons[increment.pinned :][: writer.detail.reasons]
    return writer.join([pin, *reasons]) or line_of(f"{increment.importance}/5")


def _credibility(writer: BriefWriter, increment: Increment) -> Line:
    """Every reason is shown at any level of detail: one of them may be the cap."""
    credibility = increment.credibility
    return line_of(Fragment("★" * credibility.stars, "stars"), " ", writer.join(credibility.reasons))


def _relation(writer: BriefWriter, increment: Increment) -> Line:
    known = writer.line("known_at", cite=writer.known_at(increment.known_at)) if increment.known_at else ""
    verdict = writer.aside(Fragment(writer.say(increment.verdict)), increment.change or "", known)
    kind = writer.say(f"relation_{increment.relation_kind}") if increment.relation_kind else ""
    words = kind + (increment.relation or "").rstrip("。.")
    relation = _written(writer, increment, "relation", words) if words else ""
    beside = [
        writer.line(
            f"beside_{one.shows}",
            cite=writer.citations.cite(Cite(path=one.path, lines=one.lines)),
            text=clip(one.title, writer.detail.title_width),
        )
        for one in increment.beside[: 1 if writer.detail.folded else None]
    ]
    # The nearest passage proves nothing alone, so it is shown only as what the model's sentence is about.
    if not relation or (nearest := increment.nearest) is None:
        return writer.join([verdict, *beside, relation])
    cite = writer.citations.cite(Cite(path=nearest.path, lines=nearest.lines))
    quote = writer.line("nearest", cite=cite, text=clip(nearest.text, writer.detail.quote_width))
    return writer.join([verdict, *beside, relation, quote])


def _section(writer: BriefWriter, increment: Increment) -> Line:
    standing = writer.say(increment.standing)
    if (target := increment.section) is None:
        return writer.join([writer.line("new_section"), standing], "dot")
    new = writer.line("new_under", title=target.new) if target.new else ""
    return writer.join([_heading(writer, target), new, standing], "dot")


def _heading(writer: BriefWriter, target: Target) -> Line:
    # A numbered heading is its own address; any other may recur in every chapter.
    above = () if target.title.lstrip("§ ")[:1].isdigit() else target.trail[:1]
    chapter = [clip(title, writer.detail.short_width) for title in above]
    cite = writer.heading_cite(target)
    return writer.aside(" › ".join([*chapter, clip(target.title, 120)]), cite)
