"""A brief's lines without their markup.

Briefs arrive as Markdown and as text that lost it, and a finding names lines, so the audit reads
line by line instead of through a Markdown parser.
"""

import html
import re
from dataclasses import dataclass
from textwrap import dedent

from e1brief.pipeline.markdown.blocks import FRONT_MATTER
from e1brief.pipeline.text.cues import cue

NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0xFE0F: None}
# Odd spaces, and the four letters that a case-blind pattern takes for ASCII ones.
NARROW |= str.maketrans("\u3000\xa0\u0130\u0131\u017f\u212a", "  IisK")
COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
FENCE = re.compile(r" {0,3}(?:```|~~~)[^`]*")
OPENING = re.compile(r"([ \t>]*)(?:(#{1,6}) *|([-*+] +|[•●▪◦‣·] *))?")
LINK = re.compile(r"\[([^\[\]]{0,500})\]\((https?://(?:\\.|[^\s()\\]){1,2000})\)")
MARKUP = re.compile(r"\\([!-/:-@\[-`{-~])|\*\*|`")
CELL_BORDER = re.compile(r"(?<!\\)\||\t")
RULE = re.compile(r"[-=_*|: ─—]*")
LABEL = re.compile(r"([^:;。,|]{1,40}?) ?:(?!//|\d\d\b(?<=\d:\d\d)) ?")
FIELDS = (
    "retold", "thin", "count", "credibility", "section", "relation", "arxiv", "source", "points",
    "importance", "status", "window", "signed", "remark",
)  # fmt: skip


@dataclass(slots=True)
class Row:
    number: int
    text: str
    """With ASCII in place of full-width punctuation, and each link as its label and its address."""
    indent: int
    bullet: bool
    level: int
    """Of a Markdown heading, else 0."""
    cells: tuple[str, ...]
    label: str = ""
    value: str = ""
    """What follows the label, or all the text where there is none."""
    field: str = ""
    """The kind of field that it opens or continues: one of `FIELDS`, "other" or none."""


def says(name: str, text: str) -> re.Match[str] | None:
    return cue(name).search(text.lower())


def rows_of(text: str) -> list[Row]:
    """Without blank lines, rules, front matter, comments and fenced code."""
    text = text.translate(NARROW)
    if front := FRONT_MATTER.match(text):
        text = _blank(front) + text[front.end() :]
    uncommented = dedent(COMMENT.sub(_blank, text))
    lines = [
        (number, line.rstrip()) for number, line in enumerate(uncommented.split("\n"), 1) if line.strip()
    ]
    if lines and FENCE.fullmatch(lines[0][1]):  # Models often fence their whole answer.
        lines = lines[1:]
    rows, fenced = [], False
    for number, line in lines:
        if FENCE.fullmatch(line):
            fenced = not fenced
        elif not fenced and not RULE.fullmatch(line):
            rows.append(_row(number, line))
    return rows


def _blank(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


def assign_fields(rows: list[Row]) -> None:
    """A line nested under a label or wrapped from it belongs to that field, whatever it says itself."""
    owner: Row | None = None
    for row in rows:
        nested = owner is not None and row.indent > owner.indent and owner.field != "other"
        follows = owner is not None and not row.label and (not row.bullet or not owner.value)
        if owner and not row.level and (nested or follows):
            row.field, row.label, row.value = owner.field, "", row.text
        elif row.label:
            row.field = next((name for name in FIELDS if says(f"audit_field_{name}", row.label)), "other")
            owner = row
        else:
            owner = None


def _row(number: int, line: str) -> Row:
    opening = OPENING.match(line)
    assert opening is not None
    body = line[opening.end() :]
    is_table = body.startswith("|") or "\t" in body
    cells = tuple(_plain(cell) for cell in CELL_BORDER.split(body.strip("|"))) if is_table else ()
    text = " | ".join(cells) if cells else _plain(body)
    row = Row(
        number,
        text,
        len(opening[1].expandtabs(4)),
        bool(opening[3]),
        len(opening[2] or ""),
        cells,
        value=text,
    )
    if len(cells) == 2 and len(cells[0]) <= 30 and not re.search(r"[\d/]", cells[0]):
        row.label, row.value = cells
    elif row.level > 2 and len(text) <= 30 and ":" not in text:  # A field may be a subheading.
        row.label, row.value = text, ""
    elif not cells and (labelled := LABEL.match(text)):
        row.label, row.value = labelled[1], text[labelled.end() :]
    return row


def _plain(markdown: str) -> str:
    return html.unescape(MARKUP.sub(lambda found: found[1] or "", LINK.sub(r"\1 \2 ", markdown))).strip()
