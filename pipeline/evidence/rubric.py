"""The rubric: a story's stars, with the reasons. docs/rating.md publishes it."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from e1brief.pipeline.evidence.origins import Origins, is_independent, link_of, origins_of
from e1brief.pipeline.evidence.own_text import body_of
from e1brief.pipeline.evidence.weigh import PAPERS
from e1brief.pipeline.links.arxiv import flaw_in
from e1brief.pipeline.links.identity import kind_of
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.links.sites import host_of, hosts_code
from e1brief.pipeline.phrases import say
from e1brief.pipeline.text.cues import cue
from e1brief.pipeline.text.prose import Prose, prose_of
from e1brief.schemas.brief import Credibility
from e1brief.schemas.evidence import Depth, SourceKind
from e1brief.schemas.primary import PrimaryAnswer
from e1brief.schemas.settings import Settings
from e1brief.schemas.stories import Story, Telling

KIND_POINTS: dict[SourceKind, float] = {
    "reviewed": 4,
    "official": 4,
    "preprint": 3,
    "engineering": 3,
    "issue": 2.5,
    "claim": 2,
    "news": 2.5,
    "none": 1.5,
}
"""The first kind that any telling has is the story's: the news of a claim is still that claim."""
DEPTH_POINTS: dict[Depth, float] = {"full": 1, "abstract": 0, "snippet": -0.5}
CAPS = {"withdrawn": 1, "missing": 2, "none": 2, "blocked": 3, "snippet": 3, "claim": 3, "unconfirmed": 4}

_CONDITION = re.compile(
    r"\b(?:on|with|at|under|across|using)\s[^.;]{0,30}?(?:[A-Z]{2}|[A-Z][a-z]*-?\d|\d+ [a-z]+s\b)"
    r"|在[^。；]{1,50}[上下中时]|\w\s?=\s?\d|(?<![A-Za-z])[A-Z]{1,3}\d{2,4}(?!\d)"
)
_BARE_RESULT = re.compile(r"(?<![\w.-])(?:\d{1,3}\.\d{1,4}(?![\w.]\w)|\d{1,6}(?: of | out of |/)\d)")
_LOW_MARK = re.compile(
    r"[ :：]{0,4}(?:(?:[★⭐]\ufe0f?){1,2}(?![★⭐\ufe0f])|[12]\s?/\s?5|low\b|较?低)", re.IGNORECASE
)


class _Grounds(NamedTuple):
    """What the rubric knows about a story."""

    story: Story
    primary: PrimaryAnswer
    kind: SourceKind
    venue: str | None
    depth: Depth
    blocked: bool
    origins: Origins
    confirmed: bool
    """Someone else has measured it."""


def rate(story: Story, settings: Settings, primary: PrimaryAnswer | None = None) -> Credibility:
    """Points add up and are rounded down; then the lowest cap wins."""
    grounds = _grounds(story, settings, primary or PrimaryAnswer(outcome="unreachable"))
    scored = list(_points(grounds, settings))
    stars = min(5, max(1, math.floor(sum(points for points, _ in scored))))
    reasons = [reason for _, reason in scored]
    name = next((name for name in _caps(grounds) if name != "unconfirmed" or stars > CAPS[name]), None)
    if name:
        stars = min(stars, CAPS[name])
        if name in {"snippet", "blocked"}:
            reasons.remove(say(settings.language, "rating.snippet"))
        reasons.append(say(settings.language, f"rating.cap_{name}", cap=CAPS[name]))
    return Credibility(
        stars=stars,
        origins=len(grounds.origins.publishers),
        reasons=tuple(reasons),
        cap=CAPS[name] if name else None,
    )


def _grounds(story: Story, settings: Settings, primary: PrimaryAnswer) -> _Grounds:
    origins = origins_of(story, settings)
    confirmed = len(origins.publishers) > 1 and any(is_independent(t, settings) for t in story.tellings)
    venue = primary.venue or next(filter(None, (telling.evidence.venue for telling in story.tellings)), None)
    kind = _kind(story, settings, confirmed=confirmed)
    depths = {_depth(telling, settings) for telling in story.tellings} | {primary.outcome}
    blocked = primary.outcome == "blocked" or (
        any(telling.evidence.blocked for telling in story.tellings)
        and not depths & {"full"}
        and primary.outcome != "abstract"
    )
    depth: Depth = (
        "snippet" if blocked else next((depth for depth in DEPTH_POINTS if depth in depths), "snippet")
    )
    kind = "reviewed" if venue and kind in PAPERS else kind
    return _Grounds(story, primary, kind, venue, depth, blocked, origins, confirmed)


