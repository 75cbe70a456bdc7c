"""What every kind of source yields."""

import datetime as dt
import hashlib
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Entry:
    """One paper, release, repository or post. All its text is a stranger's, and plain."""

    id: str
    """Stable within its source: an entry is written once for each id."""
    title: str
    url: str | None
    time: dt.datetime | None
    """When the source listed it."""
    paragraphs: tuple[str, ...] = ()
    fields: dict[str, str | None] = field(default_factory=dict)
    """Such as authors and votes, by the name that the note gives them. Empty ones are left out."""

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.id)


def fingerprint(text: str) -> str:
    """A short name for an address or id, so that the ledger holds neither secrets nor long keys."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]
