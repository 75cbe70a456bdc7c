"""Things to verify."""

from e1brief.pipeline.brief.render.outline import Paragraph, Part, Span, line_of
from e1brief.pipeline.brief.render.page import Page, Piece, filled
from e1brief.pipeline.brief.render.parts.increments import model_mark
from e1brief.schemas.brief import Check


def checks(page: Page) -> Part:
    everything = page.brief.to_verify
    if not everything:
        return page.part("checks", Paragraph(page.line("no_checks")))
    shown = shown_checks(page)
    written_out = set(map(id, shown))
    folded = [check for check in everything if id(check) not in written_out]
    older = page.join((Span(check.id, "code") for check in folded if check.priority != "P2"), "list")
    minor = sum(check.priority == "P2" for check in folded)
    return page.part(
        "checks",
        page.table("checks", (_row(page, check) for check in shown)),
        filled(page.field("still_open", older), page.field("minor_checks", page.more(minor))),
    )


def shown_checks(page: Page) -> list[Check]:
    """A P0 is written out every night, and a P1 at least on the night that raises it."""
    ordered = sorted(page.brief.to_verify, key=lambda check: check.priority)
    urgent = [
        check
        for check in ordered
        if check.priority == "P0"
        or (check.priority == "P1" and not (page.detail.folded and check.id and _is_older(page, check)))
    ]
    room = max(1, page.detail.rows - len(urgent))
    return urgent + [check for check in ordered if check.priority == "P2"][:room]


def _is_older(page: Page, check: Check) -> bool:
    return check.raised is not None and check.raised < page.brief.date


def _row(page: Page, check: Check) -> list[Piece]:
    number = page.number_of(check)
    text = line_of(
        line_of(page.reference(number), " ") if number else "",
        model_mark(page) if check.by == "model" else "",
        check.text.strip(),
    )
    since = page.line("open_since", date=str(check.raised)) if _is_older(page, check) else ""
    problem = page.aside(text, page.cites(check.sides), since)
    return [Span(check.priority, check.priority), problem, check.action, Span(check.id, "code")]
