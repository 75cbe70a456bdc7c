"""Scores the sentences by which a story could be quoted."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from e1brief.pipeline.evidence.own_text import own_passages
from e1brief.pipeline.links.arxiv import ARXIV_ID
from e1brief.pipeline.notes.labels import width
from e1brief.pipeline.picking.writing.trimming import trimmed
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.figures import figures_in
from e1brief.pipeline.text.sentences import Sentence, sentences
from e1brief.pipeline.text.terms import fold, is_chinese, overlap, terms_of
from e1brief.pipeline.text.tex import without_tex
from e1brief.schemas.brief import Point
from e1brief.schemas.evidence import Figure
from e1brief.schemas.notes import Item
from e1brief.schemas.settings import Settings
from e1brief.schemas.stories import Story, Telling

_MOST_TELLINGS = 8
_MOST_SENTENCES = 200
_MOST_LINES = 12
_FEWEST_LETTERS = 12
_LONG = 420
"""In UTF-8 bytes. A longer sentence is quoted only for want of others."""
_MOST_CHARACTERS = 1500
_WIDEST_LABEL = 30
_NUMBERED = re.compile(rf"(?<=#)\d{{3,7}}|\b{ARXIV_ID}")


@dataclass(frozen=True, slots=True)
class Option:
    point: Point
    place: tuple[int, int]
    """Which telling, and how far into it."""
    score: float
    terms: frozenset[str]
    figures: tuple[Figure, ...]
    chinese: bool
    presents: bool
    """It says what the thing is."""
    limits: bool

    @property
    def size(self) -> int:
        return len(self.point.text.encode(errors="replace"))


def options_of(
    story: Story, settings: Settings, news: Sequence[Figure], weight: Callable[[str], float]
) -> list[Option]:
    own = [telling for telling in story.tellings if not telling.commentary] or story.tellings
    return [
        option
        for number, telling in enumerate(own[:_MOST_TELLINGS])
        for option in _options(number, telling, story.keys, settings, news, weight)
    ]


def _options(
    number: int,
    telling: Telling,
    keys: Sequence[str],
    settings: Settings,
    news: Sequence[Figure],
    weight: Callable[[str], float],
) -> Iterator[Option]:
    cues, title = settings.cues, terms_of(telling.item.title)
    second_hand = telling.item.shape == "clause" or telling.relay
    for position, (sentence, standing, opens) in enumerate(
        islice(_sentences(telling.item, cues), _MOST_SENTENCES)
    ):
        quoted = without_tex(trimmed(sentence.text, telling.item.title, cues))
        text, terms, figures, chinese = (
            fold(quoted),
            terms_of(quoted),
            figures_in(quoted, cues),
            is_chinese(quoted),
        )
        presents = standing >= 0 and (position == 0 or opens or bool(cue("proposal", cues).search(text)))
        score = (
            _content(text, figures, cues)
            + standing
            + 1.0 * presents
            + 1.5 * (chinese == (settings.language == "zh"))
            + 0.5 * overlap(title, terms)
            + 0.15 * min(math.fsum(map(weight, terms)), 8)
            + 5.0 * any(figure in news for figure in figures)
            - 1.0 * (terms <= title and not figures)
            - 1.5 * second_hand
            - 3.0 * _is_about_others(quoted, keys)
            - 6.0 * (not figures and _is_label(quoted))
            - 0.1 * number
        )
        point = Point(text=quoted, path=telling.path, lines=sentence.lines)
        limits = bool(cue("limit", cues).search(text))
        yield Option(point, (number, position), score, terms, figures, chinese, presents, limits)


def _sentences(item: Item, cues: Cues) -> Iterator[tuple[Sentence, float, bool]]:
    """Give each quotable sentence, a score for its place, and whether the authors first speak in it."""
    passages = own_passages(item)
    originals = [bool(cue("original_label", cues).search(fold(passage.label))) for passage in passages]
    for passage, original in zip(passages, originals, strict=True):
        label = fold(passage.label)
        if original:
            standing = 0.7
        elif cue("aside_label", cues).search(label):
            standing = -2.0
        else:
            # A summary beside the authors' own abstract is a paraphrase, and may have lost facts.
            standing = -1.0 if any(originals) else 0.5 * bool(cue("result_label", cues).search(label))
        quotable = [sentence for sentence in sentences(passage) if _is_quotable(sentence)]
        voiced = (at for at, one in enumerate(quotable) if cue("own_voice", cues).search(fold(one.text)))
        first = next(voiced, -1)
        yield from ((one, -2.0 if at < first else standing, at == first) for at, one in enumerate(quotable))


def _is_quotable(sentence: Sentence) -> bool:
    first, last = sentence.lines
    return (
        last - first < _MOST_LINES
        and len(sentence.text) <= _MOST_CHARACTERS
        and sum(map(str.isalnum, without_tex(sentence.text))) >= _FEWEST_LETTERS
    )


def _is_about_others(sentence: str, keys: Sequence[str]) -> bool:
    """Whether the sentence gives the number of another ticket or paper, and not the story's own."""
    own = {number for key in keys for number in _NUMBERED.findall(key)}
    return bool(own) and bool(cited := _NUMBERED.findall(sentence)) and own.isdisjoint(cited)


def _is_label(text: str) -> bool:
    """Whether the text is a short label and no sentence, like the cell "Loading / start-up"."""
    return width(text) < _WIDEST_LABEL and text[-1] not in ".!?。！？"


def _content(text: str, figures: tuple[Figure, ...], cues: Cues) -> float:
    def has(name: str) -> bool:
        return cue(name, cues).search(text) is not None

    return (
        (0.7 + 0.2 * min(len(figures), 3) + 1.9 * has("gain") if figures else 0.4 * has("gain"))
        + 0.6 * has("finding")
        + 1.5
        * (has("breaking") or has("marked_withdrawn") or has("marked_refuted") or has("marked_accepted"))
        + 0.5 * has("alarm")
        - 4.0 * has("boilerplate")
        - 2.0 * (text.rstrip().endswith((":", "?", "...")) or text.count("→") > 2)
        - 2.0 * (len(text.encode(errors="replace")) > _LONG)
        - 0.7 * text.endswith(";")
        - 1.2 * bool(cue("anaphor", cues).match(text))
    )
