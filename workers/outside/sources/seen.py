"""What a source has listed before, and whether an entry is one of those.

Most services give each entry an id of its own. A feed may give many entries one guid or link, and may also
edit an entry. So a feed's entry is an earlier one if it has that one's id and any of its traits.
"""

import datetime as dt
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from e1brief.workers.http.addresses import fingerprint
from e1brief.workers.ledger.connection import Transaction
from e1brief.workers.ledger.sources import forget_entries, known_entries, remember_entries
from e1brief.workers.outside.sources.entries import SourceEntry

OPENING_LENGTH = 60


def with_traits(entry: SourceEntry) -> SourceEntry:
    """Add what an edit tends to leave alone: the title, the text, or the date with the opening words."""
    title, text = (" ".join(part.casefold().split()) for part in (entry.title, " ".join(entry.paragraphs)))
    # Having no title, or no text, is no likeness. The date and the link stand in for what is missing.
    place = f"{entry.time} {entry.url}"
    traits = {
        f"whole {title}\n{text}",
        f"title {title or place}",
        f"text {text or place}",
        f"opening {entry.time} {text[:OPENING_LENGTH] or place}",
    }
    return replace(entry, traits=frozenset(fingerprint(f"{entry.id}\n{trait}") for trait in traits))


def told_apart(listed: Iterable[SourceEntry]) -> list[SourceEntry]:
    """List each entry once. A trait that several have, such as a stock text, identifies none of them."""
    once: dict[object, SourceEntry] = {}
    for entry in listed:
        once.setdefault(entry.identity, entry)
    holders = Counter(trait for entry in once.values() for trait in entry.traits)
    ids = Counter(entry.id for entry in once.values())
    return [
        replace(
            entry,
            traits=frozenset(trait for trait in entry.traits if holders[trait] == 1),
            shares_id=ids[entry.id] > 1,
        )
        for entry in once.values()
    ]


@dataclass(frozen=True)
class Seen:
    """The fingerprints of the entries that were written, or passed over as too old."""

    ids: set[str]
    traits: set[str]
    """It also holds each id whose traits are known. Ledgers of version 0.1 have ids alone."""
    last_success: dt.datetime | None

    @classmethod
    def load(cls, db: Transaction, source: str, last_success: dt.datetime | None) -> Self:
        return cls(known_entries(db, source), known_entries(db, _traits_of(source)), last_success)

    def __contains__(self, entry: SourceEntry) -> bool:
        if entry.fingerprint not in self.ids:
            return False
        if entry.traits and entry.fingerprint in self.traits:
            return not entry.traits.isdisjoint(self.traits)
        # Only the id is known. Of several entries with it, one dated after the last poll cannot be that one.
        return not (entry.shares_id and entry.time and self.last_success and entry.time > self.last_success)


def remember(db: Transaction, source: str, listed: Sequence[SourceEntry], at: dt.datetime) -> None:
    remember_entries(db, source, {entry.fingerprint for entry in listed}, at)
    traits = {trait for entry in listed if entry.traits for trait in (entry.fingerprint, *entry.traits)}
    remember_entries(db, _traits_of(source), traits, at)


def forget(db: Transaction, source: str, unlisted_since: dt.datetime) -> None:
    for name in (source, _traits_of(source)):
        forget_entries(db, name, unlisted_since)


def _traits_of(source: str) -> str:
    return f"{source} traits"
