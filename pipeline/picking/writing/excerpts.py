"""Cuts an item into what can be quoted by itself: sentences, and whole tables, steps and formulas."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from e1brief.pipeline.notes.labels import label_kind, width
from e1brief.pipeline.notes.passages import is_side_experiment
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.figures import figures_in
from e1brief.pipeline.text.sentences import sentences
from e1brief.pipeline.text.terms import fold
from e1brief.pipeline.text.tex import without_tex
from e1brief.schemas.base import Lines
from e1brief.schemas.brief import Excerpt
from e1brief.schemas.notes import Item, Passage, Piece

MOST_LINES = 12
FEWEST_LETTERS = 12
_MOST_BYTES = 1100
_WIDEST_HEADING = 80


class Quotable(NamedTuple):
    text: str
    lines: Lines
    passage: Passage
    """The passage that it stands in, or starts with."""
    excerpt: Excerpt | None = None


def quotables(item: Item, cues: Cues) -> Iterator[Quotable]:
    """In reading order. A side experiment is among them, since it can be shown under its headings."""
    passages = [
        passage
        for passage in item.passages
        if passage.role == "body"
        or (passage.role == "background" and is_side_experiment(passage.under, cues))
    ]
    waiting: list[Quotable] = []
    for start, group in groupby(passages, lambda passage: passage.piece and passage.piece.start):
        run = list(group)
        lead = waiting[-1] if start and waiting and _leads_in(waiting[-1], run[0], start) else None
        if start and (whole := _whole(run, lead, item)):
            yield from waiting[:-1] if whole.excerpt and whole.excerpt.lead else waiting
            waiting = [whole]
            continue
        yield from waiting
        # A row or a formula that cannot be quoted whole says nothing by itself, but a long step does.
        waiting = [
            Quotable(sentence.text, sentence.lines, passage)
            for passage in run
            if not passage.piece or passage.piece.form == "steps"
            for sentence in sentences(passage)
        ]
    yield from waiting


def with_short_figures_joined(found: Iterable[Quotable], cues: Cues) -> list[Quotable]:
    """A figure in a sentence too short to be cited, like "快 60%。", joins the sentence before it."""
    joined: list[Quotable] = []
    for one in found:
        before = joined[-1] if joined else None
        if (
            before
            and sum(map(str.isalnum, one.text)) < FEWEST_LETTERS
            and figures_in(one.text, cues)
            and not (one.excerpt or before.excerpt)
            and one.lines[1] - before.lines[0] < MOST_LINES
            and headings_of(one, cues, has_figures=True) == headings_of(before, cues, has_figures=True)
        ):
            gap = "; " if before.text[-1].isalnum() else " " * before.text[-1].isascii()
            joined[-1] = before._replace(
                text=before.text + gap + one.text, lines=(before.lines[0], one.lines[1])
            )
        else:
            joined.append(one)
    return joined


def headings_of(one: Quotable, cues: Cues, *, has_figures: bool) -> tuple[str, ...]:
    """The headings to show with it: one that changes its sense, and all below that one.

    Its own label is kept too, and for a figure, table or list every heading,
    unless that only names a part of the note.
    """
    under = [heading.strip() for heading in one.passage.under if heading.strip(" :：") not in one.text]
    if not one.passage.under and one.passage.label:
        under = [one.passage.label]  # The column of a row's cell.
    shown: list[str] = []
    changed = False
    for heading in under:
        folded = fold(heading)
        changed |= any(cue(name, cues).search(folded) for name in ("changes_sense", "experiment_aside"))
        matters = has_figures or one.excerpt or heading == one.passage.label
        if changed or (matters and not _names_a_part(folded, cues)):
            shown.append(without_tex(heading))
    if one.excerpt and not one.excerpt.lead and not shown:
        return tuple(under[-1:])
    return tuple(shown)


def _names_a_part(heading: str, cues: Cues) -> bool:
    if label_kind(heading, cues) or width(heading) > _WIDEST_HEADING:
        return True
    names = ("label_aspect", "original_label", "result_label")
    return width(heading) < 20 and any(cue(name, cues).search(heading) for name in names)


def _leads_in(before: Quotable, first: Passage, start: int) -> bool:
    """Whether the sentence introduces what follows it. A formula is introduced by whatever stands above."""
    is_formula = first.piece is not None and first.piece.form == "formula"
    under_same = first.under[: len(before.passage.under)] == before.passage.under
    introduces = before.text.endswith((":", "：")) or (is_formula and under_same)
    return introduces and not before.excerpt and start - before.lines[1] <= 2


def _whole(run: Sequence[Passage], lead: Quotable | None, item: Item) -> Quotable | None:
    """The run as one quotation within the limits. Only a table may be cut short, and it then says so."""
    piece = run[0].piece
    assert piece
    if lead and run[-1].lines[1] - lead.lines[0] >= MOST_LINES > run[-1].lines[1] - piece.start:
        lead = None
    first, kept = lead.lines[0] if lead else piece.start, list(run)
    while kept and (kept[-1].lines[1] - first >= MOST_LINES or _size(kept) > _MOST_BYTES):
        kept = kept[: min(len(kept) - 1, MOST_LINES)] if piece.form == "table" else []
    rows = _rows(kept, piece)
    if first < item.lines[0] or len(rows) < (1 if piece.form == "formula" else 2):
        return None
    excerpt = Excerpt(
        form=piece.form, lead=without_tex(lead.text) if lead else "", rows=rows, more=len(run) - len(kept)
    )
    text = f"{excerpt.lead} {'; '.join(' | '.join(row) for row in rows)}".strip()
    return Quotable(text, (first, kept[-1].lines[1]), run[0], excerpt)


def _rows(run: Sequence[Passage], first: Piece) -> tuple[tuple[str, ...], ...]:
    rows = [first.header] if first.header else []
    for passage in run:
        cells = passage.piece.cells if passage.piece else ()
        if first.form == "formula":
            rows += [(line.rstrip(),) for line in cells]
        elif cells:
            rows.append((*cells, *[""] * len(first.header))[: len(first.header) or 1])
        elif rows:  # What is nested under a step is part of it.
            rows[-1] = (f"{rows[-1][0]} {passage.text}",)
    return tuple(tuple(re.sub(r"(?<=\S)\s+", " ", without_tex(cell)) for cell in row) for row in rows)


def _size(run: Sequence[Passage]) -> int:
    return sum(len(passage.text.encode(errors="replace")) for passage in run)
