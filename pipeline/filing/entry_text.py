"""What a filed entry may say, as Markdown in which the notes' text is inert."""

import datetime as dt
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from e1brief.pipeline.document.entries import own_keys
from e1brief.pipeline.document.marks import filed_comment
from e1brief.pipeline.links.arxiv import flaw_in, month_of
from e1brief.pipeline.links.identity import clean_url, current_key, key_of
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.links.sites import label_of
from e1brief.pipeline.markdown.blocks import parse
from e1brief.pipeline.markdown.escaping import escape, escape_address, escape_label, escape_opening
from e1brief.pipeline.markdown.excerpts import excerpt_lines, on_one_line
from e1brief.pipeline.markdown.inline import is_wide
from e1brief.pipeline.phrases import say, translated
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.display import NAME, width_of
from e1brief.pipeline.text.short_dates import ShortDate
from e1brief.schemas.base import Language
from e1brief.schemas.brief import Check, Increment, Point
from e1brief.schemas.phrases import Phrase, Said

ENDED = re.compile(r"[.!?。！？…][\"'”’」)）]?$")

_EVENTS = ("accepted", "withdrawn", "refuted", "code")


class Statement(NamedTuple):
    """A sentence of an entry. One that quotes a table, steps or a formula also has them as a block."""

    sentence: str
    lead: str = ""
    block: tuple[str, ...] = ()


