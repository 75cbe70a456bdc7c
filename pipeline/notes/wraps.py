"""Tells a paragraph's hard wraps from line breaks that start something new."""

import re

from e1brief.pipeline.markdown.inline import Text
from e1brief.pipeline.notes.labels import NUMBERING, label_kind, width
from e1brief.pipeline.text.cues import Cues

LABELLED = re.compile(r"([^:：。，,]{1,40})[:：](:(?!\S))?")
ENDED = tuple("。.!?！？:：)）")
RUNS_ON = tuple("，,、；;(（→+/")
WIDEST_WRAP = 170
NARROWEST_WRAP = 36


def statements(text: Text, cues: Cues, *, in_bullet: bool) -> list[Text]:
    """A paragraph cut wherever a new line is a new statement, as in text that lost its Markdown."""
    starts = [0, *sorted({at for at in text.breaks if 0 < at <= len(text.text)})]
    lines = text.split(starts)
    if all(line.text and any(link.start == link.end for link in line.links) for line in lines):
        return lines  # An address on every line: a list without its bullets.
    widest = max(width(line.text) for line in lines)
    cuts = [
        start
        for start, before, line in zip(starts[1:], lines, lines[1:], strict=False)
        if _starts_anew(before, line, widest, in_bullet, cues)
    ]
    return text.split([0, *cuts]) if cuts else [text]


def _starts_anew(before: Text, line: Text, widest: int, in_bullet: bool, cues: Cues) -> bool:
    if not any(map(str.isalnum, line.text)):
        return bool(line.links) and not before.text.endswith((":", "：", *RUNS_ON)) and not in_bullet
    if (label := LABELLED.match(line.text)) and (label[2] or label_kind(label[1], cues)):
        return True
    if before.text.endswith(RUNS_ON[:3]):
        return False
    closed = before.text.endswith(ENDED) or _ends_marked(before)
    short = width(before.text) < max(NARROWEST_WRAP, widest / 2)
    if NUMBERING.match(line.text) or _starts_marked(line) or label:
        return closed or short or widest > WIDEST_WRAP or bool(NUMBERING.match(before.text))
    if line.text[0].islower() or before.text.endswith(RUNS_ON):
        return False
    return _ends_marked(before) or widest > WIDEST_WRAP or short


def _starts_marked(line: Text) -> bool:
    return bool(line.bold and line.bold[0][0] <= 3) or bool(line.links and line.links[0].start == 0)


def _ends_marked(line: Text) -> bool:
    """Whether the line ends in an address, or is all one link or bold span."""
    size = len(line.text)
    spans = [*line.bold[-1:], *((link.start, link.end) for link in line.links[-1:])]
    return any(end == size and start in (0, size) for start, end in spans)
