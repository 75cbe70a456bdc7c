"""Raises a document's version and cutoff, in the spelling that they have."""

import datetime as dt
import re
from collections.abc import Iterator

from e1brief.pipeline.document.stamp import Mark, Stamp
from e1brief.pipeline.filing.saved import SavedFile
from e1brief.pipeline.text.dates import moment_of
from e1brief.pipeline.windows import local
from e1brief.schemas.settings import Settings

FIELDS = ("year", "month", "day", "hour", "minute", "second")


def raise_stamp(file: SavedFile, stamp: Stamp, end: dt.datetime, settings: Settings) -> None:
    """Count the version up, and move the cutoff to `end`. Filing an old brief never turns it back."""
    changes = [(mark, _next_version(mark.found[0])) for mark in stamp.versions]
    if stamp.cutoff and local(stamp.cutoff, settings) < end:
        changes += [(mark, _respelt(mark.found, end, settings)) for mark in stamp.cutoffs]
    for mark, text in sorted(changes, key=lambda change: -change[0].found.start()):
        if (start := _offset(mark, file.line(mark.line))) is not None:
            file.replace(mark.line, start, start + len(mark.found[0]), text)


def _next_version(version: str) -> str:
    return re.sub(r"\d+$", lambda last: str(int(last[0]) + 1).zfill(len(last[0])), version)


def _respelt(found: re.Match[str], end: dt.datetime, settings: Settings) -> str:
    written = moment_of(found)
    moment = end.astimezone(written.tzinfo) if written and written.tzinfo else local(end, settings)
    return "".join(_respelt_pieces(found, moment))


def _respelt_pieces(found: re.Match[str], moment: dt.datetime) -> Iterator[str]:
    date = found["month"], found["day"]
    # 12月25日 does not show whether it is padded, but such dates seldom are.
    unpadded = not any(part[0] == "0" for part in date) and ("年" in found[0] or len("".join(date)) < 4)
    position = found.start()
    for field in FIELDS:
        if found[field]:
            yield found.string[position : found.start(field)]
            value = (moment.hour % 12 or 12) if field == "hour" and found["half"] else getattr(moment, field)
            yield str(value).zfill(1 if unpadded and field in ("month", "day") else 2)
            position = found.end(field)
    if found["minute"] and not found["second"] and moment.second:
        yield f":{moment.second:02}"
    half = "PM" if moment.hour >= 12 else "AM"
    yield re.sub(r"(?i)[ap]m", half, found.string[position : found.end()])


def _offset(mark: Mark, line: str) -> int | None:
    """Where the mark starts in the saved line, which may hold invisible characters as well."""
    earlier = mark.found.string.count(mark.found[0], 0, mark.found.start())
    starts = [found.start() for found in re.finditer(re.escape(mark.found[0]), line)]
    return starts[earlier] if earlier < len(starts) else None
