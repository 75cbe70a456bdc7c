"""A note's time, from its name and its front matter, or else from when it was first seen."""

import datetime as dt
import re
import unicodedata
from contextlib import suppress
from email.utils import parsedate_to_datetime

from e1brief.pipeline.windows import cutoff_on, local
from e1brief.schemas.brief import TimeSource
from e1brief.schemas.settings import Settings

DATE = re.compile(
    r"(?<!\d)(?P<year>19[7-9]\d|2[01]\d\d)"
    r"(?:[-_./年](?P<month>\d\d?)[-_./月](?P<day>\d\d?)日?(?!\d)|(?P<mm>\d\d)(?P<dd>\d\d)(?!\d))"
)
HOUR, SIXTY = r"(?P<hour>[01]\d|2[0-3])", r"[0-5]\d"
CLOCK_IN_NAME = re.compile(
    # `-09-30-` could be anything, so dashes inside the time count only after a `T`.
    rf"(?:(?P<iso>T)|[-_ ]*){HOUR}(?(iso)[-:._]?|[:.h]?)(?P<minute>{SIXTY})(?:[:.]?(?P<second>{SIXTY}))?"
    r"(?P<zone>Z|\+(?:0\d|1[0-4]):?[0-5]\d)?"
    # Neither `1000x` nor the start of an arXiv id is a time.
    r"(?![a-z0-9]|\.\d{4}|-\d{5}(?!\d))",
    re.IGNORECASE,
)
CLOCK_IN_TEXT = re.compile(
    rf"(?<![\d:+-])(?P<hour>[01]?\d|2[0-3]):(?P<minute>{SIXTY})(?::(?P<second>{SIXTY})(?:\.\d+)?)?"
    r" ?(?P<half>[ap]m\b)? ?(?P<zone>(?:UTC|GMT)? ?[+-](?:1[0-4]|0?\d)(?::?[0-5]\d)?|Z\b|UTC|GMT)?",
    re.IGNORECASE,
)
OFFSET = re.compile(r"([+-])(\d\d??):?(\d\d)?$")


def note_time(
    path: str,
    stamp: str | None,
    settings: Settings,
    *,
    first_seen: dt.datetime | None,
    modified: dt.datetime,
) -> tuple[dt.datetime, TimeSource]:
    """`stamp` is the date or time in the front matter, as written."""
    named_day, named_clock = _in_name(path)
    if named_day and named_clock:
        return local(dt.datetime.combine(named_day, named_clock), settings), "name"
    stamped_day, stamped_clock = _in_stamp(stamp or "")
    if stamped_clock and (day := stamped_day or named_day):
        return local(dt.datetime.combine(day, stamped_clock), settings), "front_matter"
    if day := named_day or stamped_day:
        return cutoff_on(day, settings), "date"
    return (local(first_seen, settings), "first_seen") if first_seen else (local(modified, settings), "mtime")


def is_timed_by_name(path: str) -> bool:
    """Whether the name settles the time, whatever the front matter says."""
    return _in_name(path)[1] is not None


def date_in_name(path: str) -> dt.date | None:
    return _in_name(path)[0]


def _in_name(path: str) -> tuple[dt.date | None, dt.time | None]:
    """The file's own name comes first, then folders such as `2026-09-16/` or `2026/09/16/`."""
    path = unicodedata.normalize("NFKC", path)
    for text in (path.rpartition("/")[2], path):
        day, rest = _first_date(text)
        if day:
            return day, _clock(CLOCK_IN_NAME.match(rest.removeprefix("/")))
    return None, None


def _in_stamp(stamp: str) -> tuple[dt.date | None, dt.time | None]:
    stamp = unicodedata.normalize("NFKC", stamp[:100])
    day, rest = _first_date(stamp)
    if day is None:
        with suppress(ValueError, OverflowError):
            mailed = parsedate_to_datetime(stamp)
            if _first_date(str(mailed))[0]:
                return mailed.date(), mailed.timetz()
    return day, _clock(CLOCK_IN_TEXT.search(rest.lstrip("-")) or CLOCK_IN_NAME.match(rest if day else ""))


def _first_date(text: str) -> tuple[dt.date | None, str]:
    """The first real date, and the text after it."""
    for found in DATE.finditer(text):
        month, day = found["month"] or found["mm"], found["day"] or found["dd"]
        with suppress(ValueError):
            return dt.date(int(found["year"]), int(month), int(day)), text[found.end() :]
    return None, text


def _clock(found: re.Match[str] | None) -> dt.time | None:
    if found is None:
        return None
    hour = int(found["hour"])
    if half := found.groupdict().get("half"):
        hour = hour % 12 + (12 if half.lower() == "pm" else 0)
    return dt.time(hour, int(found["minute"]), int(found["second"] or 0), tzinfo=written_zone(found["zone"]))


def written_zone(text: str | None) -> dt.timezone | None:
    """The zone of `Z`, `UTC`, `+08:00` or `GMT-5`."""
    if not text:
        return None
    if not (found := OFFSET.search(text)):
        return dt.UTC
    offset = dt.timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
    return dt.timezone(-offset if found[1] == "-" else offset)
