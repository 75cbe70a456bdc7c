"""What was checked: notes, configured sources, paper cards and the work queue."""

from collections import Counter

from e1brief.pipeline.brief.render.outline import Field, Line, Paragraph, Part, Span
from e1brief.pipeline.brief.render.page import Page, Piece, filled
from e1brief.pipeline.brief.render.parts.leftovers import fates_of
from e1brief.pipeline.text.display import clip
from e1brief.schemas.base import Cite
from e1brief.schemas.brief import CardReport, NoteReport

MOST_AGENTS = 12


def sources(page: Page) -> Part:
    """Write this after every other part: its table lists the files that they cited."""
    notes = page.brief.notes
    failed = [
        page.line("cause", what=note.path, cause=note.error or "?")
        for note in notes
        if note.status == "failed"
    ]
    return page.part(
        "sources",
        Paragraph(_totals(page)),
        page.table("sources", _cited_files(page)),
        filled(
            page.field("failed", nested=failed),
            page.field("late", page.join((note.path for note in notes if note.late), "list")),
            page.field(
                "mtime", page.some([note.path for note in notes if note.time_source == "mtime"], "list")
            ),
            page.field("feeds", _feeds(page)),
            _cards(page),
            page.field("queue", _queue(page)),
        ),
    )


def _totals(page: Page) -> Line:
    brief = page.brief
    statuses = Counter(note.status for note in brief.notes)
    agents = Counter(_agent(note) for note in brief.notes)
    tallies: list[Piece] = [f"{agent} {count}" for agent, count in sorted(agents.items())]
    by_agent = page.join(tallies, "list") if len(tallies) <= MOST_AGENTS else page.some(tallies, "list")
    return page.line(
        "totals",
        notes=page.aside(page.line("notes", count=len(brief.notes)), by_agent),
        read=statuses["read"],
        empty=statuses["empty"],
        failed=statuses["failed"],
        items=sum(note.items for note in brief.notes),
        document=brief.baseline.document,
    )


def _agent(note: NoteReport) -> str:
    return note.path.removeprefix("inbox/").partition("/")[0]


def _cited_files(page: Page) -> list[list[Piece]]:
    reports = {note.path: note for note in page.brief.notes}
    numbers: dict[str | None, dict[int, None]] = {}
    for number, increment in enumerate(page.brief.increments, 1):
        for source in increment.sources:
            numbers.setdefault(source.path, {})[number] = None
    rows: list[list[Piece]] = []
    for path, name in page.citations.names.items():
        report = reports.get(path)
        gave = tuple(map(page.reference, numbers.get(path, ())))
        rest = fates_of(page, report, most=1) if report else page.line("before_window")
        file = Span(path, cite=Cite(path=path, lines=(1, 1)))
        rows.append([name, file, str(report.items) if report else "—", gave or rest])
    return rows


def _feeds(page: Page) -> Line:
    """Every failed source is named: a failure must never read as a quiet day."""
    reports = page.brief.sources
    failed = [
        page.aside(report.name, clip(report.error or "", 160))
        for report in reports
        if report.status == "failed"
    ]
    quiet: list[Piece] = [report.name for report in reports if report.status == "quiet"]
    fine: list[Piece] = [
        page.aside(report.name, str(report.entries)) for report in reports if report.status == "ok"
    ]
    groups = {
        "failed": page.join(failed, "list"),
        "quiet": page.some(quiet, "list"),
        "ok": page.some(fine, "list"),
    }
    return page.join(page.line(f"feeds_{status}", names=names) for status, names in groups.items() if names)


def _cards(page: Page) -> Field:
    cards = page.brief.baseline.cards
    if cards is None:
        return page.field("cards")
    told_first = sorted(cards, key=lambda card: card.fate not in ("new", "update", "promotion"))
    listed = [_card(page, card) for card in told_first[: page.detail.rows]]
    return page.field(
        "cards", page.line("cards", count=len(cards)), [*listed, page.more(len(cards) - len(listed))]
    )


def _card(page: Page, card: CardReport) -> Line:
    name = f"{card.number} · {card.arxiv} {clip(card.title, page.detail.short_width)}"
    return page.aside(name, card.topic or "", page.say(card.fate or "card_unmentioned"))


def _queue(page: Page) -> Line:
    baseline = page.brief.baseline
    if baseline.queue_entries is None:
        return ()
    hits = page.some([clip(hit, page.detail.title_width) for hit in baseline.queue_hits])
    return page.aside(page.line("queue", count=baseline.queue_entries, hits=len(baseline.queue_hits)), hits)
