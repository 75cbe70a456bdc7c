"""Times, ranges and durations as briefs write them. All are wall-clock times in the brief's own zone."""

import datetime as dt
import re
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from e1brief.pipeline.windows import DAY

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MOMENT = re.compile(
    r"(?<![\d:+])(?:(?:(?P<year>\d{4})[-/年] ?)?(?P<month>\d\d?)[-/月] ?(?P<day>\d\d?)日?(?:T|,? ?(?:at )?)"
    rf"|(?P<name>{'|'.join(MONTHS)})[a-z]*\.? (?P<nth>\d\d?),? (?:\d{{4}},? )?(?:at )?)?"
    r"(?P<hour>[012]?\d):(?P<minute>[0-5]\d)(?::\d\d)?(?:[+-]\d\d:\d\d(?<=T\d\d:\d\d:\d\d.{6}))?",
    re.IGNORECASE,
)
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
    moments: list[Moment] = []
    for found in MOMENT.finditer(text):
        with suppress(ValueError, OverflowError):
            if date := _date(found, moments[-1].time.date() if moments else day):
                since_midnight = dt.timedelta(hours=int(found["hour"]), minutes=int(found["minute"]))
                time = dt.datetime.combine(date, dt.time()) + since_midnight
                moments.append(Moment(time, *found.span(), dated=bool(found["month"] or found["name"])))
    return moments


def _date(found: re.Match[str], near: dt.date | None) -> dt.date | None:
    if found["year"]:
        return dt.date(int(found["year"]), int(found["month"]), int(found["day"]))
    if near is None or not (found["month"] or found["name"]):
        return near
    month = int(found["month"] or MONTHS.index(found["name"].lower()) + 1)
    year = near.year + round((near.month - month) / 12)
    return dt.date(year, month, int(found["day"] or found["nth"]))


def span_in(text: str, moments: list[Moment]) -> tuple[dt.datetime, dt.datetime] | None:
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
