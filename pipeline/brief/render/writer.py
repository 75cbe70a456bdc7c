"""Words the sections of one brief, in one language and at one level of detail, and tracks their citations."""

from collections.abc import Iterable
from functools import cache
from string import Formatter

from e1brief.pipeline.brief.render.citations import Citations
from e1brief.pipeline.brief.render.detail import Detail
from e1brief.pipeline.brief.render.elements import (
    Element,
    Field,
    Fields,
    Fragment,
    Line,
    WordedSection,
    WordedTable,
    line_of,
    link,
)
from e1brief.pipeline.brief_names import BriefName
from e1brief.pipeline.catalogue import catalogue
from e1brief.pipeline.text.display import circled, clip, nickname
from e1brief.schemas.base import Cite, Language
from e1brief.schemas.brief import Author, Brief, Check, Increment, Target

Piece = str | Fragment | Line


class BriefWriter:
    """Gives the sections their phrases and citations. Each rendering of a brief needs a new one."""

    def __init__(self, brief: Brief, detail: Detail, language: Language) -> None:
        self.brief = brief
        self.detail = detail
        self.language = language
        self._phrases = _phrases(language)
        self.citations = Citations(brief.baseline.document, str(brief.date))
        self.marked: set[Author] = set()
        """The authors whose words the sections have marked so far."""
        self._numbers = {key: number for number, story in brief.told for key in (story.key, *story.keys)}

    def line(self, phrase: str, /, **values: Piece | int) -> Line:
        """A phrase from `data/phrases/brief.toml`, whose blanks may hold links and citations."""
        pieces: list[Piece] = []
        for literal, blank in _blanks(self._phrases[phrase]):
            value = values[blank] if blank else ""
            pieces += [literal, str(value) if isinstance(value, int) else value]
        return line_of(*pieces)

    def say(self, phrase: str, /, **values: str | int) -> str:
        template = self._phrases[phrase]
        return template.format_map(values) if values else template

    def join(self, pieces: Iterable[Piece], by: str = "semicolon") -> Line:
        kept = [piece for piece in pieces if piece]
        if len(kept) < 2:
            return line_of(*kept)
        joined: list[Piece] = [self._phrases[by]] * (2 * len(kept) - 1)
        joined[::2] = kept
        return line_of(*joined)

    def some(self, pieces: list[Piece], by: str = "semicolon") -> Line:
        """Join the first few pieces, and say how many more the JSON holds."""
        rest = len(pieces) - self.detail.rows
        return self.join([*pieces[: self.detail.rows], self.more(rest)], by)

    def more(self, count: int) -> Line:
        return self.line("more", count=count) if count > 0 else ()

    def aside(self, main: Piece, *remarks: Piece) -> Line:
        """The main piece, followed by any remarks in brackets."""
        joined = self.join(remarks)
        return self.line("aside", main=main, remark=joined) if joined else line_of(main)

    def cites(self, cites: Iterable[Cite]) -> Line:
        distinct = {(cite.path, cite.lines): cite for cite in cites}
        return self.join(map(self.citations.cite, distinct.values()), "list")

    def known_at(self, cite: Cite) -> Fragment:
        """A story told by one of our earlier briefs is cited by that brief's day, not by a line."""
        if cite.lines == (1, 1) and (name := BriefName.parse(cite.path or "")):
            return Fragment(self.say("earlier_brief", date=str(name.date)), cite=cite)
        return self.citations.cite(cite)

    def heading_cite(self, target: Target) -> Fragment:
        return self.citations.cite(Cite(path=target.path, lines=(target.line, target.line)))

    def story(self, title: str, url: str | None) -> Fragment:
        return link(clip(title, self.detail.title_width), url)

    def reference(self, number: int) -> Fragment:
        return Fragment(circled(number), increment=number)

    def named(self, number: int, story: Increment | None = None) -> Line:
        """An increment's number, and its nickname or that of one of its stories."""
        title = (story or self.brief.increments[number - 1]).title
        return line_of(self.reference(number), " ", nickname(title, self.detail.short_width))

    def mark(self, by: Author) -> Line:
        """The mark that goes before words which a model or the editor wrote."""
        self.marked.add(by)
        return () if by == "e1brief" else line_of(Fragment(self.say(f"by_{by}"), "mark"), " ")

    def number_of(self, check: Check) -> int | None:
        """The number of the increment that the check concerns, if the brief tells its story."""
        return self._numbers.get(check.story or "")

    def field(self, name: str, value: Piece = (), nested: Iterable[Line] = ()) -> Field:
        return Field(name, self.say(f"label_{name}"), line_of(value), tuple(filter(None, nested)))

    def table(self, name: str, rows: Iterable[Iterable[Piece]]) -> WordedTable:
        header = tuple(self.say(f"columns_{name}").split("|"))
        return WordedTable(header, tuple(tuple(line_of(cell) for cell in row) for row in rows))

    def section(self, name: str, *elements: Element) -> WordedSection:
        """A section with the heading of that name. Empty tables and lists are left out."""
        kept = [
            element for element in elements if not (isinstance(element, WordedTable) and not element.rows)
        ]
        kept = [element for element in kept if not (isinstance(element, Fields) and not element.fields)]
        return WordedSection(name, self.say(f"heading_{name}"), tuple(kept))


def filled(*fields: Field) -> Fields:
    """The fields that have something to say."""
    return Fields(tuple(field for field in fields if field.value or field.nested))


@cache
def _phrases(language: Language) -> dict[str, str]:
    return {name: texts[language] for name, texts in catalogue("phrases")["brief"].items()}


@cache
def _blanks(template: str) -> tuple[tuple[str, str | None], ...]:
    """Each literal text of a phrase, with the name of the blank that follows it."""
    return tuple((literal, blank) for literal, blank, _, _ in Formatter().parse(template))
