"""Finds where new entries go in a list or a table, so that it keeps the order that its author gave it."""

import re
from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from e1brief.pipeline.filing.editable import EditableFile
from e1brief.pipeline.filing.entry_text import EntryText
from e1brief.pipeline.filing.listings import examples_of, members_of
from e1brief.pipeline.markdown.blocks import Block
from e1brief.pipeline.text.short_dates import short_date_in
from e1brief.pipeline.text.terms import fold

_LEAST_STEPS = 4
"""The initial letter must advance this often before an order counts as meant. Chance does so once in 120."""
_TITLES_TO_A_SLIP = 8
"""One title in this many may be out of place, as happens in a list that is kept by hand."""
_WORD_OR_NUMBER = re.compile(r"[^\W\d_]+|\d+")


class Run(NamedTuple):
    """New entries that stand together."""

    entries: Sequence[EntryText]
    before: Block | None
    """The item or row that follows them. It is None at the end of the listing."""


def in_order(entries: Sequence[EntryText], listing: Block, file: EditableFile) -> list[Run]:
    """Place the entries in a listing without numbers: at its top, by the alphabet, or else at its end."""
    members = members_of(listing)
    titles = {
        entry.lines[0]: _sort_key(entry.title) for entry in reversed(file.document.entries) if entry.title
    }
    # By chance, dates fall far more often than titles rise, so the listing's own alphabet goes first.
    if not _is_alphabetical(listing, [listing], file, titles):
        if _is_newest_first(listing, file):
            return [Run(entries, members[0])]
        # One that is too short to show an order goes by all the file's listings.
        every = [block for place in file.sections for block in place.blocks if block.kind == listing.kind]
        if not _is_alphabetical(listing, every, file, titles):
            return [Run(entries, None)]
    titled = [member for member in members if member.first in titles]

    def follower(entry: EntryText) -> Block | None:
        # A title that is out of place must not attract the entry, so take the place that fewest contradict.
        key = _sort_key(entry.increment.title)
        agreement = list(accumulate((1 if titles[one.first] <= key else -1 for one in titled), initial=0))
        return [*titled, None][agreement.index(max(agreement))]

    alphabetical = sorted(entries, key=lambda entry: _sort_key(entry.increment.title))
    return [Run(list(run), before) for before, run in groupby(alphabetical, follower)]


def _is_newest_first(listing: Block, file: EditableFile) -> bool:
    members = examples_of(listing, file)
    texts = (" ".join(leaf.text for leaf in member.walk()) for member in members)
    dates = list(filter(None, map(short_date_in, texts)))
    falls, rises = (sum(a > b for a, b in pairwise(order)) for order in (dates, dates[::-1]))
    return falls > 2 * rises and 3 * len(dates) > 2 * len(members)


def _is_alphabetical(
    listing: Block, witnesses: list[Block], file: EditableFile, titles: dict[int, str]
) -> bool:
    """Whether the listing is sorted, and the `witnesses` are long enough to show that the author means it."""

    def keys_in(block: Block) -> list[str]:
        return [titles[one.first] for one in examples_of(block, file) if one.first in titles]

    own = keys_in(listing)
    if 2 * len(own) <= len(examples_of(listing, file)) or not _are_sorted([own]):
        return False
    lists = list(map(keys_in, witnesses))
    return _are_sorted(lists) and _steps(lists) >= _LEAST_STEPS


def _are_sorted(lists: Sequence[list[str]]) -> bool:
    slips = sum(a > b for keys in lists for a, b in pairwise(keys))
    return slips * _TITLES_TO_A_SLIP <= sum(map(len, lists))


def _steps(lists: Sequence[list[str]]) -> int:
    """Only initials count, so that the releases of one project do not pass for an alphabet."""
    return sum(a[:1] < b[:1] for keys in lists for a, b in pairwise(keys))


def _sort_key(title: str) -> str:
    """The title without case or punctuation, and with its numbers padded so that 9 comes before 10."""
    return " ".join(
        word.zfill(9) if word.isdecimal() else word for word in _WORD_OR_NUMBER.findall(fold(title))
    )
