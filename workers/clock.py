"""The current time. Everything outside the pipeline reads it here."""

import datetime as dt


def now() -> dt.datetime:
    return dt.datetime.now(dt.UTC)
