"""Finds the lines that a note's template repeats for every entry, which say nothing about any of them."""

import re
from collections import defaultdict
from collections.abc import Sequence

from e1brief.schemas.notes import Item, Passage

_LONGEST_LINE = 240
_FEWEST_REPEATS = 3
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_NUMBERS = re.compile(r"\d[\d\W_x倍]*")


def without_template_lines(items: Sequence[Item]) -> tuple[Item, ...]:
    """Make background of a line that stands in three entries, or in both of two, but for names and numbers.

    A line that alone gives one of its entry's numbers is a measurement, and stays.
    """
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
    passages: list[Passage] = [
        passage._replace(role="background", under=())
        if at in repeated and known.issuperset(_NUMBER.findall(passage.text))
        else passage
        for at, passage in enumerate(item.passages)
    ]
    return item.model_copy(update={"passages": tuple(passages)})
