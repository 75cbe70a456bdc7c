"""Scores the sentences, tables, steps and formulas by which a story could be quoted."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from e1brief.pipeline.evidence.own_text import body_of
from e1brief.pipeline.links.arxiv import ARXIV_ID
from e1brief.pipeline.notes.labels import width
from e1brief.pipeline.picking.writing.excerpts import headings_of
from e1brief.pipeline.picking.writing.standings import (
    ASIDE,
    PARAPHRASE,
    SIDE_EXPERIMENT,
    is_result,
    standings,
)
from e1brief.pipeline.picking.writing.titles import given_title
from e1brief.pipeline.picking.writing.trimming import points_back, trimmed
from e1brief.pipeline.text.cues import cue
from e1brief.pipeline.text.figures import figures_in
from e1brief.pipeline.text.names import leading_name, name_key
from e1brief.pipeline.text.terms import fold, is_chinese, overlap, terms_of
from e1brief.pipeline.text.tex import without_tex
from e1brief.schemas.brief import Point
from e1brief.schemas.evidence import Figure
from e1brief.schemas.settings import Settings
from e1brief.schemas.stories import Story, Telling

_MOST_TELLINGS = 8
FEWEST_TERMS = 4
_LONG = 480
"""In UTF-8 bytes. A longer sentence is quoted only for want of others."""
_WIDEST_LABEL = 30
_TRAITS = (
    "alarm", "boilerplate", "breaking", "finding", "gain", "limit", "marked_accepted", "marked_refuted",
    "marked_withdrawn", "own_voice", "praise", "proposal",
    "summing_up", "the_thing",
)  # fmt: skip
_NUMBERED = re.compile(rf"(?<=#)\d{{3,7}}|\b{ARXIV_ID}")


@dataclass(frozen=True, slots=True)
class Option:
    point: Point
    place: tuple[int, int]
    """Which telling, and how far into it."""
    paragraph: int
    """The line on which its paragraph starts."""
    score: float
    terms: frozenset[str]
    figures: tuple[Figure, ...]
    chinese: bool
    presents: float
    """How well it says what the thing is, or 0."""
    finds: bool
    """It gives a result of the story's own."""
    is_news: bool
    """It has a figure that an update must show."""
    limits: bool
    leans: bool
    """It cannot be understood without the sentence before it."""
    retells: bool
    """It is a summary beside the authors' own abstract."""
    in_passing: bool
    """It comes from a mention among other things, or from another topic's brief."""
    empty: bool
    """A last resort: a scrap, praise, the title again, a side experiment or another story."""

    @property
    def size(self) -> int:
        return len(self.point.text.encode(errors="replace"))


def options_of(
    story: Story, settings: Settings, news: Sequence[Figure], weight: Callable[[str], float]
) -> list[Option]:
    own = [telling for telling in story.tellings if not telling.commentary] or story.tellings
    title = given_title(story, settings.language, settings.cues)
    return [
        option
        for number, telling in enumerate(own[:_MOST_TELLINGS])
        for option in _options(number, telling, title, story.keys, settings, news, weight)
    ]


