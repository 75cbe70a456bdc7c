"""The texts whose figures are compared: an item of a note, an earlier brief, or a passage of the document."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from e1brief.pipeline.doubts.claims import Claim, claims_in, codes_in
from e1brief.pipeline.doubts.quoting import quotes_of
from e1brief.pipeline.links.identity import keys_in
from e1brief.pipeline.memo import by_identity
from e1brief.pipeline.text.cues import Cues
from e1brief.pipeline.text.figures import figures_in
from e1brief.pipeline.text.names import leading_name, name_key
from e1brief.schemas.base import Quote
from e1brief.schemas.document import Document
from e1brief.schemas.notes import Passage
from e1brief.schemas.stories import Telling

_MOST_CLAIMS = 60
_LONGEST_SENTENCE = 1200


@dataclass(frozen=True, eq=False)
class ClaimSource:
    """A text with figures. They are read only when they are first asked for."""

    path: str
    title: str
    passages: Sequence[Passage]
    keys: tuple[str, ...]
    cues: Cues
    in_document: bool = False

    @cached_property
    def text(self) -> str:
        return "\n".join((self.title, *(f"{passage.label} {passage.text}" for passage in self.passages)))

    @cached_property
    def subject(self) -> str | None:
        """The name that a figure belongs to where its sentence gives none."""
        # A paragraph of the document has no title, and goes on about the name that it opened with.
        opening = leading_name(self.passages[0].text[:80]) if self.in_document else None
        one_word = name_key(self.title) if self.title.isalnum() and self.title.isascii() else None
        return opening or leading_name(self.title) or one_word

    @cached_property
    def codes(self) -> frozenset[str]:
        return codes_in(self.text, self.cues) - {self.subject}

    @cached_property
    def claims(self) -> list[tuple[Claim, Quote]]:
        found = (
            (claim, quote)
            for passage in self.passages
            for quote in quotes_of(self.path, [passage])
            if len(quote.text) <= _LONGEST_SENTENCE
            for claim in claims_in(quote.text, passage.label[:80], self.subject, self.cues)
        )
        return list(islice(found, _MOST_CLAIMS))


@by_identity
def source_of(telling: Telling, cues: Cues) -> ClaimSource:
    """What an item says about its own subject."""
    item = telling.item
    passages = [passage for passage in item.passages if passage.role != "background"]
    if item.shape == "row":
        passages = [_row([("", item.title), *((cell.label, cell.text) for cell in passages)], item.lines[0])]
    if not any(item.title in passage.text for passage in passages[:1]):
        passages.append(Passage(item.title, item.lines[0]))
    return ClaimSource(telling.path, item.title, passages, item.keys, cues)


def sources_in(document: Document, cues: Cues) -> Iterator[ClaimSource]:
    """Each passage of the document that has a figure."""
    for section in document.sections:
        header: list[str] = []
        for passage in section.passages:
            cells = passage.text.split(" | ")
            header = cells if passage.role == "field" else header if len(cells) > 1 else []
            if figures_in(passage.text, cues):
                is_row = header != cells and len(header) == len(cells)
                read = _row(zip(header, cells, strict=True), passage.line) if is_row else passage
                keys = tuple(keys_in(passage.text))
                yield ClaimSource(section.path, section.title, [read], keys, cues, in_document=True)


def _row(cells: Iterable[tuple[str, str]], line: int) -> Passage:
    """A table row as one sentence, in which each bare number follows its column's name."""
    texts = (
        f"{name}: {text}" if name and text.lstrip("~≈+−-$")[:1].isdigit() else text for name, text in cells
    )
    return Passage(" | ".join(texts), line)
