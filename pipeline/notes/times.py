"""A note's time, from its name and its front matter, or else from when it was first seen."""

import datetime as dt
import re

from e1brief.pipeline.markdown.front_matter import front_matter
from e1brief.pipeline.text.dates import time_in_field, time_in_name
from e1brief.pipeline.windows import cutoff_on, local
from e1brief.schemas.brief import TimeSource
from e1brief.schemas.settings import Settings

STAMP_FIELDS = ("datetime", "timestamp", "time", "created", "created_at", "date", "published", "updated")


def stamp_of(text: str) -> str | None:
    """The date or time in a note's front matter. One with a time of day is preferred to a date alone."""
    fields = front_matter(text)
    stamps = [fields[name] for name in STAMP_FIELDS if re.match(r"\d{4}", fields.get(name, ""))]
    if stamps and re.match(r"\d\d?:\d\d", fields.get("time", "")) and ":" not in stamps[0]:
        return f"{stamps[0]} {fields['time']}"
    return next((stamp for stamp in stamps if ":" in stamp), stamps[0] if stamps else None)


def note_time(
    path: str,
    stamp: str | None,
    settings: Settings,
    *,
    first_seen: dt.datetime | None,
    modified: dt.datetime,
) -> tuple[dt.datetime, TimeSource]:
    """`stamp` is the date or time in the front matter, as written."""
    named_day, named_clock = time_in_name(path)
    if named_day and named_clock:
        return local(dt.datetime.combine(named_day, named_clock), settings), "name"
    stamped_day, stamped_clock = time_in_field(stamp or "")
    if stamped_clock and (day := stamped_day or named_day):
        return local(dt.datetime.combine(day, stamped_clock), settings), "front_matter"
    if day := named_day or stamped_day:
        return cutoff_on(day, settings), "date"
    return (local(first_seen, settings), "first_seen") if first_seen else (local(modified, settings), "mtime")


def is_timed_by_name(path: str) -> bool:
    """Whether the name settles the time, whatever the front matter says."""
    return time_in_name(path)[1] is not None
