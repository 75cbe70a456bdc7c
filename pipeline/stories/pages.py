"""Tells apart the things that share a page, such as the entries of a changelog."""

import hashlib
from collections.abc import Iterator, Sequence
from sys import intern
from typing import NamedTuple

from e1brief.pipeline.evidence.own_text import body_of
from e1brief.pipeline.links.identity import key_with_fragment
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.memo import by_identity
from e1brief.pipeline.stories.headlines import LEAD_LENGTH
from e1brief.pipeline.stories.likeness import Wording, named_apart, said_in_common, wording
from e1brief.pipeline.stories.told import ToldIndex
from e1brief.pipeline.text.names import name_key
from e1brief.pipeline.text.terms import overlap
from e1brief.schemas.notes import Item
from e1brief.schemas.stories import Telling

_ALIKE = 0.6
_UNRELATED = 0.15
_FEWEST_TERMS = 10
_MOST_COMPARED = 30


class OnPage(NamedTuple):
    """Something on a page: its key, with the fragment of its link if that has one, and its words."""

    key: Key
    title: str
    text: str
    path: str = ""
    """The note in which it has a section of its own."""

    @property
    def wording(self) -> Wording:
        return wording((), self.title, self.text[:LEAD_LENGTH])


def on_page(item: Item, key: Key, path: str = "") -> OnPage:
    """The item as it stands on the page that one of its keys names."""
    key = next((one for one in _keys_with_fragments(item) if one.page == key.page), key)
    return OnPage(key, item.title, body_of(item), path if item.shape == "section" else "")


def is_one_thing(one: OnPage, other: OnPage, *, retold: bool = True) -> bool:
    """Whether two links to one page mean the same. Without `retold`, `other` may only cite the page."""
    two_places = bool(one.key.fragment and other.key.fragment) and one.key != other.key
    if name_key(one.title) == name_key(other.title) and (not two_places or one.text == other.text):
        return True
    mine, theirs = one.wording, other.wording
    if named_apart(mine, theirs):
        return False
    if one.key.fragment and one.key == other.key:
        return True
    said, translated = said_in_common(mine, theirs), mine.chinese != theirs.chinese
    other_figures = bool(mine.numbers and theirs.numbers) and mine.numbers.isdisjoint(theirs.numbers)
    if two_places or one.key.holds_entries:
        same_name = mine.introduces and mine.subject == theirs.subject and not one.key.holds_entries
        enough = _ALIKE / 2 if translated and mine.numbers & theirs.numbers else _ALIKE
        return same_name or (said >= enough and not other_figures)
    if not retold or translated or min(len(mine.terms), len(theirs.terms)) < _FEWEST_TERMS:
        return True
    # Two sections of one note are two things more often than two notes are.
    side_by_side = bool(one.path) and one.path == other.path
    if side_by_side and other_figures:
        return overlap(mine.title, theirs.title) >= _ALIKE
    return said >= _UNRELATED * (1 + side_by_side) or overlap(mine.title, theirs.title) >= _ALIKE / 2


def with_own_keys(tellings: Sequence[Telling], told: ToldIndex) -> Iterator[Telling]:
    """Give each thing on a page a key of its own: the one it was told under, or else one with a fragment."""
    pages: dict[str, list[OnPage]] = {}
    for telling in tellings:
        item = telling.item
        if item.roundup or not item.keys:
            yield telling
            continue
        key, *further = _keys_with_fragments(item)
        if key.host:
            if key.page not in pages:
                pages[key.page] = [OnPage(*thing) for thing in told.on_page(key.page)]
            key = _key_among(on_page(item, key, telling.path), pages[key.page])
        same = (key, *further) == item.keys
        yield telling if same else _with_keys(telling, *(intern(str(one)) for one in (key, *further)))


def _key_among(one: OnPage, things: list[OnPage]) -> Key:
    """The key of the thing that it is. A new thing is added to the others."""
    likely = [thing for thing in things if thing.key == one.key or thing.title == one.title]
    compared = (*likely[-_MOST_COMPARED:], *things[-_MOST_COMPARED:])
    if same := next((thing for thing in compared if is_one_thing(one, thing)), None):
        return same.key
    if any(thing.key == one.key for thing in likely):
        digest = hashlib.sha256(name_key(one.title).encode()).hexdigest()[:12]
        one = one._replace(key=Key(f"{one.key.page}#{digest}"))
    things.append(one)
    return one.key


def _keys_with_fragments(item: Item) -> list[Key]:
    fuller = {key.page: key for url in reversed(item.urls) if "#" in url and (key := key_with_fragment(url))}
    return [fuller.get(key, key) for key in map(Key, item.keys)]


@by_identity
def _with_keys(telling: Telling, *keys: str) -> Telling:
    return telling.model_copy(update={"item": telling.item.model_copy(update={"keys": keys})})