@dataclass(frozen=True)
class EntryText:
    """The parts of an entry, of which a layout takes those that the document's style has room for."""

    increment: Increment
    date: dt.date
    checks: Sequence[Check]
    """All of the brief's open things to verify."""
    language: Language
    most_points: int
    cues: Cues

    @property
    def title(self) -> str:
        return escape(self.increment.title.strip()).strip() or escape(self.increment.key)

    @cached_property
    def urls(self) -> list[str]:
        addresses = (clean_url(url) for url in (self.increment.url, *self.increment.urls) if url)
        return list(dict.fromkeys(url for url in addresses if url))

    @property
    def url(self) -> str | None:
        return self.urls[0] if self.urls else None

    @property
    def code_url(self) -> str | None:
        return next((url for url in self.urls if (key := key_of(url)) and key.kind == "repository"), None)

    @property
    def links(self) -> str:
        return " · ".join(link_to(url) for url in dict.fromkeys((self.url, self.code_url)) if url)

    @property
    def standing(self) -> str:
        return self.say(self.increment.standing)

    @property
    def published(self) -> ShortDate:
        """The date of publication that the notes or an arXiv id give, and otherwise the brief's day."""
        if self.increment.published:
            return tuple(map(int, self.increment.published.split("-")))
        today, arxiv = self.date.timetuple()[:3], Key(self.increment.key).arxiv
        month = None if flaw_in(arxiv, self.date) else month_of(arxiv)
        return month if month and month != today[:2] else today

    @property
    def has_editors_points(self) -> bool:
        """Whether the editor has chosen its points."""
        return self.increment.edited.get("points") == "editor"

    @property
    def statements(self) -> list[Statement]:
        """All that is said after the entry's head, in the order in which it is filed."""
        return [*self.change, *self.points, *self.doubts]

    @cached_property
    def points(self) -> list[Statement]:
        """What it is and its results, as far as the setting allows. The editor's own choice is not cut."""
        title = self.increment.title.strip(" .。")
        points = [point for point in self.increment.points if point.text.strip(" .。") not in ("", title)]
        if not self.has_editors_points:
            ranked = sorted(
                points,
                key=lambda one: (
                    bool(one.excerpt),
                    one is not points[0],
                    not re.search(r"\d[\d.]*\b", one.text),
                ),
            )
            points = [point for point in points if point in ranked[: self.most_points]]
        return [one for one in map(self._point, points) if one.sentence]

    @property
    def change(self) -> list[Statement]:
        """What has happened to the story. Being read in full or having new figures is not worth filing."""
        change = self.increment.change or ""
        events = list(_events_in(change.phrase, self.language)) if isinstance(change, Said) else [change]
        return [Statement(_sentence(one[0].upper() + one[1:])) for one in events if one]

    @cached_property
    def doubts(self) -> list[Statement]:
        """Every P0 and P1, and one limit that the filed points leave unsaid."""
        filed = [point for point in self.increment.points if self._point(point) in self.points]
        said = tuple(colon + point.text for point in filed for colon in (": ", "："))
        own = [one for one in self._own_checks if not (one.kind == "caveat" and one.text.endswith(said))]
        limits = [one for one in own if one.priority == "P2" and one.kind == "caveat"] if self.points else []
        return [self._doubt(one) for one in (*(one for one in own if one.priority != "P2"), *limits[:1])]

    @property
    def warning(self) -> str:
        """A short mark for open P0 and P1 doubts, in an entry that has no room for a sentence."""
        return self.say("doubtful") if any(check.priority != "P2" for check in self._own_checks) else ""

    def summary(self, width: int) -> str:
        """The points that fit in so many columns, on one line. Cutting one could change its sense."""
        taken: list[str] = []
        for one in self.points:
            if self.has_editors_points or width_of(run_on([*taken, one.sentence])) <= width:
                taken.append(one.sentence)
        return run_on(taken)

    def mark(self) -> str:
        """The visible standing and date, in brackets."""
        return self.say("aside", text=f"{self.standing} · {self.date}")

    def comment(self, line: str, *, shows_standing: bool = True) -> str:
        """The comment for the entry's first line. It says what the line itself does not."""
        blocks = parse(line).children
        told = blocks and own_keys(blocks[0])[:1] == (current_key(self.increment.key),)
        return filed_comment(
            self.date, None if told else self.increment.key, "" if shows_standing else self.standing
        )

    def say(self, phrase: str, **values: object) -> str:
        return say(self.language, f"filing.{phrase}", **values)

    @property
    def _own_checks(self) -> list[Check]:
        return [check for check in self.checks if check.story in (self.increment.key, *self.increment.keys)]

    def _doubt(self, check: Check) -> Statement:
        text = translated(check.text, self.language)
        if (named := NAME.match(text)) and self.increment.title.startswith(named[1].rstrip("…")):
            text = text[named.end() :]
        said = self.say("caveat", text=text.removeprefix(self.say("caveat", text="")))
        return Statement(_sentence(self._credited(said, check.by)))

    def _point(self, point: Point) -> Statement:
        language = self.language
        under = say(language, "brief.under", headings=" › ".join(point.under)) if point.under else ""
        if not (excerpt := point.excerpt):
            # Without quotation marks, the source's "we" would read as the document's author.
            if point.by == "e1brief" and cue("own_voice", self.cues).search(point.text.lower()):
                return Statement(_sentence(f"{under}“{point.text.strip()}”"))
            return Statement(_sentence(self._credited(under + point.text, point.by)))
        lead = under + (
            excerpt.lead or say(language, f"brief.form_{excerpt.form}") + say(language, "brief.colon")
        )
        if excerpt.more:
            lead += self.say("aside", text=say(language, "brief.more_rows", count=excerpt.more))
        sentence = _sentence(f"{lead.strip()} {on_one_line(excerpt)}")
        return Statement(sentence, _opening(lead.strip()), tuple(excerpt_lines(excerpt)))

    def _credited(self, text: str, by: str) -> str:
        return self.say("by_model", text=text) if by == "model" else text


def _events_in(phrase: Phrase, language: Language) -> Iterator[str]:
    if phrase.code.removeprefix("picking.") in _EVENTS:
        yield say(language, phrase.code, **phrase.values)
    for value in phrase.values.values():
        yield from _events_in(value, language) if isinstance(value, Phrase) else ()


def link_to(url: str, label: str | None = None) -> str:
    """A Markdown link. Any `label` must be escaped already."""
    return f"[{label or escape_label(label_of(url))}]({escape_address(url)})"


def run_on(sentences: Iterable[str]) -> str:
    """Put sentences on one line. A Chinese full stop needs no space after it."""
    return "".join(one if is_wide(one[-1]) else f"{one} " for one in sentences if one).rstrip()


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
