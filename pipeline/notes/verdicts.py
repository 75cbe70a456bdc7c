"""Finds a note's own verdict against an item, and the reason that it gives."""

import re
from functools import cache

from e1brief.pipeline.notes.labels import heads_discarded
from e1brief.pipeline.notes.passages import PlacedNode
from e1brief.pipeline.text.cues import Cues, cue, source_of, words_of
from e1brief.pipeline.text.display import clip
from e1brief.pipeline.text.scripts import lowered

# "[Skip] Title" and "Discarded 2: Title". "Skip: a new layer" may be a name.
MARK = re.compile(
    r"\W{0,4}?(?:[\[【(（]([^\]】)）]{2,20})[\]】)）]|(?![A-Za-z]+(?<!ed):)([^:：]{2,20})[:：])"
)
AROUND_REASON = " ,，.。;；:：—–-()（）"
WIDEST_REASON = 200


def why_discarded(places: list[PlacedNode], context: tuple[str, ...], cues: Cues) -> str | None:
    """The reason, where a heading, a mark, a verdict field or a line through its title discards an item."""
    head = places[0].node.part
    lines = [
        f"{place.label}: {place.node.part.text.text}" if place.label else place.node.part.text.text
        for place in places
    ]
    text = "\n".join(lines)
    lower = lowered(text).replace("：", ":")  # `re` skips quickly only to a single literal.
    verdict = next((found for found in _verdict(cues).finditer(lower) if _is_labelled(found, cues)), None)
    mark = MARK.match(head.text.text)
    above = [*context, *filter(None, mark.groups() if mark else ())]
    heading = next((name for name in above if heads_discarded(name, cues)), None)
    labels = (place.node.part.label for place in places[1:] if place.node.part.lead)
    labelled = any(heads_discarded(one, cues) and _reason(cues).search(f"{one.lower()}:") for one in labels)
    if not (verdict or heading or labelled or head.struck):
        return None
    given = [found.end() for found in _reason(cues).finditer(lower)][-1:] + (
        [verdict.end()] if verdict else []
    )
    reasons = [text[start:].partition("\n")[0] for start in given]
    if verdict:
        reasons.append(text[verdict.start("word") : verdict.end()])
    remarks = [head.text.text[head.lead[1] : head.end]] if head.lead else []
    remarks += [place.node.part.words for place in places[1:] if place.role == "body"]
    found = (words.strip(AROUND_REASON) for words in [*reasons, *remarks[-1:], heading or ""])
    return clip(next(filter(None, found), f"~~{head.text.text}~~"), WIDEST_REASON)


@cache
def _verdict(cues: Cues) -> re.Pattern[str]:
    """A colon, and a discarding word that stands alone, as it does not in "skip connections help"."""
    word = source_of(words_of("discarded", cues))
    return re.compile(rf":[^\w\n]{{0,8}}(?P<word>{word})(?: it| this)?(?= because|(?!-?\w| \w))")


@cache
def _reason(cues: Cues) -> re.Pattern[str]:
    return re.compile(rf"(?:{source_of(words_of('label_reason', cues))})[^\n:.。]{{0,16}}:")


def _is_labelled(verdict: re.Match[str], cues: Cues) -> bool:
    before = verdict.string[max(0, verdict.start() - 30) : verdict.start()].rstrip()
    return any(label.end() == len(before) for label in cue("label_verdict", cues).finditer(before))
