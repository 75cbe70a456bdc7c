"""Writes entries as items of a list that somebody else began."""

import re
from collections.abc import Iterator, Sequence

from e1brief.pipeline.filing.editable import EditableFile, Insertion
from e1brief.pipeline.filing.entry_text import EntryText, Statement, run_on
from e1brief.pipeline.filing.imitation import in_shape, room_like
from e1brief.pipeline.filing.listings import BULLET, examples_of
from e1brief.pipeline.filing.ordering import Run, in_order
from e1brief.pipeline.filing.prose import head_of
from e1brief.pipeline.filing.shapes import shape_of
from e1brief.pipeline.markdown.blocks import Block
from e1brief.pipeline.markdown.escaping import escape_opening

TICK_BOX = re.compile(r"^\[[ xX]\] ")


def continue_list(file: EditableFile, block: Block, entries: Sequence[EntryText]) -> Iterator[Insertion]:
    """Add the entries as items. A numbered list gets them at its end, since its numbers must stay."""
    gap = [""] * (len(block.children) > 1 and not file.line(block.children[-1].first - 1).strip())
    for run, before in [Run(entries, None)] if block.level else in_order(entries, block, file):
        items = as_items(file, block, run, counted_on=True)
        if before:
            yield Insertion(before.first - 1, [line for item in items for line in (*item, *gap)])
        else:
            yield Insertion(block.last, [line for item in items for line in (*gap, *item)])


def as_items(
    file: EditableFile, model: Block, entries: Sequence[EntryText], *, counted_on: bool
) -> list[list[str]]:
    """Give the lines of an item for each entry, shaped like those of the model.

    With `counted_on`, any numbers follow the model's last one. Otherwise they start at 1.
    """
    found = BULLET.match(file.line(model.children[-1].first))
    assert found
    indent, bullet, number, delimiter, gap = found.groups()
    examples = examples_of(model, file)
    leads = [_lead(file, item) for item in examples]
    box = "[ ] " * bool(TICK_BOX.match(leads[-1]))
    shape = shape_of([TICK_BOX.sub("", lead) for lead in leads], file.cues)
    nests = 2 * sum(len(item.children) > 1 for item in examples) > len(examples)
    items = []
    for place, entry in enumerate(entries, int(number or 0) * counted_on + 1):
        marker = indent + (bullet or f"{place}{delimiter}") + gap
        if not (shape.has_link and "title" in shape.widths):
            items.append([marker + head_of(entry), *nested_under(marker, entry.statements)])
            continue
        summary = _summary(entry, room_like(shape.widths["summary"])) if "summary" in shape.widths else ""
        is_nested = not summary and (nests or entry.has_editors_points)
        line = in_shape(entry, shape, file.cues, summary) + ("" if summary or is_nested else entry.warning)
        line = line if line.startswith(("[", "**")) else escape_opening(line)
        comment = entry.comment(line, shows_standing="standing" in shape.widths)
        items.append(
            [f"{marker}{box}{line} {comment}", *nested_under(marker, entry.statements if is_nested else [])]
        )
    return items


def nested_under(marker: str, statements: Sequence[Statement]) -> list[str]:
    """The statements as a list nested under an item that opens with this marker."""
    nested = " " * len(marker.expandtabs(4)) + (marker.strip() if marker.strip() in "*+" else "-")
    lines = []
    for one in statements:
        # With no blank line above or below the block, the document's list stays as tight as it was.
        lines.append(f"{nested} {one.lead or one.sentence}")
        lines += [f"{' ' * len(nested)} {line}" for line in one.block]
    return lines


def _summary(entry: EntryText, width: int) -> str:
    """The points that fit, and the doubts. If no point fits, the shortest is better than none."""
    points = entry.summary(width) or min((one.sentence for one in entry.points), key=len, default="")
    return run_on([points, *(one.sentence for one in entry.doubts)])


def _lead(file: EditableFile, item: Block) -> str:
    """The Markdown of an item's first paragraph."""
    last = item.children[0].last if item.children else item.first
    text = " ".join(file.line(number).strip() for number in range(item.first, last + 1))
    return BULLET.sub("", text, count=1) if BULLET.match(text) else text
