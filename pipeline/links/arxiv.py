"""Whether an arXiv id can exist."""

import datetime as dt
import re
from typing import Literal

Flaw = Literal["month", "future", "number"]

_NEW_STYLE = re.compile(r"arxiv:(\d\d)(\d\d)\.(\d+)")
_FIRST_MONTH = (2007, 4)
_FIVE_DIGITS_SINCE = (2015, 1)


def flaw_in(key: str, day: dt.date) -> Flaw | None:
    """Why no paper could have this key on that day. Any other kind of key has no flaw."""
    match = _NEW_STYLE.fullmatch(key)
    if not match:
        return None
    month = (2000 + int(match[1]), int(match[2]))
    if not 1 <= month[1] <= 12 or month < _FIRST_MONTH:
        return "month"
    # It may be tomorrow already where arXiv is.
    tomorrow = day + dt.timedelta(days=day < dt.date.max)
    if month > (tomorrow.year, tomorrow.month):
        return "future"
    digits = 5 if month >= _FIVE_DIGITS_SINCE else 4
    return "number" if len(match[3]) != digits or not int(match[3]) else None
