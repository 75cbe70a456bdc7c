"""The figures that the living document states, indexed by the name and the story that they belong to."""

from collections.abc import Iterable, Iterator
from functools import cache, partial

from e1brief.pipeline.document.cache import per_document
from e1brief.pipeline.doubts.accounts import Account, row_as_sentence
from e1brief.pipeline.doubts.comparing import MOST_SIDES, Side, by_holder, sides_of
from e1brief.pipeline.doubts.vocabulary import Vocabulary
from e1brief.pipeline.links.identity import keys_in
from e1brief.pipeline.text.figures import figures_in
from e1brief.schemas.document import Document
from e1brief.schemas.notes import Passage
from e1brief.schemas.stories import Story


class Written:
    def __init__(self, document: Document, vocabulary: Vocabulary) -> None:
        self._at: dict[tuple[str | None, int], Account] = {}
        for section in document.sections:
            for passage in _with_headers(section.passages):
                if figures_in(passage.text):
                    first, last = passage.lines
                    account = Account(
                        section.path, section.title, [passage], tuple(keys_in(passage.text)), vocabulary
                    )
                    self._at.update({(section.path, line): account for line in range(first, last + 1)})
        self._lines = {key: (entry.path, entry.lines) for entry in document.entries for key in entry.keys[:1]}
        self._by_holder = by_holder(dict.fromkeys(self._at.values()))
        self.names = {sides[0].holder[0] for sides in self._by_holder.values()}
        """The first word of each name that has a figure."""

    def named(self, side: Side) -> list[Side]:
        """The figures of the same name."""
        return self._by_holder.get("".join(side.holder), [])

    def about(self, story: Story) -> list[Side]:
        """The figures in the story's own entry."""
        places = [(t.match.where.path, t.match.where.lines) for t in story.tellings if t.match]
        places += [self._lines[story.key]] if story.key in self._lines else []
        found = (
            self._at.get((path, line)) for path, (first, last) in places for line in range(first, last + 1)
        )
        return sides_of(dict.fromkeys(filter(None, found)))[:MOST_SIDES]


_readers = per_document(lambda document: cache(partial(Written, document)))


def written_in(document: Document, vocabulary: Vocabulary) -> Written:
    """A document changes far less often than a brief is made."""
    return _readers(document)(vocabulary)


def _with_headers(passages: Iterable[Passage]) -> Iterator[Passage]:
    header: list[str] = []
    for passage in passages:
        cells = passage.text.split(" | ")
        header = cells if passage.role == "field" else header if len(cells) > 1 else []
        is_row = header != cells and len(header) == len(cells)
        yield row_as_sentence(zip(header, cells, strict=True), passage.line) if is_row else passage
