"""The first screen: what to do tonight, and what the brief could and could not see."""

import datetime as dt

from e1brief.pipeline.brief.render.elements import Fragment, Line, WordedSection, line_of
from e1brief.pipeline.brief.render.sections.handoff import action_for, open_p0
from e1brief.pipeline.brief.render.sections.papers import papers_of
from e1brief.pipeline.brief.render.writer import BriefWriter, Piece, filled
from e1brief.pipeline.editing.usage import says_model_failed
from e1brief.pipeline.text.display import clip

HEADLINE_WIDTH = 120
"""The first screen keeps its titles readable however crowded the rest is."""


def summary(writer: BriefWriter) -> WordedSection:
    return writer.section(
        "summary",
        filled(
            writer.field("count", _count(writer)),
            writer.field("thin", _thin(writer)),
            writer.field("tonight", _tonight(writer)),
            writer.field("core", nested=_core(writer)),
            writer.field("arxiv", _paper_counts(writer)),
            writer.field("window", _window(writer)),
            writer.field("baseline", writer.join([_document(writer), _history(writer)])),
            writer.field("missing", _missing(writer)),
            writer.field("notices", writer.join(_notices(writer))),
        ),
    )


def _count(writer: BriefWriter) -> Line:
    brief = writer.brief
    low, high = brief.bounds
    count = writer.line("count", count=len(brief.increments), low=low, high=high)
    return writer.join(
        [count, writer.line("carried_count", count=len(brief.carried)) if brief.carried else ""]
    )


def _thin(writer: BriefWriter) -> Line:
    brief = writer.brief
    if brief.status != "thin":
        return ()
    return writer.line("thin" if brief.notes else "thin_without_notes", low=brief.bounds[0])


def _tonight(writer: BriefWriter) -> Line:
    brief = writer.brief
    urgent = open_p0(writer)
    steps = (
        [writer.line("first_verify", count=len(urgent), action=clip(urgent[0].action, 120))] if urgent else []
    )
    if brief.increments:
        steps.append(writer.line("first_file", story=writer.named(1), action=action_for(writer, 1)))
    elif brief.carried:
        steps.append(writer.line("first_carried"))
    return writer.join(steps) or writer.line("nothing_tonight")


def _core(writer: BriefWriter) -> list[Line]:
    lines = []
    for number, increment in enumerate(writer.brief.increments, 1):
        title = line_of(writer.reference(number), " ", clip(increment.title, HEADLINE_WIDTH))
        verdict = "" if increment.verdict == "new" else writer.say(increment.verdict)
        lines.append(writer.aside(title, verdict))
    return lines


def _paper_counts(writer: BriefWriter) -> Line:
    papers = papers_of(writer)
    return writer.line(
        "arxiv_counts", told=len(papers.told), near=len(papers.near), carried=len(papers.carried)
    )


def _window(writer: BriefWriter) -> Line:
    window = writer.brief.window
    kind = writer.say(f"window_{window.kind}")
    return writer.line(
        "window",
        start=_date_and_time(window.start),
        end=_date_and_time(window.end),
        zone=writer.brief.timezone,
        kind=kind,
    )


def _date_and_time(time: dt.datetime) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S" if time.second else "%Y-%m-%d %H:%M")


def _document(writer: BriefWriter) -> Line:
    baseline = writer.brief.baseline
    stamp = " · ".join(
        filter(None, [baseline.version, _date_and_time(baseline.cutoff) if baseline.cutoff else None])
    )
    origin = writer.line(f"document_{baseline.origin}", revision=(baseline.revision or "")[:10])
    return writer.aside(baseline.document, stamp, origin)


def _history(writer: BriefWriter) -> Line:
    baseline = writer.brief.baseline
    told = (
        writer.line("history_told", count=baseline.told) if baseline.told else writer.line("history_untold")
    )
    latest = writer.line("history_latest", date=str(baseline.last_told)) if baseline.last_told else ""
    notes = writer.line(
        "history_notes" if baseline.days_of_notes else "history_no_notes", days=baseline.days_of_notes
    )
    return writer.join([writer.aside(told, latest), notes])


def _missing(writer: BriefWriter) -> Line:
    baseline = writer.brief.baseline
    absent = {
        "missing_document": baseline.origin == "missing",
        "missing_cards": baseline.cards is None,
        "missing_queue": baseline.queue_entries is None,
    }
    return writer.join((writer.say(phrase) for phrase, is_absent in absent.items() if is_absent), "list")


def _notices(writer: BriefWriter) -> list[Piece]:
    brief = writer.brief
    troubles = {
        "notice_failed": sum(note.status == "failed" for note in brief.notes),
        "notice_unread": sum(bool(note.unread) for note in brief.notes),
        "notice_late": sum(note.late for note in brief.notes),
        "notice_sources": sum(source.status == "failed" for source in brief.sources),
    }
    notices: list[Piece] = [writer.line(phrase, count=count) for phrase, count in troubles.items() if count]
    if brief.revision > 1:
        notices.append(writer.line("notice_revision", revision=brief.revision))
    if (usage := brief.model_usage) and not any(map(says_model_failed, brief.notices)):
        notices.append(
            writer.line(
                "notice_model" if "model" in writer.marked else "notice_model_unmarked",
                mark=Fragment(writer.say("by_model"), "mark"),
                model=usage.model,
                calls=usage.calls,
                tokens=usage.prompt_tokens + usage.completion_tokens,
                rejected=usage.rejected,
            )
        )
    return notices + [notice.text.rstrip("。.") for notice in brief.notices]
