"""The parts of a JSON Feed, version 1 or 1.1, that a note uses."""

import codecs

from pydantic import BaseModel, ConfigDict, ValidationError

from e1brief.workers.http.response import Response
from e1brief.workers.outside.sources.html_text import paragraphs_of
from e1brief.workers.outside.sources.poll import json_of


class Author(BaseModel):
    name: str | None = None


class JsonFeedItem(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str | None = None
    url: str | None = None
    external_url: str | None = None
    title: str | None = None
    content_html: str | None = None
    content_text: str | None = None
    summary: str | None = None
    date_published: str | None = None
    date_modified: str | None = None
    authors: list[Author] | None = None
    author: Author | str | None = None
    """Version 1 has a single author, and some generators write only the name."""

    @property
    def content(self) -> tuple[str, ...]:
        if self.content_html:
            return paragraphs_of(self.content_html)
        return tuple(filter(str.strip, (self.content_text or "").replace("\r", "").split("\n\n")))

    @property
    def author_names(self) -> tuple[str, ...]:
        authors = self.authors or (self.author,)
        names = (one.name if isinstance(one, Author) else one for one in authors)
        return tuple(filter(None, names))


class JsonFeed(BaseModel):
    items: list[object]
    """Each is checked on its own, so that a malformed one holds up no other."""
    version: str
    language: str | None = None
    next_url: str | None = None


def is_json(response: Response) -> bool:
    """Servers label feeds carelessly, so the first character decides."""
    return response.body.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{")


def parse_json_feed(response: Response) -> JsonFeed:
    try:
        return JsonFeed.model_validate(json_of(response, "a feed"))
    except ValidationError:
        raise response.unexpected("a feed") from None
