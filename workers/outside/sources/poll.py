"""One poll of one source, as its kind sees it: requests, paging and the dates that matter."""

import datetime as dt
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from e1brief.schemas.settings import Settings
from e1brief.schemas.settings.sources import SourceSettings
from e1brief.workers.http.addresses import fingerprint
from e1brief.workers.http.response import FetchError, Response
from e1brief.workers.outside.sources.entries import SourceEntry
from e1brief.workers.outside.sources.seen import Seen

LOOK_BACK = dt.timedelta(days=7)
"""Services list things days after the date that they give them: arXiv's moderation takes four or more."""
REMEMBERED = dt.timedelta(days=180)
"""An entry that is not listed for so long is forgotten. By then its date keeps it from being new."""
MAX_PAGES = 50
CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}

Validators = dict[str, dict[str, str]]
"""The headers that make a request conditional, by a hash of its address."""
Record = TypeVar("Record", bound=BaseModel)


@dataclass
class Poll:
    source: SourceSettings
    settings: Settings
    now: dt.datetime
    floor: dt.datetime
    """`backfill_days` before the first poll."""
    last_success: dt.datetime | None
    seen: Seen
    fetch: Callable[[str, Mapping[str, str]], Response]
    old_validators: Validators
    memory: dict[str, Any]
    """JSON that the kind keeps for its next poll, also if this one fails."""
    validators: Validators = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    """What makes this poll a failure, though the rest of its entries are good."""

    @property
    def since(self) -> dt.datetime:
        """How far back a service has to be asked."""
        return (self.last_success or self.floor) - LOOK_BACK

    @property
    def quoted_keywords(self) -> list[str]:
        """What to search for where the source has no `query`: the keywords of all topics."""
        keywords = (word for topic in self.settings.topics.values() for word in topic.keywords)
        return [f'"{word}"' for word in dict.fromkeys(keywords)]

    def is_new(self, entry: SourceEntry) -> bool:
        oldest = self.floor
        if self.last_success:
            oldest = max(self.floor - LOOK_BACK, self.last_success - REMEMBERED + LOOK_BACK)
        return entry not in self.seen and (entry.time is None or entry.time >= oldest)

    def first_page(self, urls: Sequence[str], headers: Mapping[str, str]) -> Response | None:
        """The answer of the first of `urls` that exists, or None if it is as on the last successful poll."""
        for url in urls:
            key = fingerprint(url)
            conditions = self.old_validators.get(key, {})
            response = self.fetch(url, {**headers, **conditions})
            if response.status != 404:
                break
        if response.status == 304 and conditions:
            self.validators[key] = conditions
            return None
        self.validators[key] = {
            condition: value
            for name, condition in CONDITIONS.items()
            if (value := response.headers.get(name)) and value.isascii()
        }
        return response

    def to_the_end(
        self, pages: Iterable[Sequence[SourceEntry]], *, newest_first: bool = True
    ) -> Iterator[SourceEntry]:
        """The entries of `pages`, until they run out, repeat or lie wholly in the past."""
        met: set[object] = set()
        for number, page in enumerate(pages, 1):
            if page and met.issuperset(entry.identity for entry in page):
                return
            met.update(entry.identity for entry in page)
            yield from page
            if page and newest_first and not any(map(self._is_current, page)):
                return
            if number == MAX_PAGES:
                raise FetchError(f"more than {MAX_PAGES} pages: narrow the source or lower `backfill_days`")

    def _is_current(self, entry: SourceEntry) -> bool:
        return self.is_new(entry) or (entry.time is not None and entry.time >= self.since)

    def records(self, values: Iterable[object], model: type[Record]) -> Iterator[Record]:
        """The values that fit the model. One that does not is a fault, and holds up no other."""
        for value in values:
            try:
                yield model.model_validate(value)
            except ValidationError as error:
                where = ".".join(map(str, error.errors()[0]["loc"]))
                self.faults.append(f"an entry has no usable `{where}`" if where else "an entry is malformed")


def json_list(response: Response, wanted: str) -> list[Any]:
    found = json_of(response, wanted)
    if not isinstance(found, list):
        raise response.unexpected(wanted)
    return found


def json_of(response: Response, wanted: str) -> object:
    response.require_success()
    try:
        return json.loads(response.body)
    except (ValueError, RecursionError):
        raise response.unexpected(wanted) from None
