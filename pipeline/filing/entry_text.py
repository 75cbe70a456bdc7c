"""What a filed entry says, as Markdown in which the notes' text is inert."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from e1brief.pipeline.document.marks import filed_comment
from e1brief.pipeline.links.identity import clean_url, key_of
from e1brief.pipeline.links.sites import label_of
from e1brief.pipeline.markdown.escaping import escape, escape_address, escape_label, escape_opening
from e1brief.pipeline.markdown.excerpts import excerpt_lines, on_one_line
from e1brief.pipeline.markdown.inline import is_wide
from e1brief.pipeline.phrases import say
from e1brief.schemas.base import Language
from e1brief.schemas.brief import Brief, Increment, Point

MOST_LINKS = 4
ENDED = re.compile(r"[.!?。！？…][\"'”’」)）]?$")


class Statement(NamedTuple):
    """A sentence of an entry. One that quotes a table, steps or a formula also has them as a block."""

    sentence: str
    lead: str = ""
    block: tuple[str, ...] = ()


class EntryText(NamedTuple):
    """The parts of an entry, for a layout to arrange."""

    title: str
    links: str
    standing: str
    date: str
    comment: str
    statements: list[Statement]
    language: Language

    @property
    def sentences(self) -> list[str]:
        """Every statement on one line, for a table's cell."""
        return [statement.sentence for statement in self.statements]

    def mark(self, *, dated: bool = True) -> str:
        """The standing and the comment. The document reader expects them in this order."""
        text = f"{self.standing} · {self.date}" if dated else self.standing
        return say(self.language, "filing.aside", text=text) + self.comment


def entry_text(increment: Increment, brief: Brief, language: Language) -> EntryText:
    addresses = (clean_url(url) for url in (increment.url, *increment.urls) if url)
    urls = list(dict.fromkeys(url for url in addresses if url))[:MOST_LINKS]
    told_by_link = bool(urls) and key_of(urls[0]) == increment.key
    return EntryText(
        title=f"**{escape(increment.title.strip()).strip() or escape(increment.key)}**",
        links=" · ".join(f"[{escape_label(label_of(url))}]({escape_address(url)})" for url in urls),
        standing=say(language, f"filing.{increment.standing}"),
        date=brief.date.isoformat(),
        comment=filed_comment(brief.date, None if told_by_link else increment.key),
        statements=[one for one in _statements(increment, brief, language) if one.sentence],
        language=language,
    )


def _statements(increment: Increment, brief: Brief, language: Language) -> Iterator[Statement]:
    """What changed, the points, and the open things to verify."""
    keys = {increment.key, *increment.keys}
    # A caveat that is one of the points, word for word, is not said again.
    said = tuple(colon + point.text for point in increment.points for colon in (": ", "："))
    if increment.change:
        yield Statement(_sentence(say(language, "filing.change", text=increment.change)))
    yield from (_point(point, language) for point in increment.points)
    for check in brief.to_verify:
        if check.story in keys and not (check.kind == "caveat" and check.text.endswith(said)):
            yield Statement(
                _sentence(_credited(say(language, "filing.caveat", text=check.text), check.by, language))
            )


def _point(point: Point, language: Language) -> Statement:
    under = say(language, "brief.under", headings=" › ".join(point.under)) if point.under else ""
    if not (excerpt := point.excerpt):
        return Statement(_sentence(_credited(under + point.text, point.by, language)))
    lead = under + (
        excerpt.lead or say(language, f"brief.form_{excerpt.form}") + say(language, "brief.colon")
    )
    if excerpt.more:
        lead += say(language, "filing.aside", text=say(language, "brief.more_rows", count=excerpt.more))
    sentence = _sentence(f"{lead.strip()} {on_one_line(excerpt)}")
    return Statement(sentence, _opening(lead.strip()), tuple(excerpt_lines(excerpt)))


def _credited(text: str, by: str, language: Language) -> str:
    return say(language, "filing.by_model", text=text) if by == "model" else text


def _sentence(text: str) -> str:
    """Escape text for the start of a line, and end it with a full stop, as a paragraph's lines run on."""
    text = text.strip().lstrip("•●▪◦‣·－ \u3000\xa0")
    if text and not ENDED.search(text):
        text += "。" if any(map(is_wide, text)) else "."
    return _opening(text)


def _opening(text: str) -> str:
    markdown = escape_opening(escape(text))
    # Our own reader is lenient enough to take `##word` for a heading.
    return "\\" + markdown if markdown.startswith("#") else markdown
