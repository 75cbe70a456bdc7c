"""The shape of an arXiv id, and whether a given one can exist."""

import datetime as dt
import re
from typing import Literal

from e1brief.pipeline.links.id_types import ID_TYPES

Flaw = Literal["month", "future", "number"]

ARXIV_ID = f"(?:{ID_TYPES['arxiv'].parts['number']})"
"""A pattern for an id in the new style (`2401.00001`) or the old (`hep-th/9901001`), without a version."""
ANY_ARXIV_ID = re.compile(rf"(?<![\d.])(?:(?=\d)|(?<![\w./-]))({ARXIV_ID})(?!\d|\.\d)", re.IGNORECASE)
"""Finds ids in text that is known to list papers, where nothing else has their shape."""

_CLAIMED = re.compile(r"arxiv(?:\.org/(?:abs|pdf|html)/|[\s:：]{1,2})(\d{4}\.\d{3,7})(?!\d)", re.IGNORECASE)
_NEW_STYLE = re.compile(r"(\d\d)(\d\d)\.\d+")
_FIRST_MONTH = (2007, 4)
_FIVE_DIGITS_SINCE = (2015, 1)


def arxiv_ids_in(text: str) -> list[str]:
    """All that has the shape of an id, in order and each once."""
    return list(dict.fromkeys(ANY_ARXIV_ID.findall(text)))


def claimed_ids_in(text: str) -> list[str]:
    """The numbers that a text calls arXiv ids, including those with too few or too many digits."""
    return list(dict.fromkeys(_CLAIMED.findall(text)))


def month_of(number: str) -> tuple[int, int] | None:
    """The year and the month that an id in the new style begins with, whether or not that month exists."""
    new = _NEW_STYLE.fullmatch(number)
    return (2000 + int(new[1]), int(new[2])) if new else None


def is_well_formed(number: str) -> bool:
    """Whether arXiv's API accepts it as an id."""
    month = month_of(number)
    return bool(re.fullmatch(ARXIV_ID, number)) and (not month or 1 <= month[1] <= 12)


def flaw_in(number: str, day: dt.date) -> Flaw | None:
    """Why no paper could have this id on that day. Only ids in the new style are checked."""
    if not (month := month_of(number)):
        return None
    if not 1 <= month[1] <= 12 or month < _FIRST_MONTH:
        return "month"
    # It may be tomorrow already where arXiv is.
    tomorrow = day + dt.timedelta(days=day < dt.date.max)
    if month > (tomorrow.year, tomorrow.month):
        return "future"
    serial, digits = number.partition(".")[2], 5 if month >= _FIVE_DIGITS_SINCE else 4
    return "number" if len(serial) != digits or not int(serial) else None
