"""Joins items into stories: by identifier, then by name and wording, then by the event reported."""

import hashlib
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import islice

from e1brief.pipeline.evidence.own_text import body_of, length_of
from e1brief.pipeline.links.identity import current_key, key_of, key_with_fragment
from e1brief.pipeline.links.key import Key, numbered_apart
from e1brief.pipeline.memo import by_identity
from e1brief.pipeline.stories.events import EventIndex
from e1brief.pipeline.stories.headlines import LEAD_LENGTH, headline_of, reports_in
from e1brief.pipeline.stories.likeness import Wording, WordingIndex, wording
from e1brief.pipeline.stories.pages import with_own_keys
from e1brief.pipeline.stories.told import ToldIndex
from e1brief.pipeline.text.cues import Cues
from e1brief.pipeline.text.names import name_key
from e1brief.schemas.notes import Item
from e1brief.schemas.stories import Story, Telling, Told

_PRIMACY = {"paper": 0, "release": 1, "ticket": 2, "thread": 4, "unlinked": 5}
_ANY_PAGE = 3
_MOST_KEYS = 20


def join_stories(tellings: Iterable[Telling], cues: Cues, told: tuple[Told, ...] = ()) -> list[Story]:
    """Join the tellings of one thing into a story. The result does not depend on their order."""
    by_key = _by_main_key(with_own_keys(sorted(tellings, key=_fullest_first), ToldIndex(told)))
    groups = _Groups(by_key)
    for one, other in _linked_pairs(by_key, cues):
        groups.merge(one, other)
    _join_by_words(groups, by_key, cues)
    return [_story(cues, *(telling for key in keys for telling in by_key[key])) for keys in groups.all()]


def main_key(item: Item) -> str:
    return current_key(item.keys[0]) if item.keys and not item.roundup else _key_of_words(item)


@by_identity
def wording_of(story: Story) -> Wording:
    item = story.tellings[0].item
    return wording(story.keys[:1], item.title, body_of(item)[:LEAD_LENGTH])


@by_identity
def _key_of_words(item: Item) -> str:
    # A label such as "Summary" heads different things in different notes.
    opening = name_key(item.title + body_of(item)[:LEAD_LENGTH])
    return Key.of_text(hashlib.sha256(opening.encode()).hexdigest()[:12])


@by_identity
def _wording_of_item(item: Item) -> Wording:
    return wording((main_key(item),), item.title, body_of(item)[:LEAD_LENGTH])


def _by_main_key(tellings: Iterable[Telling]) -> dict[str, list[Telling]]:
    by_key: dict[str, list[Telling]] = {}
    for telling in tellings:
        by_key.setdefault(main_key(telling.item), []).append(telling)
    return by_key


class _Groups:
    """Sets of main keys. Two things of one series or page never end up in one, even through a third."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._group = {key: deque([key]) for key in keys}
        parted = {Key(key).page for key in self._group if Key(key).fragment}
        self._numbered = {
            key: [key] if Key(key).is_numbered or Key(key).page in parted else [] for key in self._group
        }
        """Under each group's first key: the few that can keep it apart from another."""

    def merge(self, one: str, other: str) -> None:
        mine, theirs = self._group[one], self._group[other]
        ones, others = self._numbered[mine[0]], self._numbered[theirs[0]]
        if mine is theirs or numbered_apart(ones, others):
            return
        if not {Key(key).page for key in ones}.isdisjoint(Key(key).page for key in others):
            return
        self._numbered[mine[0]] += self._numbered.pop(theirs[0])
        # The order is mine, then theirs; only the smaller group moves.
        if len(mine) < len(theirs):
            theirs.extendleft(reversed(mine))
            self._group.update(dict.fromkeys(mine, theirs))
        else:
            mine.extend(theirs)
            self._group.update(dict.fromkeys(theirs, mine))

    def differ(self, one: str, other: str) -> bool:
        return self._group[one] is not self._group[other]

    def of(self, key: str) -> deque[str]:
        return self._group[key]

    def all(self) -> list[deque[str]]:
        return [group for key, group in self._group.items() if group[0] == key]


