"""Stories, and what a topic remembers from one day to the next."""

import datetime as dt
from typing import Literal

from e1brief.schemas.base import Cite, Model, omitted_when_empty, omitted_when_none
from e1brief.schemas.brief import Check, Increment, Target
from e1brief.schemas.document import Match
from e1brief.schemas.evidence import AnyEvidence, Depth, Figure
from e1brief.schemas.notes import Item


class Telling(Model):
    """One item, with the note that it came from."""

    path: str
    day: dt.date
    item: Item
    evidence: AnyEvidence
    match: Match | None = None
    relay: bool = False
    """It comes from another topic's E1 brief."""
    commentary: bool = False
    """It sums up other things, or has no link in a note that links what it reports."""


class Story(Model):
    """All items about the same thing. The one that says most comes first."""

    key: str
    keys: tuple[str, ...]
    title: str
    url: str | None
    urls: tuple[str, ...]
    """Its own links other than `url`."""
    tellings: tuple[Telling, ...]


class Candidate(Model):
    """A shortlisted story, written out as the increment that it would be."""

    story: Story
    increment: Increment


class Facts(Model):
    """What is known of a story. It returns as an update only with a fact that is not among these."""

    figures: tuple[Figure, ...] = ()
    numbers: tuple[str, ...] = ()
    """Every number in its text, with or without a unit."""
    depth: Depth = "snippet"
    accepted: bool = False
    withdrawn: bool = False
    refuted: bool = False
    turns: tuple[str, ...] = ()
    """The turns that its reports mention, such as a lawsuit or a fix, by the names of their cues."""


class Told(Model):
    """A story that an earlier brief has told."""

    keys: tuple[str, ...]
    title: str
    url: str | None
    first_told: dt.date
    last_told: dt.date
    where: Cite | None = None
    text: str = ""
    """The opening of its text, by which a reworded copy is recognised."""
    other_reports: tuple[tuple[str, str], ...] = ()
    """The titles and openings of a few other reports of the event, which may be in another language."""
    facts: Facts = Facts()
    importance: int = 3
    section: str | None = None


class TermCounts(Model):
    """How many stories held each term, among all stories and among those with the topic's keywords."""

    stories: int = 0
    terms: dict[str, int] = {}
    topical_stories: int = 0
    topical_terms: dict[str, int] = {}


class DayStatistics(Model):
    """What one day's notes say about the topic's vocabulary, and which stories they held."""

    day: dt.date
    papers: TermCounts = TermCounts()
    others: TermCounts = TermCounts()
    seen: tuple[str, ...] = ()


class Lesson(Model):
    """One of the editor's decisions on a story, from which later days learn."""

    action: Literal["pin", "drop", "move"]
    date: dt.date
    key: str
    title: str
    text: str
    section: Target | None = omitted_when_none()
    """Where a move put it."""
    corrected: str | None = omitted_when_none()
    """The target of the pin or drop that it comes from. It holds only as long as that line does."""


class State(Model):
    """What a topic remembers between days. `told` is kept for ever, and the rest for a few days."""

    version: Literal[1] = 1
    told: tuple[Told, ...] = ()
    near_misses: tuple[Story, ...] = ()
    checks: tuple[Check, ...] = ()
    statistics: tuple[DayStatistics, ...] = ()
    lessons: tuple[Lesson, ...] = omitted_when_empty(())
    """The latest few hundred, oldest first."""
