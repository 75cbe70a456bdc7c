"""The general words that figures are read with: measures, conditions, scopes and neutral words."""

from functools import lru_cache
from typing import NamedTuple

from e1brief.pipeline.text.cues import built_in_cues, cue
from e1brief.pipeline.text.prose import Cues

_MEANINGFUL = ("measure_", "condition_", "scope_", "figure_change", "figure_reporting")


class Found(NamedTuple):
    name: str
    start: int
    end: int


class Vocabulary:
    """The cues of `data/cues/checks.toml` with the user's words, searched for all at once."""

    def __init__(self, added: Cues) -> None:
        self.added = added
        self._cues = {name: cue(name, added) for name in built_in_cues() if name.startswith(_MEANINGFUL)}
        words = tuple(word for name in self._cues for word in (*built_in_cues()[name], *added.get(name, ())))
        self._known = cue("figure_neutral", {"figure_neutral": words + added.get("figure_neutral", ())})
        self._names = lru_cache(maxsize=4096)(self._names_of)

    def find(self, lowered: str) -> list[Found]:
        """Each known word, under the name of each cue that it belongs to."""
        return [
            Found(name, *hit.span()) for hit in self._known.finditer(lowered) for name in self._names(hit[0])
        ]

    def _names_of(self, word: str) -> list[str]:
        return [name for name, pattern in self._cues.items() if pattern.fullmatch(word)] or ["figure_neutral"]


def vocabulary_with(added: Cues) -> Vocabulary:
    return _vocabulary(tuple(sorted(added.items())))


@lru_cache(maxsize=4)
def _vocabulary(added: tuple[tuple[str, tuple[str, ...]], ...]) -> Vocabulary:
    return Vocabulary(dict(added))
