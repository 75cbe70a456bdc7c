"""The current time. Everything outside the pipeline reads it here."""

import datetime as dt
import time


def now() -> dt.datetime:
    return dt.datetime.fromtimestamp(time.time(), dt.UTC)
