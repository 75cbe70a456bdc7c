"""How a configured source is doing."""

import datetime as dt

from e1brief.schemas.base import Model


class SourceHealth(Model):
    name: str
    """Its address without query or credentials."""
    kind: str
    inbox: str
    last_attempt: dt.datetime | None = None
    last_success: dt.datetime | None = None
    next_poll: dt.datetime | None = None
    """This is None before the first poll, which is due at once."""
    error: str | None = None
    """Why the last poll failed."""
    failures: int = 0
    """The number of polls in a row that have failed."""
