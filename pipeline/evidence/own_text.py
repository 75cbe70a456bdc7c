"""Gives the text that an item has about its own subject."""

from e1brief.pipeline.memo import by_identity
from e1brief.pipeline.text.cues import Cues, cue, may_hold
from e1brief.pipeline.text.figures import figures_in
from e1brief.pipeline.text.sentences import sentences
from e1brief.schemas.notes import Item, Passage

_OPENING = 20


def own_passages(item: Item) -> list[Passage]:
    """What the item says about its subject, without metadata or background."""
    return [passage for passage in item.passages if passage.role == "body"]


def body_of(item: Item) -> str:
    return "\n".join([passage.text for passage in item.passages if passage.role == "body"])


def side_remarks(item: Item, cues: Cues) -> list[str]:
    """The sentences that report an ablation, or a problem that the next sentence or paragraph mends."""
    passages, remedy, ablation = own_passages(item), cue("remedy", cues), cue("ablation", cues)
    remarks: list[str] = []
    for at, passage in enumerate(passages):
        lower = passage.text.lower()
        if may_hold(lower, "ablation", cues) and ablation.search(lower):
            remarks += [
                one.text for one in sentences(passage) if ablation.search(one.text[:_OPENING].lower())
            ]
        if not (may_hold(lower, "remedy", cues) and remedy.search(lower)):
            continue
        own = [sentence.text for sentence in sentences(passage)]
        mends = next((n for n, text in enumerate(own) if remedy.search(text.lower())), 0)
        before = own[:mends] if mends or not at else [one.text for one in sentences(passages[at - 1])]
        remarks += [text for text in before[-2:] if any(map(str.isdigit, text)) and not _is_claim(text, cues)]
    return remarks


def results_of(item: Item, cues: Cues) -> str:
    """Its own text without mended problems, ablations and what a heading sets apart from the results."""
    passages = own_passages(item)
    apart = cue("changes_sense", cues)
    kept = [one.text for one in passages if not (one.under and apart.search(" ".join(one.under).lower()))]
    # In a bug report, the problem is all there is.
    text = (
        "\n".join(kept) if len(kept) == len(passages) or figures_in("\n".join(kept), cues) else body_of(item)
    )
    for sentence in side_remarks(item, cues):
        text = text.replace(sentence, "")
    return text


def _is_claim(sentence: str, cues: Cues) -> bool:
    return any(cue(name, cues).search(sentence.lower()) for name in ("proposal", "remedy"))


@by_identity
def length_of(item: Item) -> int:
    """The length of its own text in UTF-8 bytes, which weigh Chinese and English about alike."""
    return sum(len(passage.text.encode(errors="replace")) for passage in own_passages(item))
