"""Scores a quotation by where it stands: in the abstract, among the results, or beside the point."""

from collections.abc import Iterator
from itertools import islice

from e1brief.pipeline.evidence.own_text import side_remarks
from e1brief.pipeline.notes.passages import is_side_experiment
from e1brief.pipeline.picking.writing.excerpts import (
    FEWEST_LETTERS,
    MOST_LINES,
    Quotable,
    quotables,
    with_short_figures_joined,
)
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.terms import fold
from e1brief.pipeline.text.tex import without_tex
from e1brief.schemas.notes import Item

_MOST_CHARACTERS = 1500
_MOST_SENTENCES = 200
ASIDE = -2.0
"""The standing of what is not the story's own finding: its motive, earlier work, a remark of the note."""
SIDE_EXPERIMENT = -4.0
PARAPHRASE = -1.0
"""The standing of a summary beside the authors' own abstract, which may have lost facts."""


def standings(item: Item, cues: Cues) -> Iterator[tuple[int, Quotable, float, bool]]:
    """Give each quotation its position, a score for its place, and whether the authors first speak in it."""
    found = list(islice(with_short_figures_joined(quotables(item, cues), cues), _MOST_SENTENCES))
    originals = [_under(one, "original_label", cues) for one in found]
    remarks = side_remarks(item, cues)
    has_abstract = sum(originals) > 2 and 3 * sum(originals) > len(found)
    # An abstract is one text, however many paragraphs it has.
    texts = [0 if original else one.passage.line for one, original in zip(found, originals, strict=True)]
    voiced: dict[int, int] = {}
    for at, one in enumerate(found):
        if cue("own_voice", cues).search(fold(one.text)):
            voiced.setdefault(texts[at], at)
    if has_abstract:  # One that never says "we" still opens with its motive.
        start = originals.index(True)
        voiced.setdefault(0, start + (not cue("proposal", cues).search(fold(found[start].text))))
    for at, (one, original) in enumerate(zip(found, originals, strict=True)):
        if not _is_quotable(one) or one.text in remarks:
            continue
        first = voiced.get(texts[at], -1)
        if is_side_experiment(one.passage.under, cues):
            standing = SIDE_EXPERIMENT
        elif at < first or cue("others_work", cues).match(fold(one.text)):
            standing = ASIDE
        elif original:
            standing = 0.7
        elif _under(one, "aside_label", cues) or _under(one, "changes_sense", cues):
            standing = ASIDE
        else:
            standing = PARAPHRASE if has_abstract else 0.5 * is_result(one, cues)
        yield at, one, standing, at == first


def _under(one: Quotable, name: str, cues: Cues) -> bool:
    return cue(name, cues).search(fold("".join(one.passage.under[-1:]) or one.passage.label)) is not None


def is_result(one: Quotable, cues: Cues) -> bool:
    headings = " ".join((*one.passage.under, one.passage.label))
    return cue("result_label", cues).search(fold(headings)) is not None


def _is_quotable(one: Quotable) -> bool:
    return (
        one.lines[1] - one.lines[0] < MOST_LINES
        and len(one.text) <= _MOST_CHARACTERS
        and sum(map(str.isalnum, without_tex(one.text))) >= FEWEST_LETTERS
    )
