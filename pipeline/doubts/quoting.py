"""Finds the lines that a thing to verify cites."""

import re
from collections.abc import Iterable, Iterator

from e1brief.pipeline.text.display import nickname
from e1brief.pipeline.text.sentences import sentences
from e1brief.schemas.base import Quote
from e1brief.schemas.notes import Item, Passage
from e1brief.schemas.stories import Story, Telling

_LONGEST_LABEL = 48


def quotes_of(path: str, passages: Iterable[Passage]) -> Iterator[Quote]:
    """Quotes each sentence of the passages, leaving out those that are only background."""
    for passage in passages:
        if passage.role != "background":
            for sentence in sentences(passage):
                yield Quote(path=path, lines=sentence.lines, text=sentence.text)


def title_quote(path: str, item: Item) -> Quote:
    return Quote(path=path, lines=(item.lines[0], item.lines[0]), text=item.title)


def quote_with(telling: Telling, words: str) -> Quote:
    """The first sentence that holds `words`, or else the title."""
    passages = (passage for passage in telling.item.passages if words in passage.text)
    found = (quote for quote in quotes_of(telling.path, passages) if words in quote.text)
    return next(found, title_quote(telling.path, telling.item))


def short_name_of(story: Story) -> str:
    """A short name for the story, without any tag such as `撤稿：` that opens its title."""
    return nickname(re.sub(r"^.{1,2}[:：] ?", "", story.title), _LONGEST_LABEL)
