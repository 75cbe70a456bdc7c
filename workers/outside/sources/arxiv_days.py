"""Keeps track of arXiv's daily batches, so that one that the feed never showed is asked of the API."""

import datetime as dt
from zoneinfo import ZoneInfo

from pydantic import BaseModel

ANNOUNCING_ZONE = ZoneInfo("America/New_York")
SUBMISSIONS_CLOSE = dt.time(14)
DAY = dt.timedelta(days=1)


class Batches(BaseModel):
    """What one source remembers between polls."""

    day: dt.date | None = None
    """The last day on which it got papers that it had not seen."""
    listing: str = ""
    """A fingerprint of the ids in the last feed that had any."""
    owed_since: dt.datetime | None = None
    """While the API may still hold papers that the feed never showed, the time from which to ask it."""
    newest: str = ""
    """The highest id that the feed has shown since the last missed batch. Ids rise with each announcement."""

    def lacks(self, today: dt.date) -> bool:
        return has_batch(today) and self.day != today


def day_at_arxiv(time: dt.datetime) -> dt.date:
    return time.astimezone(ANNOUNCING_ZONE).date()


def has_batch(day: dt.date) -> bool:
    """Holidays are not known, so each looks like a missed batch."""
    return day.weekday() < 5


def batch_between(earlier: dt.datetime, later: dt.datetime) -> bool:
    """Whether a whole day with a batch lies between these times."""
    first, last = day_at_arxiv(earlier), day_at_arxiv(later)
    return any(has_batch(first + days * DAY) for days in range(1, (last - first).days))


def first_submission(day: dt.date) -> dt.datetime:
    """The time from which that day's papers were submitted: the deadline of two working days before."""
    working_days = [earlier for days in range(1, 5) if has_batch(earlier := day - days * DAY)]
    return dt.datetime.combine(working_days[1], SUBMISSIONS_CLOSE, ANNOUNCING_ZONE).astimezone(dt.UTC)
