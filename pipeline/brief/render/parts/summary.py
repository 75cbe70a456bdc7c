"""The first screen: what to do tonight, and what the brief could and could not see."""

import datetime as dt

from e1brief.pipeline.brief.render.outline import Line, Part, Span, line_of
from e1brief.pipeline.brief.render.page import Page, Piece, filled
from e1brief.pipeline.brief.render.parts.handoff import action_for, open_p0
from e1brief.pipeline.brief.render.parts.papers import papers_of
from e1brief.pipeline.text.display import clip

HEADLINE_WIDTH = 120
"""The first screen keeps its titles readable however crowded the rest is."""


def summary(page: Page) -> Part:
    return page.part(
        "summary",
        filled(
            page.field("count", _count(page)),
            page.field("thin", _thin(page)),
            page.field("tonight", _tonight(page)),
            page.field("core", nested=_core(page)),
            page.field("arxiv", _paper_counts(page)),
            page.field("window", _window(page)),
            page.field("baseline", page.join([_document(page), _history(page)])),
            page.field("missing", _missing(page)),
            page.field("notices", page.join(_notices(page))),
        ),
    )


def _count(page: Page) -> Line:
    brief = page.brief
    low, high = brief.bounds
    count = page.line("count", count=len(brief.increments), low=low, high=high)
    return page.join([count, page.line("carried_count", count=len(brief.carried)) if brief.carried else ""])


def _thin(page: Page) -> Line:
    brief = page.brief
    if brief.status != "thin":
        return ()
    return page.line("thin" if brief.notes else "thin_without_notes", low=brief.bounds[0])


def _tonight(page: Page) -> Line:
    brief = page.brief
    urgent = open_p0(page)
    steps = (
        [page.line("first_verify", count=len(urgent), action=clip(urgent[0].action, 120))] if urgent else []
    )
    if brief.increments:
        steps.append(page.line("first_file", story=page.named(1), action=action_for(page, 1)))
    elif brief.carried:
        steps.append(page.line("first_carried"))
    return page.join(steps) or page.line("nothing_tonight")


def _core(page: Page) -> list[Line]:
    lines = []
    for number, increment in enumerate(page.brief.increments, 1):
        title = line_of(page.reference(number), " ", clip(increment.title, HEADLINE_WIDTH))
        verdict = "" if increment.verdict == "new" else page.say(increment.verdict)
        lines.append(page.aside(title, verdict))
    return lines


def _paper_counts(page: Page) -> Line:
    papers = papers_of(page)
    return page.line(
        "arxiv_counts", told=len(papers.told), near=len(papers.near), carried=len(papers.carried)
    )


def _window(page: Page) -> Line:
    window = page.brief.window
    kind = page.say(f"window_{window.kind}")
    return page.line(
        "window", start=_moment(window.start), end=_moment(window.end), zone=page.brief.timezone, kind=kind
    )


def _moment(time: dt.datetime) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S" if time.second else "%Y-%m-%d %H:%M")


def _document(page: Page) -> Line:
    baseline = page.brief.baseline
    stamp = " · ".join(
        filter(None, [baseline.version, _moment(baseline.cutoff) if baseline.cutoff else None])
    )
    origin = page.line(f"document_{baseline.origin}", revision=(baseline.revision or "")[:10])
    return page.aside(baseline.document, stamp, origin)


def _history(page: Page) -> Line:
    baseline = page.brief.baseline
    told = page.line("history_told", count=baseline.told) if baseline.told else page.line("history_untold")
    latest = page.line("history_latest", date=str(baseline.last_told)) if baseline.last_told else ""
    notes = page.line(
        "history_notes" if baseline.days_of_notes else "history_no_notes", days=baseline.days_of_notes
    )
    return page.join([page.aside(told, latest), notes])


def _missing(page: Page) -> Line:
    baseline = page.brief.baseline
    absent = {
        "missing_document": baseline.origin == "missing",
        "missing_cards": baseline.cards is None,
        "missing_queue": baseline.queue_entries is None,
    }
    return page.join((page.say(phrase) for phrase, is_absent in absent.items() if is_absent), "list")


def _notices(page: Page) -> list[Piece]:
    brief = page.brief
    troubles = {
        "notice_failed": sum(note.status == "failed" for note in brief.notes),
        "notice_late": sum(note.late for note in brief.notes),
        "notice_sources": sum(source.status == "failed" for source in brief.sources),
    }
    notices: list[Piece] = [page.line(phrase, count=count) for phrase, count in troubles.items() if count]
    if brief.revision > 1:
        notices.append(page.line("notice_revision", revision=brief.revision))
    if usage := brief.model_usage:
        notices.append(
            page.line(
                "notice_model",
                mark=Span(page.say("by_model"), "mark"),
                model=usage.model,
                calls=usage.calls,
                tokens=usage.prompt_tokens + usage.completion_tokens,
                rejected=usage.rejected,
            )
        )
    return notices + [notice.text.rstrip("。.") for notice in brief.notices]
