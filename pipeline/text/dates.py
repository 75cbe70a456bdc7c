"""Reads dates and times as file names, front matter, documents, briefs and feeds write them."""

import datetime as dt
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from email.utils import parsedate_to_datetime

from e1brief.pipeline.catalogue import catalogue

_AFTER: dict[str, str] = catalogue("language")["dates"]["after"]
MONTHS = {name: at for at, names in enumerate(catalogue("language")["dates"]["months"], 1) for name in names}
_YEAR = r"(?P<year>19[7-9]\d|2[01]\d\d)"
_YEAR_END = rf"(?:[-_./]| ?[{_AFTER['year']}] ?)"
_MONTH_DAY = (
    rf"(?P<month>\d\d?)(?:[-_./]| ?[{_AFTER['month']}] ?)(?P<day>\d\d?)(?!\d)(?: ?[{_AFTER['day']}])?"
)
_ZONE = r"Z\b|(?:UTC|GMT)(?: ?[+-]\d\d?(?::?\d\d)?)?|[+-]\d\d:?\d\d(?!\d)|\+\d\d?(?![\w:])"
_CLOCK = (
    rf"(?P<hour>\d\d?)[:：{_AFTER['hour']}](?P<minute>\d\d?){_AFTER['minute']}?"
    rf"(?:(?:[:：]|(?<={_AFTER['minute']}))(?P<second>\d\d?){_AFTER['second']}?(?:[.,]\d+)?)?"
    r"(?: ?(?P<half>[ap]m)\b)?"
)

DATE = re.compile(rf"(?<!\d){_YEAR}{_YEAR_END}{_MONTH_DAY}")
"""A date in digits with its year first."""
MOMENT = re.compile(rf"{DATE.pattern}(?:[T\s,]{{0,3}}{_CLOCK}(?: ?(?P<zone>{_ZONE}))?)?", re.IGNORECASE)
"""Such a date, with the time and zone that may follow it."""
_PACKED_DATE = re.compile(rf"(?<!\d){_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?!\d)")
_TIME = re.compile(rf"(?<![\d:+-]){_CLOCK}(?: ?(?P<zone>{_ZONE}))?", re.IGNORECASE)
_TIME_IN_NAME = re.compile(
    # `-09-30-` could be anything, so dashes inside the time count only after a `T`.
    r"(?:(?P<iso>T)|[-_ /]*)(?P<hour>[01]\d|2[0-3])(?(iso)[-:._]?|[:.h]?)(?P<minute>[0-5]\d)"
    r"(?:[:.]?(?P<second>[0-5]\d))?(?P<zone>Z|\+(?:0\d|1[0-4]):?[0-5]\d)?"
    # Neither `1000x` nor the start of an arXiv id is a time.
    r"(?![a-z0-9]|\.\d{4}|-\d{5}(?!\d))",
    re.IGNORECASE,
)
_TIME_IN_PROSE = re.compile(
    rf"(?<![\d:+])(?:(?:(?:{_YEAR}{_YEAR_END})?{_MONTH_DAY}"
    rf"|(?P<name>{'|'.join(MONTHS)})\.? (?P<nth>\d\d?)(?:,? \d{{4}})?)(?:T|,? ?(?:at )?))?"
    # In `09:00-10:00` the dash opens no zone.
    rf"{_CLOCK}(?:(?<=T\d\d:\d\d:\d\d)[+-]\d\d:\d\d)?",
    re.IGNORECASE,
)
_OFFSET = re.compile(r"(?:GMT|UTC?)? ?([+-])(\d\d??):?(\d\d)?$")
_LONGEST_TIMESTAMP = 100
_YEARS = range(1971, 2200)
"""Site generators write the year 1 or 1970 for "no date"."""


def moment_of(found: re.Match[str]) -> dt.datetime | None:
    """The time that a match of `MOMENT` gives, if there is such a time. A date alone is the day's start."""
    day, time = _date(found), _time(found) if found["hour"] else dt.time()
    return dt.datetime.combine(day, time) if day and time else None


def date_in_name(path: str) -> dt.date | None:
    """The first real date in a file's name, or else in its folders. It serves for titles too."""
    return time_in_name(path)[0]


def time_in_name(path: str) -> tuple[dt.date | None, dt.time | None]:
    """The date in a file's name or in folders such as `2026/09/16/`, and the time that follows it."""
    path = unicodedata.normalize("NFKC", path)
    for text in (path.rpartition("/")[2], path):
        day, rest = _first_date(text)
        if day:
            return day, _time(_TIME_IN_NAME.match(rest))
    return None, None


