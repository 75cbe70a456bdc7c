"""Finds a story among those that earlier briefs told."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from e1brief.pipeline.links.identity import current_key, key_with_fragment
from e1brief.pipeline.links.key import Key, identifying, numbered_apart
from e1brief.pipeline.memo import by_identity
from e1brief.pipeline.stories.likeness import Wording, WordingIndex, wording
from e1brief.pipeline.text.cues import Cues
from e1brief.schemas.stories import Told


class ToldIndex:
    def __init__(self, told: Sequence[Told]) -> None:
        self.told = told
        self.by_key: dict[str, Told] = {}
        self._by_page: dict[str, list[tuple[Key, Told]]] = {}
        for one in told:
            main = key_with_fragment(one.url) if one.url and "#" in one.url else None
            # Earlier versions stored a page's key without the fragment of the story's link.
            keys = [main if main and main.page == key else current_key(key) for key in one.keys]
            self.by_key |= dict.fromkeys(keys, one)
            if keys[0].host:
                self._by_page.setdefault(keys[0].page, []).append((keys[0], one))

    def by_id(self, keys: tuple[str, ...]) -> Told | None:
        keys = tuple(map(current_key, keys))
        for key in identifying(keys):
            one = self.by_key.get(key)
            # Two papers stay two, even where they share a project page.
            if one and (key in (keys[0], one.keys[0]) or not numbered_apart(keys[:1], one.keys[:1])):
                return one
        return None

    def on_page(self, page: str) -> Iterator[tuple[Key, str, str]]:
        """The key, title and text of each told story whose main link leads to this page."""
        return ((key, one.title, one.text) for key, one in self._by_page.get(page, ()))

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
    def _by_project_or_name(self) -> dict[str | None, list[int]]:
        numbers: dict[str | None, list[int]] = defaultdict(list)
        for number, one in enumerate(self.told):
            numbers[Key(one.keys[0]).project].append(number)
            numbers[wording_of_told(one).subject].append(number)
        return numbers

    @cached_property
    def _wordings(self) -> WordingIndex:
        return WordingIndex([wording_of_told(one) for one in self.told])


told_index = by_identity(ToldIndex)


def wording_of_told(told: Told) -> Wording:
    return _kept_wording(told.keys[:1], told.title, told.text)


_kept_wording = lru_cache(maxsize=1 << 15)(wording)
"""Every night needs the wording of every story told, so a busy day must not push them out."""
