"""Finds what a note's template adds and which is no evidence: its footer, and lines that every entry has."""

import re
from collections import defaultdict
from collections.abc import Sequence

from e1brief.pipeline.markdown.tree import Block
from e1brief.schemas.notes import Item, Passage

_LONGEST_LINE = 240
_FEWEST_REPEATS = 3
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_NUMBERS = re.compile(r"\d[\d\W_x倍]*")


def without_footer(items: Sequence[Item], root: Block) -> Sequence[Item]:
    """Make background of a few words after a closing rule, where they end an entry that has other text."""
    rule = next(
        (block for block in reversed(root.children) if block.kind not in ("paragraph", "quote")), None
    )
    if not items or not rule or rule.kind != "rule":
        return items
    item = items[-1]
    own = [passage for passage in item.passages if passage.role == "body"]
    footer = [passage for passage in own if passage.line > rule.last]
    if not 0 < len(footer) < len(own) or sum(len(passage.text) for passage in footer) > _LONGEST_LINE:
        return items
    return [*items[:-1], _as_background(item, footer)]


def without_template_lines(items: Sequence[Item]) -> tuple[Item, ...]:
    """Make background of a line that stands in three entries, or in both of two, but for names and numbers.

    A line that alone gives one of its entry's numbers is a measurement, and stays.
    """
    if len(items) < 2:
        return tuple(items)
    places: defaultdict[str, dict[str, list[tuple[int, int]]]] = defaultdict(dict)
    for number, item in enumerate(items):
        name = item.title.partition(":")[0].partition("：")[0]
        for at, passage in enumerate(item.passages):
            if passage.role == "body" and len(passage.text) <= _LONGEST_LINE and not passage.piece:
                wording = _NUMBERS.sub("", passage.text.replace(item.title, "").replace(name, ""))
                places[wording].setdefault(item.url or item.title, []).append((number, at))
    repeated: defaultdict[int, set[int]] = defaultdict(set)
    for wording, entries in places.items():
        if wording and len(entries) >= max(2, min(_FEWEST_REPEATS, len(items))):
            for number, at in (place for found in entries.values() for place in found):
                repeated[number].add(at)
    return tuple(_without(item, repeated[n]) if n in repeated else item for n, item in enumerate(items))


def _without(item: Item, repeated: set[int]) -> Item:
    others = [passage.text for at, passage in enumerate(item.passages) if at not in repeated]
    known = set(_NUMBER.findall(" ".join([item.title, *others])))
    # An entry of one line has its title from that line, which is then all that it says.
    lines = (item.passages[at] for at in repeated if item.passages[at].text not in item.title)
    return _as_background(item, [line for line in lines if known.issuperset(_NUMBER.findall(line.text))])


def _as_background(item: Item, unwanted: list[Passage]) -> Item:
    passages = (
        one._replace(role="background", under=()) if one in unwanted else one for one in item.passages
    )
    return item.model_copy(update={"passages": tuple(passages)})
