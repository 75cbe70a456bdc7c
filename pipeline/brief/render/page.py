"""What every part of a brief is written with: its language, its level of detail and its citations."""

from collections.abc import Iterable
from functools import cache
from string import Formatter

from e1brief.pipeline.brief.render.citations import Citations
from e1brief.pipeline.brief.render.detail import Detail
from e1brief.pipeline.brief.render.outline import Block, Field, Fields, Line, Part, Span, Table, line_of, link
from e1brief.pipeline.brief_names import BriefName
from e1brief.pipeline.catalogue import catalogue
from e1brief.pipeline.phrases import say
from e1brief.pipeline.text.display import circled, clip, nickname
from e1brief.schemas.base import Cite, Language
from e1brief.schemas.brief import Brief, Check, Target

Piece = str | Span | Line


class Page:
    def __init__(self, brief: Brief, detail: Detail, language: Language) -> None:
        self.brief = brief
        self.detail = detail
        self.language = language
        self.citations = Citations(brief.baseline.document, str(brief.date))
        self._numbers = {
            key: number
            for number, increment in enumerate(brief.increments, 1)
            for key in (increment.key, *increment.keys)
        }

    def line(self, phrase: str, /, **values: Piece | int) -> Line:
        """A phrase from `data/phrases/brief.toml`, whose blanks may hold links and citations."""
        pieces: list[Piece] = []
        for literal, blank in _template(phrase, self.language):
            value = values[blank] if blank else ""
            pieces += [literal, str(value) if isinstance(value, int) else value]
        return line_of(*pieces)

    def say(self, phrase: str, /, **values: str | int) -> str:
        return say(self.language, f"brief.{phrase}", **values)

    def join(self, pieces: Iterable[Piece], by: str = "semicolon") -> Line:
        separator = self.say(by)
        return line_of(*[part for piece in pieces if piece for part in (separator, piece)][1:])

    def some(self, pieces: list[Piece], by: str = "semicolon") -> Line:
        """The first few, and how many more the JSON holds."""
        rest = len(pieces) - self.detail.rows
        return self.join([*pieces[: self.detail.rows], self.more(rest)], by)

    def more(self, count: int) -> Line:
        return self.line("more", count=count) if count > 0 else ()

    def aside(self, main: Piece, *remarks: Piece) -> Line:
        """`main`, with any remarks in brackets after it."""
        joined = self.join(remarks)
        return self.line("aside", main=main, remark=joined) if joined else line_of(main)

    def cites(self, cites: Iterable[Cite]) -> Line:
        distinct = {(cite.path, cite.lines): cite for cite in cites}
        return self.join(map(self.citations.cite, distinct.values()), "list")

    def known_at(self, cite: Cite) -> Span:
        """A story told by one of our earlier briefs is cited by that brief's day, not by a line."""
        if cite.lines == (1, 1) and (name := BriefName.parse(cite.path or "")):
            return Span(self.say("earlier_brief", date=str(name.date)), cite=cite)
        return self.citations.cite(cite)

    def heading_cite(self, target: Target) -> Span:
        return self.citations.cite(Cite(path=target.path, lines=(target.line, target.line)))

    def story(self, title: str, url: str | None) -> Span:
        return link(clip(title, self.detail.title_width), url)

    def reference(self, number: int) -> Span:
        return Span(circled(number), increment=number)

    def named(self, number: int) -> Line:
        """An increment's number and nickname."""
        title = self.brief.increments[number - 1].title
        return line_of(self.reference(number), " ", nickname(title, self.detail.short_width))

    def number_of(self, check: Check) -> int | None:
        return self._numbers.get(check.story or "")

    def field(self, name: str, value: Piece = (), nested: Iterable[Line] = ()) -> Field:
        return Field(name, self.say(f"label_{name}"), line_of(value), tuple(filter(None, nested)))

    def table(self, name: str, rows: Iterable[Iterable[Piece]]) -> Table:
        header = tuple(self.say(f"columns_{name}").split("|"))
        return Table(header, tuple(tuple(line_of(cell) for cell in row) for row in rows))

    def part(self, name: str, *blocks: Block) -> Part:
        """Empty tables and lists are left out."""
        kept = [block for block in blocks if not (isinstance(block, Table) and not block.rows)]
        kept = [block for block in kept if not (isinstance(block, Fields) and not block.fields)]
        return Part(name, self.say(f"heading_{name}"), tuple(kept))


def filled(*fields: Field) -> Fields:
    """The fields that have something to say."""
    return Fields(tuple(field for field in fields if field.value or field.nested))


@cache
def _template(phrase: str, language: Language) -> tuple[tuple[str, str | None], ...]:
    template = catalogue("phrases")["brief"][phrase][language]
    return tuple((literal, blank) for literal, blank, _, _ in Formatter().parse(template))
