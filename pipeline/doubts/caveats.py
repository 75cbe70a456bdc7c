"""The caveats and open questions that the notes themselves raise about an increment."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from e1brief.pipeline.doubts.checks import phrased_check
from e1brief.pipeline.doubts.quoting import quotes_of, short_name_of
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.memo import A_DAY
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.display import clip
from e1brief.pipeline.text.names import introduced_name, is_coined, leading_name, name_key
from e1brief.pipeline.text.prose import Prose
from e1brief.schemas.base import Quote
from e1brief.schemas.brief import Check, Priority
from e1brief.schemas.inputs import Inputs, Note
from e1brief.schemas.notes import Passage
from e1brief.schemas.stories import Story, Telling

_LONGEST_REMARK = 180
_LONGEST_HEADING = 30
_MOST_SIDES = 3
_FEW_ITEMS = 4
_MOST_DOUBTS = 100
_MARK = re.compile(r"[(（\[【](P[012])[)）\]】]|^(P[012])[:： ]")
_PRIORITIES: dict[str, Priority] = {"P0": "P0", "P1": "P1", "P2": "P2"}
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:[-.][A-Za-z0-9]+)*")


class _Caveat(NamedTuple):
    priority: Priority
    quote: Quote
    heading: str


def own_caveats(stories: Sequence[Story], inputs: Inputs) -> Iterator[Check]:
    """Each increment gets one check, which gives its most pressing caveat and cites the next ones."""
    cues = inputs.settings.cues
    notes = sorted(inputs.notes, key=lambda note: note.path) if stories else []
    loose = [(note, list(islice(_outside_items(note, cues), _MOST_DOUBTS))) for note in notes]
    for story in stories:
        found = [doubt for telling in story.tellings for doubt in _in_item(telling, cues)]
        found += [doubt for note, others in loose for doubt in others if _is_about(story, doubt, note)]
        unique = {doubt.quote.text: doubt for doubt in found}.values()
        if doubts := sorted(unique, key=lambda doubt: (doubt.priority, not doubt.heading))[:_MOST_SIDES]:
            yield phrased_check(
                "checks.caveat" if doubts[0].priority == "P2" else "checks.question",
                inputs,
                kind="caveat",
                priority=doubts[0].priority,
                story=story.key,
                sides=[doubt.quote for doubt in doubts],
                subject=short_name_of(story),
                remark=_remark(doubts),
            )


def _remark(doubts: list[_Caveat]) -> str:
    heading = doubts[0].heading
    text = " ".join(doubt.quote.text for doubt in doubts if doubt.heading == heading)
    # A question explains itself; a bare list of things needs its heading.
    if heading and heading not in text and not doubts[0].quote.text.endswith(("?", "？")):
        text = f"{heading} — {text}"
    return clip(text, _LONGEST_REMARK)


def _in_item(telling: Telling, cues: Cues) -> Iterator[_Caveat]:
    for passage in telling.item.passages:
        # "Not released" and "unconfirmed" are a bug report's everyday words.
        worded = telling.evidence.kind != "issue" and not cue("doubt_authors_label", cues).fullmatch(
            passage.label.lower()
        )
        yield from _in_passage(telling.path, passage, cues, worded=worded and not telling.item.roundup)


def _outside_items(note: Note, cues: Cues) -> Iterator[_Caveat]:
    """The caveats that a note raises apart from its stories, as in a closing list of open questions."""
    # A table's row, read as a line of cells, is no remark.
    for passage in (passage for passage in note.reading.asides if " | " not in passage.text):
        yield from _in_passage(note.path, passage, cues, worded=len(note.reading.items) == 1)
    # The entries of a list of open questions may have been read as items.
    for item in note.reading.items:
        headings = () if item.keys else (item.title, *item.context[-1:])
        if heading := next((heading for heading in headings if _heading_priority(heading, cues)), None):
            for passage in item.passages or (Passage(item.title, item.lines[0]),):
                yield from _in_passage(note.path, passage._replace(label=heading), cues, worded=False)


def _is_about(story: Story, doubt: _Caveat, note: Note) -> bool:
    """Whether the caveat's note is about this story alone, or the caveat gives its id or names it first."""
    items = note.reading.items
    own = [telling.item for telling in story.tellings if telling.path == note.path]
    if (
        own
        and len(items) <= (_FEW_ITEMS if items[0].keys else 1)
        and all(item in own or not item.keys for item in items)
        and items[0] in own
    ):
        return True
    if (number := Key(story.key).arxiv) and number in doubt.quote.text:
        return True
    name = introduced_name(story.title) or (leading_name(story.title) if own else None)
    spelt = next((word for word in _WORD.findall(story.title) if name_key(word) == name), "")
    words = _WORD.findall(doubt.quote.text)
    if spelt not in words or any(is_coined(word) for word in words[: words.index(spelt)]):
        return False
    # A name that opens several titles is a project's, and the doubt may be about any of them.
    namesakes = (
        item for item in items if item.title.startswith(spelt) and (item.keys or item.title != spelt)
    )
    return len({item.keys[0] if item.keys else item.title for item in namesakes}) <= 1


@lru_cache(maxsize=A_DAY)
def _heading_priority(heading: str, cues: Cues) -> Priority | None:
    """The priority of what stands under this heading, or None if it heads no caveats. Most headings recur."""
    if not heading or len(heading) > _LONGEST_HEADING:
        return None
    prose = Prose(heading, cues)
    if prose.statements("doubt_urgent") or prose.statements("doubt_urgent_heading"):
        return "P1"
    return "P2" if prose.statements("doubt_heading") else None


def _wording_priority(text: str, cues: Cues) -> Priority | None:
    """The priority that a text's own words give it, or None if they raise no doubt."""
    prose = Prose(text, cues)
    if prose.statements("doubt_urgent"):
        return "P1"
    # An undisclosed price is news; undisclosed code or data is a caveat.
    withheld = any(
        prose.holds("doubt_material", found.sentence) for found in prose.statements("doubt_withheld")
    )
    return "P2" if withheld or prose.statements("doubt_stated") else None


def _in_passage(path: str, passage: Passage, cues: Cues, *, worded: bool) -> Iterator[_Caveat]:
    """The caveats under a heading of caveats. With `worded`, a sentence also counts by its own words."""
    headed = _heading_priority(passage.label, cues)
    if not headed and not (worded and _wording_priority(passage.text, cues)):
        return
    for quote in islice(quotes_of(path, [passage]), _MOST_DOUBTS):
        stated = (
            None
            if cue("doubt_about_others", cues).search(quote.text.lower())
            else _wording_priority(quote.text, cues)
        )
        empty = len(quote.text) < 8 and Prose(quote.text, cues).statements("doubt_nothing")
        if not empty and (priority := min(filter(None, (headed, stated)), default=None)):
            mark = _MARK.search(quote.text) or _MARK.search(passage.label)
            yield _Caveat(
                _PRIORITIES[mark[1] or mark[2]] if mark else priority, quote, passage.label if headed else ""
            )
