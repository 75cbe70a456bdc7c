"""Checks that the start, the end and the length of the window agree with each other and with the notes."""

import datetime as dt
from collections.abc import Iterator
from typing import NamedTuple

from e1brief.pipeline.brief.audit.claims import finding
from e1brief.pipeline.brief.audit.files import source_list
from e1brief.pipeline.brief.audit.times import duration_in, in_hours, moments_in, span_in
from e1brief.pipeline.brief_parser.lines import BriefLine
from e1brief.pipeline.brief_parser.parse import ParsedBrief
from e1brief.pipeline.text.dates import date_in_name, time_in_name
from e1brief.pipeline.windows import DAY
from e1brief.schemas.audit import Finding

LEEWAY = dt.timedelta(minutes=65)
"""This allows for rounding, for the minutes between cutoff and signature, and for daylight saving."""
MOST_STATEMENTS = 5


class StatedTime(NamedTuple):
    """A time, and the line that gives it."""

    line: BriefLine
    time: dt.datetime


def check_window(brief: ParsedBrief) -> Iterator[Finding]:
    day = next(filter(None, (date_in_name(line.text) for line in [brief.title, *brief.footer] if line)), None)
    lines = [line for line in brief.summary if _states_window(line)][:MOST_STATEMENTS]
    spans = [(line, span) for line in lines if (span := span_in(line.text, moments_in(line.text, day)))]
    latest = _latest_note(brief)
    for line in lines:
        moments, stated = moments_in(line.text, day), duration_in(line.text)
        if span := span_in(line.text, moments):
            yield from _check_span(line, *span, day, latest)
        elif stated is not None and not moments and spans:
            yield from _check_length(line, stated, spans[0][1][0], StatedTime(spans[0][0], spans[0][1][1]))
        elif stated is not None and len(moments) == 1 and line.says("audit_since"):
            # A window that is given by its start and length ends when the brief is signed.
            start = moments[0].time
            overrun = latest if latest and latest.time - start > stated else None
            ends = [StatedTime(other, end) for other, (_, end) in spans]
            if end := next(filter(None, [*ends, _signature(brief, line, day), overrun]), None):
                yield from _check_length(line, stated, start, end)


def _states_window(line: BriefLine) -> bool:
    is_window = line.field == "window" or line.says("audit_window")
    return bool(is_window and not line.says("audit_earlier", line.label))


def _check_length(
    line: BriefLine, stated: dt.timedelta, start: dt.datetime, end: StatedTime
) -> Iterator[Finding]:
    if abs(end.time - start - stated) > LEEWAY:
        message = (
            f"line {line.number} gives a window of {in_hours(stated)}, but from {start:%Y-%m-%d %H:%M} to "
            f"{end.time:%Y-%m-%d %H:%M} (line {end.line.number}) is {in_hours(end.time - start)}"
        )
        yield finding("window_mismatch", message, line, end.line)


def _check_span(
    line: BriefLine, start: dt.datetime, end: dt.datetime, day: dt.date | None, latest: StatedTime | None
) -> Iterator[Finding]:
    stated, length = duration_in(line.text), end - start
    if length <= -LEEWAY:
        fault = "so it ends before it starts"
    elif stated is not None and abs(length - stated) > LEEWAY:
        fault = f"which is {in_hours(length)}, not {in_hours(stated)}"
    elif stated is None and line.says("audit_sliding") and abs(length - DAY) > 2 * LEEWAY:
        fault = f"which is {in_hours(length)}, but a sliding window is one day"
    elif day and abs(end.date() - day) > DAY:
        fault = f"but the brief is dated {day}"
    elif latest and latest.time - end > LEEWAY and "UTC" not in line.text:
        fault = f"but line {latest.line.number} lists a note of {latest.time:%Y-%m-%d %H:%M}"
    else:
        return
    runs = f"the window on line {line.number} runs from {start:%Y-%m-%d %H:%M} to {end:%Y-%m-%d %H:%M}"
    yield finding("window_mismatch", f"{runs}, {fault}", line)


def _signature(brief: ParsedBrief, window: BriefLine, day: dt.date | None) -> StatedTime | None:
    """When the brief was signed. It is None if only one of the signature and the window is in UTC."""
    for line in (*brief.footer, *(line for line in brief.summary if line.field == "signed")):
        if ("UTC" in line.text) == ("UTC" in window.text) and (moments := moments_in(line.text, day)):
            return StatedTime(line, moments[0].time)
    return None


def _latest_note(brief: ParsedBrief) -> StatedTime | None:
    """The latest of the listed notes whose names hold a time without a zone."""
    timed = [
        StatedTime(listed.line, dt.datetime.combine(day, time))
        for listed in source_list(brief)
        for day, time in [time_in_name(listed.path)]
        if day and time and not time.tzinfo and not listed.line.says("audit_outside")
    ]
    return max(timed, key=lambda stated: stated.time, default=None)
