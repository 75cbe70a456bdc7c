"""Times, ranges and durations as briefs write them. All are wall-clock times in the brief's own zone."""

import datetime as dt
import re
from itertools import pairwise
from typing import NamedTuple

from e1brief.pipeline.text.dates import times_in_prose
from e1brief.pipeline.windows import DAY

RANGE_SIGN = re.compile(r"(?:Z| ?[A-Z]{3,4})? ?(?:[~〜–—→至到-]+>?|to|until|through) ?")
DURATION = re.compile(
    r"(?<![\w.:])(?:(\d{1,3}) ?(?:d|days?) ?)?(\d{1,4}(?:\.\d+)?)[ -]?(?:个? ?小时|hours?|hrs?|h)(?![a-z])"
    r"(?: ?(?:and )?(\d\d?) ?(?:分|m))?",
    re.ASCII,
)
DAYS = re.compile(r"(\d{1,3}) ?天 ?$")


class Moment(NamedTuple):
    time: dt.datetime
    start: int
    end: int
    dated: bool


def moments_in(text: str, day: dt.date | None) -> list[Moment]:
    """A time without a date, or a date without a year, takes it from the one before."""
    return [Moment(time, *found.span(), dated) for time, found, dated in times_in_prose(text, day)]


def span_in(text: str, moments: list[Moment]) -> tuple[dt.datetime, dt.datetime] | None:
    """The first two times that a range sign joins. An undated one may lie on the other side of midnight."""
    for first, second in pairwise(moments):
        if RANGE_SIGN.fullmatch(text, first.end, second.start):
            if second.time > first.time or (first.dated and second.dated):
                return first.time, second.time
            return (first.time, second.time + DAY) if first.dated else (first.time - DAY, second.time)
    return None


def duration_in(text: str) -> dt.timedelta | None:
    if not (found := DURATION.search(text.lower())):
        return None
    days = DAYS.search(text, max(0, found.start() - 8), found.start())
    return dt.timedelta(
        days=int(found[1] or (days[1] if days else 0)), hours=float(found[2]), minutes=int(found[3] or 0)
    )


def in_hours(length: dt.timedelta) -> str:
    hours, minutes = divmod(round(abs(length.total_seconds()) / 60), 60)
    return f"{'-' * (length < dt.timedelta())}{hours}h" + (f"{minutes:02}min" if minutes else "")
