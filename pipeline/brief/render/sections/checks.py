"""The section on the things to verify."""

from e1brief.pipeline.brief.render.elements import Fragment, Paragraph, WordedSection, line_of
from e1brief.pipeline.brief.render.writer import BriefWriter, Piece, filled
from e1brief.schemas.brief import Check


def checks(writer: BriefWriter) -> WordedSection:
    everything = writer.brief.to_verify
    if not everything:
        return writer.section("checks", Paragraph(writer.line("no_checks")))
    shown = shown_checks(writer)
    written_out = set(map(id, shown))
    folded = [check for check in everything if id(check) not in written_out]
    older = writer.join((Fragment(check.id, "code") for check in folded if check.priority != "P2"), "list")
    minor = sum(check.priority == "P2" for check in folded)
    return writer.section(
        "checks",
        writer.table("checks", (_row(writer, check) for check in shown)),
        filled(writer.field("still_open", older), writer.field("minor_checks", writer.more(minor))),
    )


def shown_checks(writer: BriefWriter) -> list[Check]:
    """A P0 is written out every night, and a P1 at least on the night that raises it."""
    ordered = sorted(writer.brief.to_verify, key=lambda check: check.priority)
    urgent = [
        check
        for check in ordered
        if check.priority == "P0"
        or (check.priority == "P1" and not (writer.detail.folded and check.id and _is_older(writer, check)))
    ]
    room = max(1, writer.detail.rows - len(urgent))
    minor = enumerate(check for check in ordered if check.priority == "P2")
    return urgent + [check for place, check in minor if place < room or check.by != "e1brief"]


def _is_older(writer: BriefWriter, check: Check) -> bool:
    return check.raised is not None and check.raised < writer.brief.date


def _row(writer: BriefWriter, check: Check) -> list[Piece]:
    number = writer.number_of(check)
    text = line_of(
        line_of(writer.reference(number), " ") if number else "",
        writer.mark(check.by),
        check.text.strip(),
    )
    since = writer.line("open_since", date=str(check.raised)) if _is_older(writer, check) else ""
    problem = writer.aside(text, writer.cites(check.sides), since)
    return [Fragment(check.priority, check.priority), problem, check.action, Fragment(check.id, "code")]