def _linked_pairs(by_key: dict[str, list[Telling]], cues: Cues) -> Iterator[tuple[str, str]]:
    """Pair the keys of items that share a further link, such as their code or a discussion thread."""
    claimed = {key: key for key in by_key}
    for key, tellings in by_key.items():
        for further in _further_keys(tellings):
            if Key(further).kind == "repository" and Key(key).kind_with(cues) != "paper":
                continue
            if claimed.setdefault(further, key) != key:
                yield claimed[further], key


def _alike_pairs(by_key: dict[str, list[Telling]], cues: Cues) -> Iterator[tuple[str, str]]:
    titled = {
        (key, telling.item.title): telling.item
        for key, tellings in by_key.items()
        for telling in reversed(tellings[:3])
        if not telling.item.roundup
    }
    keys = [key for key, _ in titled]
    wordings = list(map(_wording_of_item, titled.values()))
    index = WordingIndex.of(wordings)
    placed: set[str] = set()
    series = Counter(Key(key).series for key in by_key if Key(key).is_numbered and Key(key).kind == "other")
    commonest = max(series, key=series.__getitem__, default=False)
    for key, one in zip(keys, wordings, strict=True):
        # Two things of one series never join, so those of the largest need not ask.
        if Key(key).series is commonest or Key(key).kind == "ticket" or key in placed:
            continue
        others = [keys[number] for number in index.same_as(one, cues) if keys[number] != key]
        if not one.unlinked:
            yield from ((other, key) for other in others if Key(other).kind != "unlinked")
        elif others:
            # A remark about two things must not make them one: it joins a single story.
            placed.add(key)
            yield min(others, key=lambda other: _primacy(other, cues)), key


def _join_by_words(groups: _Groups, by_key: dict[str, list[Telling]], cues: Cues) -> None:
    reports = [(key, item) for key, tellings in by_key.items() for item in reports_in(tellings, cues)]
    index = EventIndex([headline_of(item, cues) for _, item in reports])
    numbers: dict[str, list[int]] = {}
    for number, (key, _) in enumerate(reports):
        numbers.setdefault(key, []).append(number)

    def reports_with(key: str) -> list[int]:
        return [number for one in islice(groups.of(key), _MOST_KEYS) for number in numbers.get(one, ())]

    for one, other in _alike_pairs(by_key, cues):
        if groups.differ(one, other) and not index.are_apart(reports_with(one), reports_with(other)):
            groups.merge(one, other)
    for pair in index.pairs():
        one, other = (reports[number][0] for number in pair)
        if groups.differ(one, other) and index.belong_together(reports_with(one), reports_with(other)):
            groups.merge(one, other)


@by_identity
def _story(cues: Cues, *group: Telling) -> Story:
    by_key, tellings = _by_main_key(group), list(group)
    key = next(iter(by_key))
    if len(group) > 1:
        tellings.sort(key=_fullest_first)
        key = min(by_key, key=lambda key: (_primacy(key, cues), _fullest_first(by_key[key][0])))
    lead = by_key[key][0].item
    url = None if lead.roundup else lead.url or Key(key).url
    links: dict[str | None, str] = {
        linked: link
        for t in reversed(tellings)
        if not t.item.roundup
        for link in t.item.urls
        for linked in (key_of(link), key_with_fragment(link))
    }
    keys = tuple(dict.fromkeys([key, *by_key, *_further_keys(tellings)]))
    return Story(
        key=key,
        keys=keys,
        title=lead.title,
        url=url,
        urls=tuple(links[other] for other in keys[1:] if other in links and links[other] != url),
        tellings=tuple(tellings),
    )


def _further_keys(tellings: list[Telling]) -> list[str]:
    return list({key: None for t in tellings if not t.item.roundup for key in t.item.keys[1:]})


def _primacy(key: str, cues: Cues) -> tuple[int, bool]:
    """The key that sorts first stands for the story. An identifier outlasts an address."""
    return _PRIMACY.get(Key(key).kind_with(cues), _ANY_PAGE), not Key(key).is_numbered


def _fullest_first(telling: Telling) -> tuple[tuple[bool, ...], int, str, tuple[int, int], str]:
    item = telling.item
    second_hand = (telling.commentary, telling.relay, item.shape == "clause")
    return (second_hand, -length_of(item), telling.path, item.lines, item.title)
