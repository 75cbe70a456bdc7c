"""The current time. Everything outside the pipeline reads it here."""

import datetime as dt
import time

SURELY_AHEAD = dt.timedelta(hours=2)
"""A brief that was published less early than this stands, and the notes that it missed are late."""


def now() -> dt.datetime:
    return dt.datetime.fromtimestamp(time.time(), dt.UTC)
