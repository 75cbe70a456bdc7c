"""Dates as feeds write them. feedparser's own reading is silently wrong for most Chinese ones."""

import datetime as dt
import re
from email.utils import parsedate_to_datetime

YEAR_FIRST = re.compile(
    r"(\d{4})\s?[-/.年]\s?(\d\d?)\s?[-/.月]\s?(\d\d?)日?"
    r"(?:[Tt ]{0,3}(\d\d?)[:：时](\d\d?)分?(?:[:：]?(\d\d?)秒?(?:[.,]\d+)?)?)?"
)
OFFSET = re.compile(r"(?:GMT|UTC?)?\s?([+-])(\d\d?):?(\d\d)?$")
CHINA = dt.timezone(dt.timedelta(hours=8))
LONGEST = 64
YEARS = range(1971, 2200)
"""Site generators write the year 1 or 1970 for "no date"."""


def parse_date(text: str, zone: dt.tzinfo, *, chinese: bool = False) -> dt.datetime | None:
    """The moment in UTC, or None. `zone` holds where the text names none.

    `CST` is China's time for a `chinese` feed or a reader in that zone, and otherwise US Central.
    """
    text = " ".join(text[:LONGEST].split())
    try:
        if text.endswith("CST") and (chinese or _is_china(zone)):
            text = text.removesuffix("CST") + "+08"
        moment = _year_first(text) or _day_first(text)
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(dt.UTC) if moment.year in YEARS else None


def _is_china(zone: dt.tzinfo) -> bool:
    return dt.datetime(2020, 1, 1, tzinfo=zone).utcoffset() == CHINA.utcoffset(None)


def _year_first(text: str) -> dt.datetime | None:
    found = YEAR_FIRST.match(text)
    if not found:
        return None
    year, month, day, hour, minute, second = (int(part or 0) for part in found.groups())
    zone = _day_first(f"1 Jan 2020 00:00 {text[found.end() :].strip()}").tzinfo
    return dt.datetime(year, month, day, hour, minute, second, tzinfo=zone)


def _day_first(text: str) -> dt.datetime:
    """RFC 822, which also knows the zones' names; `GMT+8` and `+08:00` are put into its spelling first."""
    if ":" in text and (found := OFFSET.search(text)):
        sign, hours, minutes = found.groups()
        sign = sign if int(hours) or int(minutes or 0) else "+"  # `-0000` would mean "no zone".
        text = f"{text[: found.start()]} {sign}{hours:0>2}{minutes or '00'}"
    return parsedate_to_datetime(text if ":" in text else f"{text} 00:00")
