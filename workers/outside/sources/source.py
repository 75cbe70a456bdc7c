"""A configured source: its identity, its names and its schedule."""

import datetime as dt
import re
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlsplit

from e1brief.pipeline.windows import next_cutoff
from e1brief.schemas.settings import Settings
from e1brief.schemas.settings.sources import SourceSettings
from e1brief.workers.backoff import Backoff
from e1brief.workers.http.addresses import fingerprint, redacted, without_secrets
from e1brief.workers.ledger.sources import SourceState
from e1brief.workers.outside.sources.kinds import reader_of

FIRST_RETRY_SECONDS = 300
LONGEST_RETRY_SECONDS = 6 * 3600
BEFORE_CUTOFF = dt.timedelta(minutes=10)
"""So long before each cutoff, a source is polled whatever its interval, unless that is over a day."""


@dataclass(frozen=True)
class Source:
    settings: SourceSettings

    @cached_property
    def url(self) -> str:
        return self.settings.url or reader_of(self.settings).default_url(self.settings)

    @cached_property
    def id(self) -> str:
        """A hash of what is asked for and of the inbox. Changing any other setting keeps the source's id."""
        source = self.settings
        address, _, query = redacted(self.url).partition("?")
        asked = address, query, *source.categories, source.repo or source.query or ""
        return fingerprint("\n".join((source.kind, source.inbox, *asked)))

    @property
    def name(self) -> str:
        """The address as reports show it, without secrets."""
        return without_secrets(self.url)

    @property
    def slug(self) -> str:
        """The part of a note's file name that names this source."""
        about = self.settings.repo or (urlsplit(self.url).hostname if self.settings.kind == "feed" else "")
        words = re.findall(r"[a-z0-9]+", (about or "").lower().removeprefix("www.")[:40])
        return "-".join((self.settings.kind, *words, self.id[:6]))

    @property
    def interval(self) -> dt.timedelta:
        return dt.timedelta(minutes=self.settings.every_minutes or reader_of(self.settings).EVERY_MINUTES)

    def next_poll(self, state: SourceState, settings: Settings) -> dt.datetime:
        wait = self.interval
        if state.failures:
            backoff = Backoff(min(FIRST_RETRY_SECONDS, wait.total_seconds()), LONGEST_RETRY_SECONDS)
            wait = dt.timedelta(seconds=backoff.after(state.failures))
        before_cutoff = next_cutoff(state.last_attempt + BEFORE_CUTOFF, settings) - BEFORE_CUTOFF
        regular = state.last_attempt + wait
        return regular if wait > dt.timedelta(days=1) else min(regular, before_cutoff)


def configured_sources(settings: Settings) -> list[Source]:
    """List the sources in the order of the settings. One that is listed twice counts once."""
    return list({source.id: source for source in map(Source, settings.sources)}.values())
