"""What was checked: notes, configured sources, paper cards and the work queue."""

from collections import Counter

from e1brief.pipeline.brief.render.elements import Field, Fragment, Line, Paragraph, WordedSection
from e1brief.pipeline.brief.render.sections.leftovers import why_passed_over
from e1brief.pipeline.brief.render.writer import BriefWriter, Piece, filled
from e1brief.pipeline.text.display import clip
from e1brief.schemas.base import Cite
from e1brief.schemas.brief import CardReport, NoteReport

MOST_AGENTS = 12
MOST_FAILED_ALIKE = 12


def sources(writer: BriefWriter) -> WordedSection:
    """Write this after the other sections, because its table lists the files that they cite."""
    notes = writer.brief.notes
    return writer.section(
        "sources",
        Paragraph(_totals(writer)),
        writer.table("sources", _cited_files(writer)),
        filled(
            writer.field("failed", nested=_failed(writer)),
            writer.field("unread", nested=[_unread(writer, note) for note in notes if note.unread]),
            writer.field("late", writer.join((note.path for note in notes if note.late), "list")),
            writer.field(
                "mtime", writer.some([note.path for note in notes if note.time_source == "mtime"], "list")
            ),
            writer.field("feeds", _feeds(writer)),
            _cards(writer),
            writer.field("queue", _queue(writer)),
        ),
    )


def _unread(writer: BriefWriter, note: NoteReport) -> Line:
    spans: list[Piece] = [f"L{first}" + f"–{last}" * (last > first) for first, last in note.unread or ()]
    return writer.line("cause", what=note.path, cause=writer.some(spans, "list"))


def _failed(writer: BriefWriter) -> list[Line]:
    """Give each file a line. Many with one cause, such as a vault's pictures, share theirs."""
    by_cause: dict[str, list[Piece]] = {}
    for note in writer.brief.notes:
        if note.status == "failed":
            by_cause.setdefault(note.error or "?", []).append(note.path)
    return [
        writer.line("cause", what=what, cause=cause)
        for cause, paths in by_cause.items()
        for what in (paths if len(paths) <= MOST_FAILED_ALIKE else [writer.some(paths, "list")])
    ]


def _totals(writer: BriefWriter) -> Line:
    brief = writer.brief
    statuses = Counter(note.status for note in brief.notes)
    agents = Counter(_agent(note) for note in brief.notes)
    tallies: list[Piece] = [f"{agent} {count}" for agent, count in sorted(agents.items())]
    by_agent = writer.join(tallies, "list") if len(tallies) <= MOST_AGENTS else writer.some(tallies, "list")
    return writer.line(
        "totals",
        notes=writer.aside(writer.line("notes", count=len(brief.notes)), by_agent),
        read=statuses["read"],
        empty=statuses["empty"],
        failed=statuses["failed"],
        items=sum(note.items for note in brief.notes),
        document=brief.baseline.document,
    )


def _agent(note: NoteReport) -> str:
    return note.path.removeprefix("inbox/").partition("/")[0]


def _cited_files(writer: BriefWriter) -> list[list[Piece]]:
    reports = {note.path: note for note in writer.brief.notes}
    numbers: dict[str | None, dict[int, None]] = {}
    for number, story in writer.brief.told:
        for source in story.sources:
            numbers.setdefault(source.path, {})[number] = None
    rows: list[list[Piece]] = []
    for path, name in writer.citations.names.items():
        report = reports.get(path)
        gave = tuple(map(writer.reference, numbers.get(path, ())))
        rest = why_passed_over(writer, report, most=1) if report else writer.line("before_window")
        file = Fragment(path, cite=Cite(path=path, lines=(1, 1)))
        rows.append([name, file, str(report.items) if report else "—", gave or rest])
    return rows


def _feeds(writer: BriefWriter) -> Line:
    """Name every source that failed, so that a failure never reads as a quiet day."""
    reports = writer.brief.sources
    failed = [
        writer.aside(report.name, clip(report.error or "", 160))
        for report in reports
        if report.status == "failed"
    ]
    quiet: list[Piece] = [report.name for report in reports if report.status == "quiet"]
    fine: list[Piece] = [
        writer.aside(report.name, str(report.entries)) for report in reports if report.status == "ok"
    ]
    groups = {
        "failed": writer.join(failed, "list"),
        "quiet": writer.some(quiet, "list"),
        "ok": writer.some(fine, "list"),
    }
    return writer.join(
        writer.line(f"feeds_{status}", names=names) for status, names in groups.items() if names
    )


def _cards(writer: BriefWriter) -> Field:
    cards = writer.brief.baseline.cards
    if cards is None:
        return writer.field("cards")
    told_first = sorted(cards, key=lambda card: card.fate not in ("new", "update", "promotion"))
    listed = [_card(writer, card) for card in told_first[: writer.detail.rows]]
    return writer.field(
        "cards", writer.line("cards", count=len(cards)), [*listed, writer.more(len(cards) - len(listed))]
    )


def _card(writer: BriefWriter, card: CardReport) -> Line:
    name = f"{card.number} · {card.arxiv} {clip(card.title, writer.detail.short_width)}"
    return writer.aside(name, card.topic or "", writer.say(card.fate or "card_unmentioned"))


def _queue(writer: BriefWriter) -> Line:
    baseline = writer.brief.baseline
    if baseline.queue_entries is None:
        return ()
    hits = writer.some([clip(hit, writer.detail.title_width) for hit in baseline.queue_hits])
    return writer.aside(
        writer.line("queue", count=baseline.queue_entries, hits=len(baseline.queue_hits)), hits
    )
