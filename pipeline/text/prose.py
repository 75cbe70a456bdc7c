"""Searches a text for cue words, and tells those that are asserted from those that are denied."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from e1brief.pipeline.memo import by_identity
from e1brief.pipeline.text.cues import Cues, cue, may_hold
from e1brief.pipeline.text.negation import is_negated
from e1brief.pipeline.text.scripts import lowered
from e1brief.pipeline.text.sentences import sentence_around
from e1brief.schemas.notes import Item
from e1brief.schemas.settings import Settings

_MOST_HITS = 20
_CLOSING_MARKS = "。！？；\n.!?;"
_PAUSE = re.compile(r"[，,:：（(]")


class Statement(NamedTuple):
    """A cue word, with the rest of its sentence on either side."""

    before: str
    word: str
    after: str

    @property
    def sentence(self) -> str:
        return self.before + self.word + self.after

    @property
    def lead(self) -> str:
        """What comes before the word in its own clause."""
        return _PAUSE.split(self.before)[-1]


class Prose:
    """A text whose lines are passages, the first of them its title."""

    def __init__(self, text: str, cues: Cues) -> None:
        self.text = text
        self.lower = lowered(text)
        self.cues = cues
        self._statements: dict[str, list[Statement]] = {}

    @property
    def title(self) -> str:
        return self.text.partition("\n")[0]

    def statements(self, name: str) -> list[Statement]:
        """Each use of one of the cue's words. The text is searched for a cue only once."""
        if name not in self._statements:
            self._statements[name] = self._search(name)
        return self._statements[name]

    def _search(self, name: str) -> list[Statement]:
        if not may_hold(self.lower, name, self.cues):
            return []
        matches = islice(cue(name, self.cues).finditer(self.lower), _MOST_HITS)
        return [self._around(*match.span()) for match in matches]

    def asserted(self, name: str) -> Iterator[Statement]:
        """The uses that are neither denied, doubted nor wished for."""
        for statement in self.statements(name):
            if not is_negated(statement.before, len(statement.before), self.cues, hedges=True):
                yield statement

    def says(self, name: str) -> bool:
        return any(self.asserted(name))

    def holds(self, name: str, text: str) -> bool:
        """Whether some other text, usually a part of this one, holds one of the cue's words."""
        return cue(name, self.cues).search(text.lower()) is not None

    def _around(self, start: int, end: int) -> Statement:
        first, last = sentence_around(self.text, start, end)
        after = self.text[end:last].rstrip(_CLOSING_MARKS)
        return Statement(self.text[first:start].lstrip(), self.text[start:end], after)


def prose_of(item: Item, settings: Settings) -> Prose:
    """All that the item says about its own subject. Weighing, rating and the doubts share one result."""
    return _prose_of(item, settings.cues)


@by_identity
def _prose_of(item: Item, cues: Cues) -> Prose:
    passages = [
        f"{p.label}: {p.text}" if p.label else p.text for p in item.passages if p.role != "background"
    ]
    return Prose("\n".join((item.title, *passages)), cues)
