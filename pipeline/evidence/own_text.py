"""Gives the text that an item has about its own subject."""

from e1brief.pipeline.memo import by_identity
from e1brief.schemas.notes import Item, Passage


def own_passages(item: Item) -> list[Passage]:
    """What the item says about its subject, without metadata or background."""
    return [passage for passage in item.passages if passage.role == "body"]


def body_of(item: Item) -> str:
    return "\n".join([passage.text for passage in item.passages if passage.role == "body"])


@by_identity
def length_of(item: Item) -> int:
    """The length of its own text in UTF-8 bytes, which weigh Chinese and English about alike."""
    return sum(len(passage.text.encode(errors="replace")) for passage in own_passages(item))
