"""The kinds of source. Each is one module here, named after its `kind` in the settings."""

from collections.abc import Iterator
from importlib import import_module
from typing import Protocol, cast

from e1brief.schemas.settings.sources import SourceSettings
from e1brief.workers.outside.sources.entries import Entry
from e1brief.workers.outside.sources.poll import Poll


class Kind(Protocol):
    EVERY_MINUTES: float
    GAP_SECONDS: float
    """The pause that its host gets after each request."""

    def default_url(self, source: SourceSettings) -> str:
        """Where it is polled, unless the settings give a `url`."""

    def entries(self, poll: Poll) -> Iterator[Entry]:
        """All that the source lists, new or not. What it yields before a FetchError is kept."""


def kind_of(source: SourceSettings) -> Kind:
    return cast(Kind, import_module(f"{__name__}.{source.kind.replace('-', '_')}"))
