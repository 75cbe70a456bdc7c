"""Finds the signals of how much a story would add if it were on topic.

Each signal belongs to a family, and the `importance` model has one weight for each family.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from e1brief.pipeline.evidence.origins import outlets_of
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.links.sites import tier_of
from e1brief.pipeline.picking.story_text import StoryText
from e1brief.pipeline.stories.headlines import happenings_in
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.dates import DATE
from e1brief.pipeline.text.figures import MONEY_UNITS, RELATIVE_UNITS, figures_in
from e1brief.pipeline.text.names import name_key, versions_in
from e1brief.pipeline.text.negation import is_negated
from e1brief.pipeline.text.terms import fold, terms_of
from e1brief.pipeline.weights import Signals, fitted_weights
from e1brief.schemas.settings import Settings
from e1brief.schemas.stories import Story, Telling

_FAMILIES = {
    "major": ("breaking", "measured", "refutes", "changed"),
    "substance": ("release", "read", "research", "covered"),
    "support": ("result", "alarm", "shipped", "highlighted", "press", "event"),
    "slight": (
        "patch",
        "unlinked",
        "forum",
        "echo",
        "opinion",
        "routine",
        "primer",
        "applied",
        "bare",
        "stale",
    ),
    "noise": ("ticket", "nightly", "evergreen", "commentary", "dismissed", "personal"),
}
_FAMILY_OF = {name: family for family, names in _FAMILIES.items() for name in names}
"""The signals `paper`, `post` and `gap` have none: the brief names them, but they weigh nothing."""
_DOUBLE_IN_A_POST = ("primer", "opinion")
"""Such posts are full of the topic's words, so their fit flatters them."""
_CENTRAL = 2.0
"""Beyond this fit, more jargon adds less and less."""
_OPENING = 400
_FEWEST_TERMS = 10
_HEADLINE_TERMS = 3
_HIGHLIGHTS = 3
_MANY_TELLINGS = 3
_LEAST_EFFECT = 0.1


def signals_of(story: Story, story_text: StoryText, settings: Settings) -> dict[str, float]:
    """The signals that apply, the story's kind first. Votes, stars and repeats are left out, since popularity
    misleads; only publishers count as coverage.
    """
    own, cues = [telling for telling in story.tellings if not telling.commentary], settings.cues
    if not own:
        return {"commentary": 2.0}
    kind = _kind(story, own, cues)
    is_post = kind in ("post", "unlinked")
    found = _of_post(story, own, story_text, settings) if is_post else _of_work(kind, own, story_text, cues)
    signals = dict.fromkeys([kind, *found, *_treatment(kind, story, story_text, cues)], 1.0)
    signals |= {name: 2.0 for name in _DOUBLE_IN_A_POST if is_post and name in signals}
    if is_post and (outlets := outlets_of(story, settings)) > 1:
        signals["covered"] = math.log(outlets)
    return signals


def usual_sources(stories: Sequence[Story], settings: Settings) -> dict[str, float]:
    """The shares of a day's stories that come from forums, and that have no link. The usual is no fault."""
    own = [story for story in stories if not story.tellings[0].commentary]
    return {
        "forum": sum(_on_a_forum(story, settings) for story in own) / max(len(own), 1),
        "unlinked": sum(story.url is None for story in own) / max(len(own), 1),
    }


def inputs_of(signals: Signals, fit: float, ahead: int) -> dict[str, float]:
    """What the `importance` model weighs. `ahead` counts the day's stories of this form that fit better."""
    inputs = {"constant": 1.0, "fit": levelled(fit), "rank": math.log1p(ahead)} | dict.fromkeys(
        _FAMILIES, 0.0
    )
    for name in signals.keys() & _FAMILY_OF.keys():
        inputs[_FAMILY_OF[name]] += signals[name]
    return inputs


def levelled(fit: float) -> float:
    """Follows a poor fit down, and levels off at 0 for a good one."""
    return -math.log1p(math.exp(_CENTRAL - fit))


def weighed(signals: Signals) -> dict[str, float]:
    """What each signal adds to the story's log odds."""
    weights = fitted_weights()["importance"]
    return {
        name: round(weights[_FAMILY_OF[name]] * value, 2) if name in _FAMILY_OF else 0.0
        for name, value in signals.items()
    }


def _kind(story: Story, own: list[Telling], cues: Cues) -> str:
    form = Key(story.key).kind_with(cues)
    if form == "release":
        return _kind_of_release(Key(story.key).tag, cues)
    if form in ("paper", "ticket"):
        return form
    fullest = own[0].item.title
    others = [telling.item.title for telling in own[1:] if telling.item.shape != "paragraph"]
    only_address = len(fullest.split()) == 1 and name_key(fullest) in name_key(story.key)
    if only_address and all(len(terms_of(title) - terms_of(story.key)) < _HEADLINE_TERMS for title in others):
        # No note gives it a headline: a ranking lists it, and nothing has happened.
        return "evergreen"
    return "unlinked" if form == "unlinked" else "post"


