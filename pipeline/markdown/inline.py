"""The plain text of one block, and where its links, bold spans and source lines fall in it."""

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate, pairwise
from operator import attrgetter
from typing import NamedTuple

from e1brief.pipeline.links.identity import clean_url, urls_in

Span = tuple[int, int]
_START = attrgetter("start")

# CommonMark leaves `**标题：**正文` unparsed, because punctuation touches the closing marks.
UNPARSED_BOLD = re.compile(r"(?<![A-Za-z0-9*])\*\*(?=[^\s*])[^*]{1,400}\*\*")


class Link(NamedTuple):
    """A cleaned http(s) address and the span of its words, which is empty for a bare address.

    A link to a place in the same note has `#` for its address.
    """

    url: str
    start: int
    end: int


class Text(NamedTuple):
    text: str = ""
    line: int = 0
    breaks: tuple[int, ...] = ()
    """The offsets at which each further source line starts."""
    links: tuple[Link, ...] = ()
    bold: tuple[Span, ...] = ()

    @property
    def last_line(self) -> int:
        return self.line + len(self.breaks)

    def part(self, start: int, end: int) -> "Text":
        """The text between two offsets, without the spaces around it."""
        raw = self.text[start:end]
        words = raw.strip()
        if len(words) == len(self.text):
            return self
        if not (self.breaks or self.links or self.bold):
            return Text(words, self.line)
        first = start + len(raw) - len(raw.lstrip()) if words else start
        last = first + len(words)
        passed = bisect_right(self.breaks, first)
        # An address at the very end belongs to the last part; one at a cut, to the part after it.
        beyond = bisect_left(self.links, end + (end >= len(self.text)), key=_START)
        links = self.links[max(0, bisect_left(self.links, start, key=_START) - 1) : beyond]
        bold = self.bold[max(0, bisect_left(self.bold, (first,)) - 1) : bisect_left(self.bold, (last,))]

        def inside(offset: int) -> int:
            return 0 if offset < first else min(offset, last) - first

        return Text(
            words,
            self.line + passed,
            tuple([at - first for at in self.breaks[passed : bisect_left(self.breaks, last)]]),
            tuple([Link(url, inside(a), inside(b)) for url, a, b in links if a >= start or b > first]),
            tuple([(inside(a), inside(b)) for a, b in bold if b > first]),
        )

    def split(self, starts: list[int]) -> list["Text"]:
        """The parts that begin at these offsets."""
        parts = [self.part(start, end) for start, end in pairwise([*starts, len(self.text)])]
        if len(parts) > 1 and starts[-1] == len(self.text):  # The last part is an address alone.
            parts[-2] = parts[-2]._replace(links=parts[-2].links[: -len(parts[-1].links) or None])
        return parts

    def without(self, spans: list[Span]) -> "Text":
        """The text less some spans, which are in order and do not overlap."""
        starts = [start for start, _ in spans]
        gone = [0, *accumulate(end - start for start, end in spans)]

        def moved(offset: int) -> int:
            count = bisect_right(starts, offset)
            return offset - gone[count] + (max(0, spans[count - 1][1] - offset) if count else 0)

        kept = zip([0, *(end for _, end in spans)], [*starts, len(self.text)], strict=True)
        return Text(
            "".join(self.text[start:end] for start, end in kept),
            self.line,
            tuple(map(moved, self.breaks)),
            tuple(Link(url, moved(start), moved(end)) for url, start, end in self.links),
            tuple((moved(start), moved(end)) for start, end in self.bold),
        )


def is_wide(character: str) -> bool:
    """Whether it is a Chinese or Japanese character or punctuation mark, which takes no spaces."""
    return "\u2e80" <= character <= "\u9fff" or "\uff00" <= character <= "\uffef"


class TextBuilder:
    """Collects the pieces of a block's text as a parser meets them."""

    def __init__(self, line: int) -> None:
        self.line = line
        self.pieces: list[str] = []
        self.length = 0
        self.breaks: list[int] = []
        self.links: list[Link] = []
        self.bold: list[Span] = []
        self._wrapped = False
        self._link: tuple[str, int] | None = None
        self._bold: int | None = None

    def add(self, piece: str) -> None:
        if not piece:
            return
        if self.pieces:
            before, after = self.pieces[-1][-1], piece[0]
            parted = self._wrapped and before != " " and not (is_wide(before) and is_wide(after))
            # Markup between two numbers must not fuse them into a third.
            if parted or (before.isdigit() and after.isdigit()):
                self._add_space()
        self._wrapped = False
        self.pieces.append(piece)
        self.length += len(piece)

    def _add_space(self) -> None:
        """Add a space that belongs to the text before, so a link or bold span opened here starts after it."""
        here = self.length
        self.pieces.append(" ")
        self.length += 1
        if self._wrapped:
            self.breaks[-1] = self.length
        if self._link and self._link[1] == here:
            self._link = (self._link[0], self.length)
        if self._bold == here:
            self._bold = self.length

    def wrap(self, line: int) -> None:
        """Record that the text which follows stands on this source line."""
        if (more := line - self.line - len(self.breaks)) > 0:
            self.breaks.extend([self.length] * more)
            self._wrapped = True

    def open_link(self, target: str) -> None:
        url = "#" if target.startswith("#") else clean_url(target)
        self._link = (url, self.length) if url else None

    def close_link(self) -> None:
        if self._link:
            self.links.append(Link(*self._link, self.length))
        self._link = None

    def forget_link(self) -> None:
        self._link = None

    def open_bold(self) -> None:
        if self._bold is None:
            self._bold = self.length

    def close_bold(self) -> None:
        if self._bold is not None and self._bold < self.length:
            self.bold.append((self._bold, self.length))
        self._bold = None

    def build(self) -> Text:
        text = Text("".join(self.pieces), self.line, tuple(self.breaks), tuple(self.links), tuple(self.bold))
        if "**" in text.text:
            text = _with_unparsed_bold(text)
        return _without_addresses(text) if "/" in text.text else text


def _with_unparsed_bold(text: Text) -> Text:
    spans = [found.span() for found in UNPARSED_BOLD.finditer(text.text)]
    marks = [mark for start, end in spans for mark in ((start, start + 2), (end - 2, end))]
    return text._replace(bold=tuple(sorted([*text.bold, *spans]))).without(marks)


def _without_addresses(text: Text) -> Text:
    """Addresses that are written out become links without words."""
    starts = [link.start for link in text.links]
    links, spans = list(text.links), []
    for address, start, end in urls_in(text.text):
        url = clean_url(address)
        if url is None or not re.match(r"https?://[^/]+\.[^\d/]", url):
            continue  # `http://localhost:8000` is part of what the note says, not a source.
        spans.append((start, end))
        before = bisect_right(starts, start)
        if not before or text.links[before - 1].end <= start:
            links.append(Link(url, start, end))
    return (
        text._replace(links=tuple(sorted(links, key=lambda link: link.start))).without(spans)
        if spans
        else text
    )
