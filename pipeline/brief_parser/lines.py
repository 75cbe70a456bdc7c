"""A brief's Markdown tree as a list of lines without markup.

Many briefs have lost their Markdown, so that one paragraph of the tree runs over several headings and
fields. The tree therefore gives the words, and each source line gives its own indent and bullet.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from e1brief.pipeline.markdown.blocks import Block
from e1brief.pipeline.markdown.inline import Text
from e1brief.pipeline.text.cues import Cues, cue

# Full-width forms, odd spaces, and the four letters that a case-blind pattern takes for ASCII ones.
_ASCII = {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)} | {"\ufe0f": ""}
_ASCII |= zip("\u3000\xa0\u0130\u0131\u017f\u212a", "  IisK", strict=True)
_NOT_ASCII = re.compile(f"[{''.join(_ASCII)}]")
FENCE = re.compile(r"[ \t>]*(?:[-*+] +)?(?:```|~~~)[^`]*")
OPENING = re.compile(r"([ \t>]*)(?:(#{1,6}) *|([-*+] +|[•●▪◦‣·] *)|(\d{1,9}[.)] +))?")
_CELL_BORDER = re.compile(r"[|\t]")
_RULE = re.compile(r"[-=_*|: ─—]*")
_LABEL = re.compile(r"([^:;。,|]{1,40}?) ?:(?!//|\d\d\b(?<=\d:\d\d)) ?")
_FIELDS = (
    "retold", "thin", "count", "credibility", "section", "relation", "arxiv", "source", "points",
    "importance", "status", "window", "signed", "remark",
)  # fmt: skip


@dataclass(slots=True)
class BriefLine:
    number: int
    text: str
    """Its words, with ASCII in place of full-width punctuation and each link's address after its label."""
    block: Block
    """The paragraph, heading or table row that it stands in, which has its words exactly as written."""
    indent: int
    bullet: bool
    level: int
    """The depth of a Markdown heading. It is 0 for any other line."""
    cells: tuple[str, ...]
    cues: Cues
    label: str = ""
    value: str = ""
    """What follows the label, or all the text where there is no label."""
    field: str = ""
    """The kind of field that the line opens or continues: one of `_FIELDS`, "other" or none."""

    def says(self, name: str, text: str | None = None) -> re.Match[str] | None:
        """Where the line, or the given part of the brief, uses a word of the named cue."""
        return cue(name, self.cues).search((self.text if text is None else text).lower())

    def is_labelled(self, field: str) -> bool:
        """Whether its label is one for that kind of field."""
        return bool(self.label and self.says(f"audit_field_{field}", self.label))


def narrowed(text: str) -> str:
    """The text with ASCII in place of full-width characters, so that one pattern serves both languages."""
    return text if text.isascii() else _NOT_ASCII.sub(lambda found: _ASCII[found[0]], text)


def lines_of(tree: Block, source: list[str], cues: Cues) -> list[BriefLine]:
    """The lines that say something. Rules, comments and fenced code are left out."""
    lines: dict[int, BriefLine] = {}
    for block, number, pieces in _texts(tree, source):
        if not _RULE.fullmatch("".join(pieces)):
            # A `<br>` or a tag may give one source line several blocks. Its first block stands for it.
            lines.setdefault(number, _line(block, number, narrowed(source[number - 1][:80]), pieces, cues))
    return list(lines.values())


def assign_fields(lines: list[BriefLine]) -> None:
    """Set each line's `field`. A line nested under a label or wrapped from it continues that field."""
    owner: BriefLine | None = None
    for line in lines:
        nested = owner is not None and line.indent > owner.indent and owner.field != "other"
        follows = owner is not None and not line.label and (not line.bullet or not owner.value)
        if owner and not line.level and (nested or follows):
            line.field, line.label, line.value = owner.field, "", line.text
        elif line.label:
            line.field = next(filter(line.is_labelled, _FIELDS), "other")
            owner = line
        else:
            owner = None


def _texts(parent: Block, source: list[str]) -> Iterator[tuple[Block, int, list[str]]]:
    """Each line's block, its number, and its words or those of its cells."""
    for block in parent.children:
        if block.kind == "row":
            yield block, block.first, [_with_addresses(cell.body) for cell in block.children]
        elif block.children:
            yield from _texts(block, source)
        elif block.kind != "code":
            body = block.body
            for text in body.split([0, *body.breaks]) if body.breaks else [body]:
                yield block, max(text.line, block.first), [_with_addresses(text)]
        elif not FENCE.fullmatch(source[block.first - 1]):  # In plain text, indenting only nests a line.
            for number in range(block.first, block.last + 1):
                yield block, number, [narrowed(source[number - 1]).strip()]


def _with_addresses(text: Text) -> str:
    words = text.text
    for link in reversed(text.links):
        words = f"{words[: link.end]} {link.url} {words[link.end :]}"
    return narrowed(words).strip()


def _line(block: Block, number: int, source: str, pieces: list[str], cues: Cues) -> BriefLine:
    opening = OPENING.match(source)
    assert opening is not None
    indent, hashes, bullet, ordinal = opening.groups("")
    # The tree drops a line's mark where it opens a list item, and keeps it where it does not.
    kept = OPENING.match(pieces[0])
    words = ordinal + pieces[0][kept.end() if kept and kept.lastindex == opening.lastindex else 0 :]
    cells = tuple(pieces) if any(pieces[1:]) else ()
    if len(pieces) == 1 and (words.startswith("|") or "\t" in words):  # The table has lost its Markdown.
        cells = tuple(cell.strip() for cell in _CELL_BORDER.split(words.strip("|")))
    text = " | ".join(cells) if cells else words
    line = BriefLine(
        number, text, block, len(indent.expandtabs(4)), bool(bullet), len(hashes), cells, cues, value=text
    )
    if len(cells) == 2 and len(cells[0]) <= 30 and not re.search(r"[\d/]", cells[0]):
        line.label, line.value = cells
    elif line.level > 2 and len(text) <= 30 and ":" not in text:  # A field may be a subheading.
        line.label, line.value = text, ""
    elif not cells and (labelled := _LABEL.match(text)):
        line.label, line.value = labelled[1], text[labelled.end() :]
    return line
