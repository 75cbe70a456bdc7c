"""Does the window that the brief states add up?"""

import datetime as dt
import re
from collections.abc import Iterator
from typing import NamedTuple

from e1brief.pipeline.brief.audit.claims import finding
from e1brief.pipeline.brief.audit.files import source_list
from e1brief.pipeline.brief.audit.layout import Layout
from e1brief.pipeline.brief.audit.rows import Row, says
from e1brief.pipeline.brief.audit.times import duration_in, in_hours, moments_in, span_in
from e1brief.pipeline.notes.times import date_in_name
from e1brief.pipeline.windows import DAY
from e1brief.schemas.audit import Finding

LEEWAY = dt.timedelta(minutes=65)
"""Rounding, the minutes between cutoff and signature, or a change to daylight saving."""
TIMED_NAME = re.compile(r"(\d{4}-\d\d-\d\d)[T-]([01]\d|2[0-3])([0-5]\d)-(?!\d{5})")
MOST_STATEMENTS = 5


class Stated(NamedTuple):
    """A time, and the line that gives it."""

    row: Row
    time: dt.datetime


def check_window(layout: Layout) -> Iterator[Finding]:
    day = next(filter(None, (date_in_name(row.text) for row in [layout.title, *layout.footer] if row)), None)
    rows = [row for row in layout.summary if _states_window(row)][:MOST_STATEMENTS]
    spans = [(row, span) for row in rows if (span := span_in(row.text, moments_in(row.text, day)))]
    latest = _latest_note(layout)
    for row in rows:
        moments, stated = moments_in(row.text, day), duration_in(row.text)
        if span := span_in(row.text, moments):
            yield from _check_span(row, *span, day, latest)
        elif stated is not None and not moments and spans:
            yield from _check_length(row, stated, spans[0][1][0], Stated(spans[0][0], spans[0][1][1]))
        elif stated is not None and len(moments) == 1 and says("audit_since", row.text):
            # A window that is given by its start and length ends when the brief is signed.
            start = moments[0].time
            overrun = latest if latest and latest.time - start > stated else None
            ends = [Stated(other, end) for other, (_, end) in spans]
            if end := next(filter(None, [*ends, _signature(layout, row, day), overrun]), None):
                yield from _check_length(row, stated, start, end)


def _states_window(row: Row) -> bool:
    is_window = row.field == "window" or says("audit_window", row.text)
    return bool(is_window and not says("audit_earlier", row.label))


def _check_length(row: Row, stated: dt.timedelta, start: dt.datetime, end: Stated) -> Iterator[Finding]:
    if abs(end.time - start - stated) > LEEWAY:
        message = (
            f"line {row.number} gives a window of {in_hours(stated)}, but from {start:%Y-%m-%d %H:%M} to "
            f"{end.time:%Y-%m-%d %H:%M} (line {end.row.number}) is {in_hours(end.time - start)}"
        )
        yield finding("window_mismatch", message, row, end.row)


def _check_span(
    row: Row, start: dt.datetime, end: dt.datetime, day: dt.date | None, latest: Stated | None
) -> Iterator[Finding]:
    stated, length = duration_in(row.text), end - start
    if length <= -LEEWAY:
        fault = "so it ends before it starts"
    elif stated is not None and abs(length - stated) > LEEWAY:
        fault = f"which is {in_hours(length)}, not {in_hours(stated)}"
    elif stated is None and says("audit_sliding", row.text) and abs(length - DAY) > 2 * LEEWAY:
        fault = f"which is {in_hours(length)}, but a sliding window is one day"
    elif day and abs(end.date() - day) > DAY:
        fault = f"but the brief is dated {day}"
    elif latest and latest.time - end > LEEWAY and "UTC" not in row.text:
        fault = f"but line {latest.row.number} lists a note of {latest.time:%Y-%m-%d %H:%M}"
    else:
        return
    runs = f"the window on line {row.number} runs from {start:%Y-%m-%d %H:%M} to {end:%Y-%m-%d %H:%M}"
    yield finding("window_mismatch", f"{runs}, {fault}", row)


def _signature(layout: Layout, window: Row, day: dt.date | None) -> Stated | None:
    """Unless only one of the two times is in UTC, which makes them incomparable."""
    for row in (*layout.footer, *(row for row in layout.summary if row.field == "signed")):
        if ("UTC" in row.text) == ("UTC" in window.text) and (moments := moments_in(row.text, day)):
            return Stated(row, moments[0].time)
    return None


def _latest_note(layout: Layout) -> Stated | None:
    """Of the listed notes whose names hold a time without a zone."""
    timed = [
        Stated(listed.row, moment.time)
        for listed in source_list(layout)
        if (name := TIMED_NAME.search(listed.path)) and not says("audit_outside", listed.row.text)
        for moment in moments_in("{} {}:{}".format(*name.groups()), None)
    ]
    return max(timed, key=lambda stated: stated.time, default=None)
