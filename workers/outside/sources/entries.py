"""What every kind of source yields."""

import datetime as dt
from dataclasses import dataclass, field

from e1brief.workers.http.addresses import fingerprint


@dataclass(frozen=True)
class SourceEntry:
    """One paper, release, repository or post. All its text is a stranger's, and plain."""

    id: str
    """Stable within its source: an entry is written once for each id, unless it has traits."""
    title: str
    url: str | None
    time: dt.datetime | None
    """When the source listed it."""
    paragraphs: tuple[str, ...] = ()
    fields: dict[str, str | None] = field(default_factory=dict)
    """Such as authors and votes, by the name that the note gives them. Empty ones are left out."""
    traits: frozenset[str] = frozenset()
    """Where ids cannot be trusted, fingerprints that tell it from other entries with its id."""
    shares_id: bool = False
    """Another entry of the same poll has its id."""

    @property
    def identity(self) -> tuple[str, frozenset[str]]:
        return self.id, self.traits

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.id)
