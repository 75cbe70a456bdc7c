"""A brief as its reader sees it: worded and ordered, but in no format yet.

Markdown and HTML are both written from this. Its text is never markup, so each format escapes
in one place.
"""

from typing import Literal, NamedTuple

from e1brief.pipeline.text.display import is_web_address
from e1brief.schemas.base import Cite, Quote
from e1brief.schemas.brief import Excerpt, Increment


class Fragment(NamedTuple):
    """A run of text with one style, link or citation."""

    text: str
    style: Literal["plain", "strong", "code", "mark", "under", "stars", "P0", "P1", "P2"] = "plain"
    url: str | None = None
    cite: Cite | None = None
    increment: int | None = None
    """The number of the increment that it refers to."""
    quote: Quote | None = None
    """What stands on the cited lines, for a format with room to show it."""
    excerpt: Excerpt | None = None
    """A table, steps or a formula, which is shown below the line."""
    original: tuple[str, str] | None = None
    """A label and the words that a point rewrites, which the page shows on request."""


Line = tuple[Fragment, ...]
_UNSTYLED = Fragment("")[1:]
"""The fields after the text, as they are in a fragment that is nothing but text."""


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


class WordedTable(NamedTuple):
    header: tuple[str, ...]
    rows: tuple[tuple[Line, ...], ...]
    kind: Literal["table"] = "table"


class WordedIncrement(NamedTuple):
    number: int
    label: str
    title: str
    fields: tuple[Field, ...]
    increment: Increment
    kind: Literal["entry"] = "entry"


Element = Paragraph | Fields | WordedTable | WordedIncrement


class WordedSection(NamedTuple):
    name: str
    heading: str
    elements: tuple[Element, ...]


class WordedBrief(NamedTuple):
    title: str
    sections: tuple[WordedSection, ...]


def line_of(*pieces: str | Fragment | Line) -> Line:
    """The pieces in a row. Neighbouring plain text is merged, so that it is escaped as it will be read."""
    fragments: list[Fragment] = []
    plain = ""
    for piece in pieces:
        if isinstance(piece, str):
            plain += piece
            continue
        for fragment in (piece,) if isinstance(piece, Fragment) else piece:
            if fragment[1:] == _UNSTYLED or not fragment.text:
                plain += fragment.text
            else:
                fragments += (Fragment(plain), fragment) if plain else (fragment,)
                plain = ""
    return (*fragments, Fragment(plain)) if plain else tuple(fragments)


def text_of(line: Line) -> str:
    return "".join(fragment.text for fragment in line)


def link(text: str, url: str | None) -> Fragment:
    """A link where the address is http(s), and plain text otherwise."""
    return Fragment(text, url=url if is_web_address(url) else None)