def _options(
    number: int,
    telling: Telling,
    headline: str,
    keys: Sequence[str],
    settings: Settings,
    news: Sequence[Figure],
    weight: Callable[[str], float],
) -> Iterator[Option]:
    item, cues = telling.item, settings.cues
    title, name = terms_of(headline), name_key(leading_name(item.title) or "")
    cited = set(_NUMBERED.findall(body_of(item)))
    among_others = (
        item.shape in ("bullet", "paragraph") and len(cited) > 1 and not _NUMBERED.search(item.title)
    )
    second_hand = item.shape == "clause" or telling.relay or among_others
    numbers = {number for key in keys for number in _NUMBERED.findall(key)}
    is_first = True
    for position, one, standing, opens in standings(item, cues):
        quoted = one.text if one.excerpt else without_tex(trimmed(one.text, item.title, cues))
        text, terms, figures = fold(quoted), terms_of(quoted), figures_in(quoted, cues)
        has = {trait for trait in _TRAITS if cue(trait, cues).search(text)}
        leans = not one.excerpt and position > 0 and points_back(text, cues)
        is_label = not figures and not one.excerpt and _is_label(quoted)
        empty = (
            is_label or "boilerplate" in has or ("praise" in has and not figures and "proposal" not in has)
        )
        empty |= (
            bool(terms)
            and len(terms - title) <= len(terms) // 8
            and set(figures) <= set(figures_in(headline, cues))
        )
        about_others = _is_about_others(quoted, numbers)
        empty |= standing == SIDE_EXPERIMENT or about_others
        is_scrap = len(terms) <= FEWEST_TERMS and has <= {"own_voice"} and terms.isdisjoint(title)
        empty |= is_scrap and not (figures or one.excerpt or is_result(one, cues))
        own = standing > ASIDE and not empty
        in_language = is_chinese(quoted) == (settings.language == "zh")
        is_news = any(figure in news for figure in figures)
        presents = 0.0
        if (
            own
            and "summing_up" not in has
            and (is_first or (not one.excerpt and (opens or "proposal" in has)))
        ):
            named = bool(name) and name in name_key(quoted)
            unclear = leans or len(terms) < FEWEST_TERMS or (position > 0 and "the_thing" in has)
            presents = 4.0 + 1.5 * is_first + 0.5 * opens + 1.0 * ("proposal" in has) + 1.5 * named
            presents += 1.3 * ({"own_voice", "proposal"} <= has)
            presents += (
                standing
                + 1.3 * in_language
                - 1.5 * unclear
                - 1.5 * second_hand
                - 0.3 * min(number, 2)
                - 0.1 * min(position, 10)
                - 1.5 * (standing == PARAPHRASE)
            )
        is_first &= not presents or standing == PARAPHRASE
        score = (
            _content(text, figures, has, whole=bool(one.excerpt))
            + standing
            + 1.0 * bool(presents)
            + 1.5 * (in_language or "breaking" in has)
            + 0.5 * overlap(title, terms)
            + 0.15 * min(math.fsum(map(weight, terms)), 8)
            + 5.0 * is_news
            - 0.6 * leans
            - 1.5 * second_hand
            - 3.0 * about_others
            - 6.0 * is_label
            - 0.1 * number
        )
        under = headings_of(one, cues, has_figures=bool(figures))
        yield Option(
            point=Point(text=quoted, path=telling.path, lines=one.lines, under=under, excerpt=one.excerpt),
            place=(number, position),
            paragraph=one.passage.line,
            score=score,
            terms=terms,
            figures=figures,
            chinese=is_chinese(quoted),
            presents=presents,
            finds=own and bool(figures or has & {"finding", "gain"} or is_result(one, cues)),
            is_news=is_news,
            limits="limit" in has,
            leans=leans,
            retells=standing == PARAPHRASE,
            in_passing=second_hand,
            empty=empty,
        )


def _is_about_others(sentence: str, own: set[str]) -> bool:
    """Whether the sentence gives the number of another ticket or paper, and not the story's own."""
    return bool(own) and bool(cited := _NUMBERED.findall(sentence)) and own.isdisjoint(cited)


def _is_label(text: str) -> bool:
    """Whether the text is a short label and no sentence, like the cell "Loading / start-up"."""
    return text[-1] in ":：" or (width(text) < _WIDEST_LABEL and text[-1] not in ".!?。！？")


def _content(text: str, figures: tuple[Figure, ...], has: set[str], *, whole: bool) -> float:
    """What it says. Whoever wrote a table, steps or a formula into a note took them for its substance."""
    gain = "gain" in has
    awkward = (
        text.endswith((":", "?", "...")) or text.count("→") > 2 or len(text.encode(errors="replace")) > _LONG
    )
    return (
        (0.7 + 0.2 * min(len(figures), 3) + 1.9 * gain if figures else 0.4 * gain)
        + 0.6 * ("finding" in has)
        + 1.5 * bool(has & {"breaking", "marked_withdrawn", "marked_refuted", "marked_accepted"})
        + 0.5 * ("alarm" in has)
        - 4.0 * ("boilerplate" in has)
        + (2.0 if whole else -2.0 * awkward - 0.7 * text.endswith(";"))
    )
