"""The texts whose figures are compared: what a note says of a story, or a passage of the living document."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from e1brief.pipeline.doubts.claims import Claim, claims_in
from e1brief.pipeline.doubts.clauses import clauses_of, codes_in
from e1brief.pipeline.doubts.sides import quotes_of
from e1brief.pipeline.doubts.vocabulary import Vocabulary
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.stories.names import leading_name, name_key, versions_in
from e1brief.pipeline.text.figures import figures_in
from e1brief.schemas.base import Quote
from e1brief.schemas.notes import Passage
from e1brief.schemas.stories import Story, Telling, Told

_MOST_CLAIMS = 60
_CAPITALISED = re.compile(r"(?<![A-Za-z0-9])[a-z]{0,12}(?:[A-Z]|\.[a-z])[A-Za-z0-9]*(?:[-._][A-Za-z0-9]+)*")


@dataclass(frozen=True, eq=False)
class Account:
    path: str
    title: str
    passages: Sequence[Passage]
    keys: tuple[str, ...]
    vocabulary: Vocabulary
    story: Story | None = None
    """None for the living document."""
    told: bool = False
    """It is what an earlier brief said of the story."""

    @property
    def is_paper(self) -> bool:
        return bool(self.keys) and Key(self.keys[0]).kind == "paper"

    def mentions(self, names: set[str]) -> bool:
        return not names.isdisjoint(map(name_key, set(_CAPITALISED.findall(self.text))))

    @cached_property
    def text(self) -> str:
        return "\n".join((self.title, *(f"{passage.label} {passage.text}" for passage in self.passages)))

    @cached_property
    def subject(self) -> tuple[str, ...]:
        """The name that a figure belongs to where its sentence gives none."""
        name = leading_name(self.title)
        opening = clauses_of(self.title[:200], name, self.vocabulary)
        holder = opening[0].holder if opening else ()
        title_case = len(holder) > 2 or (len(self.title.split()) > 3 and self.title.istitle())
        return (name,) if name and (title_case or not holder) else () if title_case else holder

    @cached_property
    def versions(self) -> frozenset[str]:
        return versions_in(self.title)

    @cached_property
    def codes(self) -> frozenset[str]:
        return codes_in(self.text, self.vocabulary) - {name_key(word) for word in self.subject}

    @cached_property
    def claims(self) -> list[tuple[Claim, Quote]]:
        return list(islice(self._claims(), _MOST_CLAIMS))

    def _claims(self) -> Iterator[tuple[Claim, Quote]]:
        for passage in self.passages:
            holder: tuple[str, ...] = ()
            for quote in quotes_of(self.path, [passage]) if figures_in(passage.text) else ():
                subject = self.subject[0] if self.subject else None
                for claim in claims_in(quote.text, passage.label, subject, self.vocabulary):
                    yield claim._replace(holder=claim.holder or holder), quote
                # A paragraph of the document has no title, and goes on about the name that it opened with.
                if not self.story and not holder and (name := leading_name(quote.text[:80])):
                    holder = (name,)


def account_of(telling: Telling, story: Story, vocabulary: Vocabulary) -> Account:
    item = telling.item
    passages = [passage for passage in item.passages if passage.role != "background"]
    if item.shape == "row":
        cells = [(passage.label, passage.text) for passage in item.passages if passage.role != "background"]
        passages = [row_as_sentence([("", item.title), *cells], item.lines[0])]
    if not any(item.title in passage.text for passage in passages[:1]):
        passages.append(Passage(item.title, item.lines[0]))
    return Account(telling.path, item.title, passages, item.keys, vocabulary, story)


def told_accounts(
    stories: Sequence[Story], told: Iterable[Told], vocabulary: Vocabulary
) -> Iterator[Account]:
    by_key = {story.key: story for story in stories}
    for earlier in told:
        story = next((by_key[key] for key in earlier.keys if key in by_key), None)
        if story and earlier.where and earlier.where.path:
            passage = Passage(earlier.text, earlier.where.lines[0])
            yield Account(
                earlier.where.path, earlier.title, [passage], earlier.keys, vocabulary, story, told=True
            )


def row_as_sentence(cells: Iterable[tuple[str, str]], line: int) -> Passage:
    """A table row as one sentence, in which each bare number follows its column's name."""
    texts = (
        f"{column}: {text}" if column and text.lstrip("~≈+−-$")[:1].isdigit() else text
        for column, text in cells
    )
    return Passage(" | ".join(texts), line)
