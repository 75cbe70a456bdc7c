"""Scores how much a story would add if it were on topic, as named signals that are worth log odds."""

import re
from collections import Counter
from collections.abc import Iterator

from e1brief.pipeline.links.key import Key
from e1brief.pipeline.picking.story_text import StoryText
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.dates import DATE
from e1brief.pipeline.text.figures import RELATIVE_UNITS, figures_in
from e1brief.pipeline.text.names import name_key, versions_in
from e1brief.pipeline.text.negation import is_negated
from e1brief.pipeline.text.terms import fold, terms_of
from e1brief.schemas.stories import Story, Telling

WEIGHTS = {
    # What kind of thing it is. Exactly one of these applies.
    "paper": 0.0,
    "release": 1.0,
    "patch": -0.8,
    "post": -0.4,
    "unlinked": -1.0,
    "nightly": -3.2,
    "ticket": -3.2,
    "evergreen": -3.0,
    "commentary": -6.0,
    # What it brings.
    "result": 0.6,
    "measured": 2.2,
    "headline": 1.2,
    "read": 1.2,
    "breaking": 2.0,
    "refutes": 1.5,
    "alarm": 0.5,
    "shipped": 0.3,
    "highlighted": 0.5,
    "gap": 0.2,
    "routine": -0.7,
    "primer": -0.8,
    "applied": -1.0,
    "bare": -1.4,
    "dismissed": -2.0,
    "stale": -0.15,
}
_FEWEST_TERMS = 10
_HEADLINE_TERMS = 3
_HIGHLIGHTS = 3
_MANY_TELLINGS = 3
_LEAST_EFFECT = 0.1


def signals_of(story: Story, story_text: StoryText, cues: Cues) -> list[str]:
    """Name the signals that apply. Votes, stars and repeats are left out, because popularity misleads."""
    own = [telling for telling in story.tellings if not telling.commentary]
    if not own:
        return ["commentary"]
    kind = _kind(story, own, cues)
    return [kind, *_evidence(kind, own, story_text, cues), *_treatment(kind, story, story_text, cues)]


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


def _evidence(kind: str, own: list[Telling], story_text: StoryText, cues: Cues) -> Iterator[str]:
    text = f"{story_text.title}\n{story_text.body}"
    if kind == "paper":
        if any(_compares(telling, least=0.0) for telling in own) and cue("gain", cues).search(text):
            yield "result"
    else:
        # Most papers report a gain; elsewhere it is rare, and so says more. But a figure that only one
        # of many tellings gives is likely to be a neighbour's.
        giving = sum(_compares(telling, least=_LEAST_EFFECT) for telling in own)
        if giving > (len(own) >= _MANY_TELLINGS) and cue("gain", cues).search(text):
            yield "measured"
        yield from (name for name in ("breaking", "alarm", "shipped") if _affirmed(name, text, cues))
        if kind != "release" and cue("routine", cues).search(story_text.title):
            yield "routine"
    if kind in ("post", "unlinked") and figures_in(story_text.title, cues):
        yield "headline"
    if any(telling.evidence.depth == "full" for telling in own):
        yield "read"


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
    if cue("primer", cues).search(story_text.title):
        yield "primer"
    if len(story_text.counts) < _FEWEST_TERMS and not any(
        telling.evidence.figures for telling in story.tellings
    ):
        yield "bare"
    verdicts = (p.text for t in story.tellings for p in t.item.passages if p.role == "field")
    if cue("dismissed", cues).search(fold("\n".join([story_text.title, *verdicts]))):
        yield "dismissed"
