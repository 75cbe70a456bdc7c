"""Gives the text that an item has about its own subject."""

from e1brief.pipeline.memo import by_identity
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.sentences import sentences
from e1brief.schemas.notes import Item, Passage


def own_passages(item: Item) -> list[Passage]:
    """What the item says about its subject, without metadata or background."""
    return [passage for passage in item.passages if passage.role == "body"]


def body_of(item: Item) -> str:
    return "\n".join([passage.text for passage in item.passages if passage.role == "body"])


def mended_problems(item: Item, cues: Cues) -> list[str]:
    """The sentences with numbers that state a problem, which the next sentence or paragraph mends."""
    passages, remedy = own_passages(item), cue("remedy", cues)
    problems: list[str] = []
    for at, passage in enumerate(passages):
        if not remedy.search(passage.text.lower()):
            continue
        own = [sentence.text for sentence in sentences(passage)]
        mends = next((n for n, text in enumerate(own) if remedy.search(text.lower())), 0)
        before = own[:mends] if mends or not at else [one.text for one in sentences(passages[at - 1])]
        problems += [
            text for text in before[-2:] if any(map(str.isdigit, text)) and not _is_claim(text, cues)
        ]
    return problems


def _is_claim(sentence: str, cues: Cues) -> bool:
    return any(cue(name, cues).search(sentence.lower()) for name in ("proposal", "remedy"))


@by_identity
def length_of(item: Item) -> int:
    """The length of its own text in UTF-8 bytes, which weigh Chinese and English about alike."""
    return sum(len(passage.text.encode(errors="replace")) for passage in own_passages(item))