def _kind(story: Story, settings: Settings, *, confirmed: bool) -> SourceKind:
    # A forum thread about a page is not what the story rests on.
    tellings = [t for t in story.tellings if kind_of(link_of(t), settings.cues) != "thread"] or story.tellings
    kinds = {telling.evidence.kind for telling in tellings}
    if "claim" in kinds and not kinds & PAPERS and not confirmed:
        released = any(t.evidence.kind == "official" and hosts_code(link_of(t) or "") for t in tellings)
        own = {t.evidence.kind for t in tellings if link_of(t) == story.url}
        return "official" if released or own == {"official"} else "claim"
    return next((kind for kind in KIND_POINTS if kind in kinds), "none")


def _depth(telling: Telling, settings: Settings) -> Depth:
    """How much of the source was read. A brief never counts as a full read, and a file named as one does."""
    depth = telling.evidence.depth
    if depth == "snippet" or telling.relay:
        return "abstract" if depth == "full" else depth
    named = Prose(telling.path.rpartition("/")[2], settings.cues).says("evidence_full_read")
    whole = named and telling.item.shape == "article"
    return (
        "full"
        if whole and not any(prose_of(telling.item, settings).statements("evidence_abstract_only"))
        else depth
    )


def _points(grounds: _Grounds, settings: Settings) -> Iterator[tuple[float, str]]:
    def reason(name: str, **values: object) -> str:
        return say(settings.language, f"rating.{name}", **values)

    tellings, count = grounds.story.tellings, len(grounds.origins.publishers)
    accepted = grounds.kind == "reviewed" and grounds.venue
    yield KIND_POINTS[grounds.kind], reason("venue", venue=accepted) if accepted else reason(grounds.kind)
    summed_up = grounds.depth == "abstract" and grounds.kind not in PAPERS
    yield DEPTH_POINTS[grounds.depth], reason("summary" if summed_up else grounds.depth)
    # Every bug report states its set-up, so that tells nothing about one.
    if grounds.kind != "issue" and any(_states_conditions(telling, settings) for telling in tellings):
        yield 0.5, reason("conditions")
    measured = any(t.evidence.figures or _BARE_RESULT.search(body_of(t.item)) for t in tellings)
    if (grounds.kind, grounds.depth) == ("preprint", "abstract") and not measured:
        yield -0.5, reason("unmeasured")
    if grounds.kind not in {"official", "issue"} and (
        grounds.primary.code_url or any(t.evidence.code for t in tellings)
    ):
        yield 0.5, reason("code")
    notes = len({telling.path for telling in tellings})
    if count > 1:
        yield 1, reason("origins", count=count)
    for copy in grounds.origins.copies[:1]:
        yield 0, reason("common_source", sites=" / ".join(host_of(link_of(t) or "") for t in copy[:2]))
    if count == 1 and notes > 1:
        yield 0, reason("one_origin", count=notes)
    if {telling.evidence.refuted for telling in tellings} == {True, False} and _is_disputed(grounds.story):
        yield -1, reason("disputed")
    if any(_is_doubted(telling, settings) for telling in tellings):
        yield -0.5, reason("doubted")


def _is_disputed(story: Story) -> bool:
    """Whether another source refutes it. A story that is itself a refutation is not disputed."""
    return any(t.evidence.refuted and link_of(t) != story.url for t in story.tellings)


def _states_conditions(telling: Telling, settings: Settings) -> bool:
    figures = [figure.text for figure in telling.evidence.figures]
    return any(
        any(figure in passage.text for figure in figures)
        and (_CONDITION.search(passage.text) or cue("figure_setting", settings.cues).search(passage.text))
        for passage in telling.item.passages
        if passage.role == "body"
    )


def _is_doubted(telling: Telling, settings: Settings) -> bool:
    """Whether the note itself rates it low. A note's own stars never raise a rating."""
    marks = prose_of(telling.item, settings).statements("evidence_credibility")
    return any(_LOW_MARK.match(found.after) for found in marks)


def _caps(grounds: _Grounds) -> list[str]:
    """The names of the caps that apply, the lowest first."""
    story, primary = grounds.story, grounds.primary
    applies = {
        "withdrawn": primary.withdrawn or any(telling.evidence.withdrawn for telling in story.tellings),
        "missing": primary.outcome == "missing"
        or any(flaw_in(Key(story.key).arxiv, t.day) for t in story.tellings),
        "none": grounds.kind == "none",
        "blocked": grounds.blocked,
        "snippet": grounds.depth == "snippet",
        "claim": grounds.kind == "claim",
        "unconfirmed": grounds.kind not in {"official", "reviewed"} and len(grounds.origins.publishers) < 2,
    }
    return [name for name in CAPS if applies[name]]