def _kind_of_release(tag: str, cues: Cues) -> str:
    if cue("prerelease", cues).search(re.sub(r"(?<=\d)(?=[a-z])", "-", tag)):
        return "nightly"
    if not (versions_in(f"v {tag}") or DATE.search(tag)):
        return "nightly"
    return "patch" if re.search(r"[1-9]\d*\.\d+\.[1-9]", tag) else "release"


def _of_work(kind: str, own: list[Telling], story_text: StoryText, cues: Cues) -> Iterator[str]:
    """The signals of a paper, a release or a ticket."""
    text = f"{story_text.title}\n{story_text.body}"
    if kind == "paper":
        if cue("gain", cues).search(text) and any(_compares(telling, least=0.0) for telling in own):
            yield "result"
        return
    # Most papers report a gain. In a project's own work it is rare, and so says more.
    if _shows_a_gain(own, text, cues):
        yield "result" if kind in ("nightly", "evergreen") else "measured"
    yield from (name for name in ("breaking", "alarm", "shipped") if _affirmed(name, text, cues))
    if kind != "release" and cue("routine", cues).search(story_text.title):
        yield "routine"


def _of_post(story: Story, own: list[Telling], story_text: StoryText, settings: Settings) -> Iterator[str]:
    """Anyone can post a figure. So a post is judged by who says it, and by whether something happened."""
    cues, title = settings.cues, story_text.title
    text, opening = f"{title}\n{story_text.body}", f"{title}\n{story_text.body[:_OPENING]}"
    kinds = {telling.evidence.kind for telling in own}
    if research := cue("research", cues).search(opening):
        yield "research"
    if on_a_forum := _on_a_forum(story, settings):
        yield from ["forum"] if research or not _is_personal(story_text, cues) else ["forum", "personal"]
    if not on_a_forum and happenings_in(title, cues) - {"event_launch"}:
        yield "event"
    elif cue("routine", cues).search(title):
        yield "routine"
    if "news" in kinds:
        yield "press"
    elif "claim" not in kinds and not cue("primer", cues).search(title) and _shows_a_gain(own, text, cues):
        yield "result"
    if cue("opinion", cues).search(title):
        yield "opinion"
    yield from (name for name in ("breaking", "shipped") if _affirmed(name, title, cues))
    if any(_affirmed(name, text, cues) for name in ("breaking", "alarm")):
        yield "alarm"


def _on_a_forum(story: Story, settings: Settings) -> bool:
    """Whether its main link is to a site where anyone may say anything."""
    return story.url is not None and tier_of(story.url, settings.rating) == "claim"


def _is_personal(story_text: StoryText, cues: Cues) -> bool:
    """Whether it is one person's trial. A title's figure that compares with nothing holds for one machine."""
    title = story_text.title
    return bool(
        cue("personal", cues).search(f"{title}\n{story_text.body[: _OPENING // 2]}")
        or cue("trial", cues).search(title)
        or any(
            one.unit not in RELATIVE_UNITS and one.unit not in MONEY_UNITS for one in figures_in(title, cues)
        )
    )


def _shows_a_gain(own: list[Telling], text: str, cues: Cues) -> bool:
    """A figure that only one of many tellings gives is likely to be a neighbour's."""
    if not cue("gain", cues).search(text):  # Reading the figures costs far more.
        return False
    return sum(_compares(telling, least=_LEAST_EFFECT) for telling in own) > (len(own) >= _MANY_TELLINGS)


def _compares(telling: Telling, least: float) -> bool:
    """Whether it gives a ratio or a percentage of at least that effect, or two values of one measure."""
    figures = telling.evidence.figures
    measures = Counter(unit for unit, _ in {(figure.unit, figure.high) for figure in figures})
    return any(count > 1 for unit, count in measures.items() if unit not in RELATIVE_UNITS) or any(
        (abs(figure.high - 1) if figure.unit == "x" else figure.high / 100) >= least
        for figure in figures
        if figure.unit in RELATIVE_UNITS and (figure.unit, figure.high) != ("%", 100)
    )


def _affirmed(name: str, text: str, cues: Cues) -> bool:
    """The cue stands in the text other than as in "no breaking changes"."""
    return any(not is_negated(text, hit.start(), cues) for hit in cue(name, cues).finditer(text))


def _treatment(kind: str, story: Story, story_text: StoryText, cues: Cues) -> Iterator[str]:
    if kind in ("ticket", "nightly") and max(Counter(t.path for t in story.tellings).values()) >= _HIGHLIGHTS:
        # One writer keeps coming back to it among a hundred others.
        yield "highlighted"
    if any(telling.evidence.depth == "full" and not telling.commentary for telling in story.tellings):
        yield "read"
    if cue("primer", cues).search(story_text.title):
        yield "primer"
    if len(story_text.counts) < _FEWEST_TERMS and not any(
        telling.evidence.figures for telling in story.tellings
    ):
        yield "bare"
    verdicts = (p.text for t in story.tellings for p in t.item.passages if p.role == "field")
    if cue("dismissed", cues).search(fold("\n".join([story_text.title, *verdicts]))):
        yield "dismissed"