def time_in_field(text: str) -> tuple[dt.date | None, dt.time | None]:
    """The date and the time of day in a field that holds either or both, such as one of front matter."""
    text = " ".join(unicodedata.normalize("NFKC", text[:_LONGEST_TIMESTAMP]).split())
    day, rest = _first_date(text)
    if day is None and (mailed := _mail_date(text)):
        return mailed.date(), mailed.timetz() if ":" in text else None
    found = _TIME.search(rest.lstrip("-"))
    time = _time(found or _TIME_IN_NAME.match(rest if day else ""))
    if found and time and not time.tzinfo:  # Mail's rules know the names of zones, such as EST.
        named = _mail_date(f"1 Jan 2020 00:00 {found.string[found.end() :]}")
        time = time.replace(tzinfo=named.tzinfo if named else None)
    return day, time


def parse_date(text: str, zone: dt.tzinfo, *, chinese: bool = False) -> dt.datetime | None:
    """A feed's or a server's timestamp in UTC, or None. `zone` holds where the text names none.

    `CST` is China's time for a `chinese` feed or a reader in that zone, and otherwise US Central.
    """
    if chinese or dt.datetime(2020, 1, 1, tzinfo=zone).utcoffset() == dt.timedelta(hours=8):
        text = re.sub(r"CST\s*$", "+0800", text)
    day, time = time_in_field(text)
    if day is None or day.year not in _YEARS:
        return None
    moment = dt.datetime.combine(day, time or dt.time())
    return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(dt.UTC)


def times_in_prose(text: str, near: dt.date | None) -> Iterator[tuple[dt.datetime, re.Match[str], bool]]:
    """Each time of day, without its zone, with where it stands and whether a date is written beside it.

    A missing date or year is taken from the time before, and at first from `near`.
    """
    for found in _TIME_IN_PROSE.finditer(text):
        month = int(found["month"] or MONTHS.get((found["name"] or "").lower(), 0))
        with suppress(ValueError, OverflowError):
            day = _date(found) if found["year"] else near
            if near and month and not found["year"]:
                year = near.year + round((near.month - month) / 12)
                day = dt.date(year, month, int(found["day"] or found["nth"]))
            if day and _hour(found) < 30 and len(found["minute"]) == 2:  # People do write 24:00.
                since_midnight = dt.timedelta(hours=_hour(found), minutes=int(found["minute"]))
                moment = dt.datetime.combine(day, dt.time()) + since_midnight
                near = moment.date()
                yield moment, found, bool(month)


def months_named(text: str) -> set[int]:
    return {MONTHS[word] for word in re.findall("[a-z]+", text.lower()) if word in MONTHS}


def without_dates(name: str) -> str:
    """A file's name with a space in place of each date and the time that follows it."""
    for found in reversed(_dates(name)):
        time = _TIME_IN_NAME.match(name, found.end())
        name = f"{name[: found.start()]} {name[(time or found).end() :]}"
    return name


def _dates(text: str) -> list[re.Match[str]]:
    return sorted((*DATE.finditer(text), *_PACKED_DATE.finditer(text)), key=lambda found: found.start())


def _first_date(text: str) -> tuple[dt.date | None, str]:
    """The first real date, and the text after it."""
    return next(((day, text[found.end() :]) for found in _dates(text) if (day := _date(found))), (None, text))


def _date(found: re.Match[str]) -> dt.date | None:
    with suppress(ValueError):
        return dt.date(int(found["year"]), int(found["month"]), int(found["day"]))
    return None


def _hour(found: re.Match[str]) -> int:
    half = found.groupdict().get("half")
    return int(found["hour"]) % 12 + 12 * (half.lower() == "pm") if half else int(found["hour"])


def _time(found: re.Match[str] | None) -> dt.time | None:
    with suppress(ValueError):
        if found:
            zone = _zone(found["zone"]) if found["zone"] else None
            return dt.time(_hour(found), int(found["minute"]), int(found["second"] or 0), tzinfo=zone)
    return None


def _zone(text: str) -> dt.timezone:
    """The zone of `Z`, `UTC`, `+08:00` or `GMT-5`."""
    if not (found := _OFFSET.search(text)):
        return dt.UTC
    offset = dt.timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
    return dt.timezone(-offset if found[1] == "-" else offset)


def _mail_date(text: str) -> dt.datetime | None:
    """Reads RFC 822, as in `Tue, 15 Sep 2026 10:00 GMT`, and also with a zone such as `GMT+8`."""
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(text if ":" in text else f"{text} 00:00")
        if ":" in text and (offset := _OFFSET.search(text)):
            moment = moment.replace(tzinfo=_zone(offset[0]))
        return moment if moment.year in _YEARS else None
    return None
