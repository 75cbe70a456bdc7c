"""Finds a story among those that earlier briefs told.

They are kept for ever, so a night's index is made from the night before's, by adding what has changed.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import zip_longest
from threading import Lock

from cachetools import LRUCache

from e1brief.pipeline.links.identity import current_key, key_with_fragment
from e1brief.pipeline.links.key import Key, identifying, numbered_apart
from e1brief.pipeline.stories.likeness import Postings, Wording, WordingIndex, wording
from e1brief.pipeline.text.cues import Cues
from e1brief.schemas.stories import Told

Labels = Callable[[Told], Iterable[str]]

_TO_TELL_TOPICS_APART = 8
_LATEST: LRUCache[tuple[object, ...], tuple[Sequence[Told], Postings]] = LRUCache(64)
"""The last postings of each kind for each topic, which is known by the first stories that it told."""
_LOCK = Lock()


class ToldIndex:
    """The told stories by id, page, wording and name. Each of these is indexed when it is first used."""

    def __init__(self, told: Sequence[Told]) -> None:
        self.told = told

    def by_id(self, keys: tuple[str, ...]) -> Told | None:
        keys = tuple(map(current_key, keys))
        for key in identifying(keys):
            one = self.told[self._by_key[key][-1]] if key in self._by_key else None
            # Two papers stay two, even where they share a project page.
            if one and (key in (keys[0], one.keys[0]) or not numbered_apart(keys[:1], one.keys[:1])):
                return one
        return None

    def on_page(self, page: str) -> Iterator[tuple[Key, str, str]]:
        """The key, title and text of each told story whose main link leads to this page."""
        for number in self._by_page.get(page, ()):
            one = self.told[number]
            yield _keys_of(one)[0], one.title, one.text

    def by_wording(self, one: Wording, cues: Cues) -> Told | None:
        return next((self.told[number] for number in self._wordings.same_as(one, cues)), None)

    def of_project_or_name(self, project: str | None, name: str | None) -> list[Told]:
        """The told stories of that project or with that leading name, in the order told."""
        numbers = {
            number
            for label in filter(None, (project, name))
            for number in self._by_project_or_name.get(label, ())
        }
        return [self.told[number] for number in sorted(numbers)]

    @cached_property
    def _by_key(self) -> Postings:
        return _postings(self.told, _keys_of)

    @cached_property
    def _by_page(self) -> Postings:
        return _postings(self.told, _page_of)

    @cached_property
    def _by_project_or_name(self) -> Postings:
        return _postings(self.told, _project_and_name_of)

    @cached_property
    def _wordings(self) -> WordingIndex:
        return WordingIndex(list(map(_wording_of, self.told)), _postings(self.told, _handles_of))


def _postings(told: Sequence[Told], labels_of: Labels) -> Postings:
    """Index the stories, starting from the topic's last index. Any start gives the same result."""
    name = labels_of, *(one.keys[0] for one in told[:_TO_TELL_TOPICS_APART])
    with _LOCK:
        before, postings = _LATEST.get(name, ((), {}))
    if before is told:
        return postings
    lost: dict[str, set[int]] = defaultdict(set)
    gained: Postings = defaultdict(list)
    for number, (old, new) in enumerate(zip_longest(before, told)):
        if old is not new:
            for label in labels_of(old) if old else ():
                lost[label].add(number)
            for label in labels_of(new) if new else ():
                gained[label].append(number)
    postings = postings.copy()
    for label, numbers in lost.items():
        if kept := [number for number in postings.pop(label) if number not in numbers]:
            postings[label] = kept
    for label, more in gained.items():
        postings[label] = sorted(postings[label] + more) if label in postings else more
    with _LOCK:
        _LATEST[name] = told, postings
    return postings


def _keys_of(told: Told) -> list[Key]:
    main = key_with_fragment(told.url) if told.url and "#" in told.url else None
    # Earlier versions stored a page's key without the fragment of the story's link.
    return [main if main and main.page == key else current_key(key) for key in told.keys]


def _page_of(told: Told) -> list[str]:
    return [key.page for key in _keys_of(told)[:1] if key.host]


def _project_and_name_of(told: Told) -> Iterator[str]:
    return filter(None, (Key(told.keys[0]).project, _wording_of(told).subject))


def _handles_of(told: Told) -> tuple[str, ...]:
    return _wording_of(told).handles


def _wording_of(told: Told) -> Wording:
    return _kept_wording(told.keys[:1], told.title, told.text)


_kept_wording = lru_cache(maxsize=1 << 15)(wording)
"""Every night needs the wording of every story told, so a busy day must not push them out."""
