"""A brief as its reader sees it: worded and ordered, but in no format yet.

Markdown and HTML are both written from this. Text in it is never markup, so each format escapes
in one place.
"""

from typing import Literal, NamedTuple

from e1brief.pipeline.text.display import is_web_address
from e1brief.schemas.base import Cite, Quote
from e1brief.schemas.brief import Increment


class Span(NamedTuple):
    text: str
    style: Literal["plain", "strong", "code", "mark", "stars", "P0", "P1", "P2"] = "plain"
    url: str | None = None
    cite: Cite | None = None
    increment: int | None = None
    """The number of the increment that it refers to."""
    quote: Quote | None = None
    """What stands on the cited lines, for a format with room to show it."""


Line = tuple[Span, ...]
BARE = Span("")[1:]


class Field(NamedTuple):
    """A labelled line, with any lines nested under it."""

    name: str
    label: str
    value: Line = ()
    nested: tuple[Line, ...] = ()


class Paragraph(NamedTuple):
    line: Line
    kind: Literal["paragraph"] = "paragraph"


class Fields(NamedTuple):
    fields: tuple[Field, ...]
    kind: Literal["fields"] = "fields"


class Table(NamedTuple):
    header: tuple[str, ...]
    rows: tuple[tuple[Line, ...], ...]
    kind: Literal["table"] = "table"


class Entry(NamedTuple):
    """One increment."""

    number: int
    label: str
    title: str
    fields: tuple[Field, ...]
    increment: Increment
    kind: Literal["entry"] = "entry"


Block = Paragraph | Fields | Table | Entry


class Part(NamedTuple):
    name: str
    heading: str
    blocks: tuple[Block, ...]


class Outline(NamedTuple):
    title: str
    parts: tuple[Part, ...]


def line_of(*pieces: str | Span | Line) -> Line:
    """The pieces in a row. Neighbouring plain text is merged, so that it is escaped as it will be read."""
    spans: list[Span] = []
    plain = ""
    for piece in pieces:
        if isinstance(piece, str):
            plain += piece
            continue
        for span in (piece,) if isinstance(piece, Span) else piece:
            if span[1:] == BARE or not span.text:
                plain += span.text
            else:
                spans += (Span(plain), span) if plain else (span,)
                plain = ""
    return (*spans, Span(plain)) if plain else tuple(spans)


def text_of(line: Line) -> str:
    return "".join(span.text for span in line)


def link(text: str, url: str | None) -> Span:
    """A link where the address is http(s), and plain text otherwise."""
    return Span(text, url=url if is_web_address(url) else None)
