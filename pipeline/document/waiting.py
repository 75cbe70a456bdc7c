"""Finds the preparatory entries that have waited long without new evidence."""

import datetime as dt
from collections.abc import Container

from e1brief.pipeline.text.dates import DATE, time_in_field
from e1brief.pipeline.text.display import clip
from e1brief.schemas.brief import Waiting
from e1brief.schemas.document import Document, Entry

_TITLE_WIDTH = 100


def waiting_entries(document: Document, before: dt.date, told: Container[str]) -> tuple[Waiting, ...]:
    """Those whose last date, of filing or in their own words, is earlier. The oldest come first.

    `told` has the keys of tonight's stories, which do have news.
    """
    latest: dict[str, dt.date] = {}
    for entry in document.entries:
        if (entry.filed or entry.standing == "preparatory") and (date := _date_of(entry)):
            latest[_name_of(entry)] = max(date, latest.get(_name_of(entry), date))
    waiting = [
        Waiting(
            title=clip(entry.title or entry.text, _TITLE_WIDTH),
            path=entry.path,
            lines=entry.lines,
            since=since,
        )
        for entry in document.entries
        if entry.standing == "preparatory" and not entry.is_update and _name_of(entry) not in told
        if (since := latest.pop(_name_of(entry), before)) < before
    ]
    return tuple(sorted(waiting, key=lambda one: one.since))


def _name_of(entry: Entry) -> str:
    return entry.keys[0] if entry.keys else entry.text


def _date_of(entry: Entry) -> dt.date | None:
    found = DATE.search(entry.filed or entry.text)
    return time_in_field(found[0])[0] if found else None
