"""The brief. Its JSON form is a public contract: add fields, rename none."""

import datetime as dt
from typing import Literal

from pydantic import field_serializer

from e1brief.schemas.base import Cite, Language, Lines, Model, Quote, omitted_when_empty, omitted_when_none
from e1brief.schemas.notes import Form, NoteStatus
from e1brief.schemas.phrases import Phrased, Words

Verdict = Literal["new", "update", "promotion"]
Reason = Literal["known", "reported", "overflow", "minor", "adjacent", "off_topic", "dropped"]
Priority = Literal["P0", "P1", "P2"]
TimeSource = Literal["name", "front_matter", "date", "first_seen", "mtime"]
IncrementKind = Literal["event", "method", "engineering"]
Shown = Literal["present", "same_figure", "different_figure", "newer_version"]
Author = Literal["e1brief", "model", "editor"]
RelationKind = Literal["adds", "confirms", "supersedes", "contradicts"]


class Window(Model):
    """The period that a brief covers, from `start`, exclusive, to `end`, inclusive."""

    start: dt.datetime
    end: dt.datetime
    kind: Literal["sliding", "since-document"] = "sliding"

    @field_serializer("start", "end", when_used="json")
    def _with_offset(self, moment: dt.datetime) -> str:
        """UTC too is written as an offset, which more parsers read than "Z"."""
        return moment.isoformat()


class Excerpt(Model):
    """The parts of a point that quotes a table, numbered steps or a formula."""

    form: Form
    lead: str = ""
    """The sentence that introduces it."""
    rows: tuple[tuple[str, ...], ...]
    """A table's header and rows. Each step, or each line of a formula, is a row of one cell."""
    more: int = 0
    """The number of a long table's rows that are left out at its end."""


class Point(Quote):
    """A piece of evidence, quoted from the cited lines unless `by` names another author."""

    under: tuple[str, ...] = ()
    """The note's headings that change its meaning, outermost first."""
    excerpt: Excerpt | None = omitted_when_none()
    """How to lay it out, where it is no prose. `text` has the same words on one line."""
    by: Author = "e1brief"
    original: str | None = omitted_when_none()
    """The cited words, where an edit rewrote them."""
    figures: dict[str, Literal["found", "not_found", "unconfirmed"]] = {}
    """Whether each of its figures stands in the primary source, where that was checked."""


class Credibility(Phrased):
    stars: int
    origins: int
    """The number of independent publishers."""
    reasons: tuple[Words, ...]
    cap: int | None = None


class Target(Model):
    """The heading in the living document under which an increment belongs."""

    path: str
    line: int
    title: str
    trail: tuple[str, ...] = ()
    """The headings above it, outermost first."""
    new: str | None = omitted_when_none()
    """The title of a section to create under this heading, where none of its own fits."""


class Neighbour(Quote):
    """An entry of the living document that an increment stands beside."""

    title: str
    shows: Shown = "present"
    """What the increment gives beside it. With `present`, no more can be shown than that it is there."""


class Increment(Phrased):
    title: str
    url: str | None
    urls: tuple[str, ...] = ()
    verdict: Verdict
    importance: int
    credibility: Credibility
    section: Target | None
    """Where it belongs. It is null where the document needs a new section."""
    also: tuple[Target, ...] = ()
    """Up to two more sections, the next best first."""
    placed_like: Words | None = omitted_when_none()
    """The editor's earlier move that decided the section, if one did."""
    kind: IncrementKind | None = None
    beside: tuple[Neighbour, ...] = ()
    sources: tuple[Cite, ...]
    points: tuple[Point, ...]
    key: str
    """The story's identity, such as `arxiv:2401.00001`."""
    keys: tuple[str, ...] = ()
    authors: str | None = None
    """As a note names them."""
    published: str | None = None
    """The publication date that a note gives, as `YYYY-MM-DD` or `YYYY-MM`."""
    importance_reasons: tuple[Words, ...] = ()
    scores: dict[str, float] = {}
    change: Words | None = None
    """What is different, for an update or a promotion."""
    known_at: Cite | None = None
    """Where the updated or promoted story already stands."""
    nearest: Quote | None = None
    """The closest passage of the living document."""
    relation: str | None = None
    """How it relates to `nearest`. A model or the editor writes this."""
    relation_kind: RelationKind | None = omitted_when_none()
    action: str | None = omitted_when_none()
    """What to do about it, as an edit says."""
    bundled: tuple["Increment", ...] = omitted_when_empty(())
    """Up to two related stories that are told with it."""
    edited: dict[str, Author] = omitted_when_empty({})
    """The fields that edits have set, each with its author."""
    standing: Literal["anchored", "preparatory"] = "preparatory"
    """How E2 should file it."""
    first_seen: dt.date | None = None
    pinned: bool = False
    displaces: str | None = omitted_when_none()
    """The title of the story that had this place before the pin."""
    card: str | None = None


class Carried(Model):
    """A story that was told lately and is not in the document yet (续立)."""

    title: str
    url: str | None
    first_told: dt.date
    key: str = ""
    importance: int = 3
    section: str | None = None


class Waiting(Cite):
    """A preparatory entry of the living document that has had no new evidence for long."""

    title: str
    since: dt.date


class PassedOver(Phrased):
    title: str
    url: str | None
    reason: Reason
    key: str = ""
    keys: tuple[str, ...] = ()
    detail: Words = ""
    discarded: str | None = omitted_when_none()
    """The note's own reason, where it is passed over because its note discards it."""
    learnt: Words | None = omitted_when_none()
    """The editor's earlier pin or drop that has moved its score."""
    known_at: Cite | None = omitted_when_none()
    sources: tuple[Cite, ...] = ()
    scores: dict[str, float] = {}


class Check(Phrased):
    """A thing to verify."""

    kind: str
    priority: Priority
    text: Words
    action: Words
    id: str = ""
    """A short, stable name, which `e1brief resolve` takes."""
    story: str | None = None
    """The key of the story that it concerns."""
    sides: tuple[Quote, ...] = ()
    raised: dt.date | None = None
    by: Author = "e1brief"


class NoteReport(Phrased):
    path: str
    status: NoteStatus
    items: int
    error: Words | None = omitted_when_none()
    unread: tuple[Lines, ...] | None = omitted_when_none()
    """Rows and entries that could not be read, or not in full."""
    time: dt.datetime | None = None
    time_source: TimeSource = "name"
    size: int = 0
    late: bool = False
    increments: tuple[int, ...] = ()
    """The 1-based numbers of the increments that it supports."""
    passed_over: dict[Reason, int] = {}
    """How many of its other stories ended each way."""


class SourceReport(Phrased):
    """How a configured source fared in the window."""

    name: str
    status: Literal["ok", "quiet", "failed"]
    entries: int = 0
    error: Words | None = omitted_when_none()


class CardReport(Model):
    path: str
    number: int
    arxiv: str
    title: str
    topic: str | None = None
    fate: Verdict | Reason | None = None
    """What became of the paper's story. It is null where no note of the window tells of it."""


class Baseline(Model):
    """What the brief was compared with."""

    document: str
    origin: Literal["ledger", "git", "current", "missing"]
    revision: str | None = None
    version: str | None = None
    cutoff: dt.datetime | None = None
    told: int = 0
    """The number of stories remembered from earlier briefs."""
    last_told: dt.date | None = None
    days_of_notes: int = 0
    """The number of earlier days whose notes inform statistics and staleness."""
    cards: tuple[CardReport, ...] | None = None
    """The cards that bear on this day; null where the workspace has no paper cards."""
    queue_entries: int | None = None
    """The length of the work queue. It is null where the workspace has none."""
    queue_hits: tuple[str, ...] = ()


class Notice(Phrased):
    """Something about the run that the editor should know, in the brief's language."""

    code: str
    text: Words


class ModelUsage(Model):
    model: str
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    rejected: int = 0
    """The number of sentences that failed the checks and fell back to the quoted ones."""


class Brief(Model):
    """One topic's E1 brief for one day."""

    schema_version: Literal[1] = 1
    topic: str
    date: dt.date
    window: Window
    status: Literal["ok", "thin"]
    notes: tuple[NoteReport, ...]
    increments: tuple[Increment, ...]
    carried: tuple[Carried, ...] = ()
    waiting: tuple[Waiting, ...] = omitted_when_empty(())
    """The ten that have waited longest."""
    passed_over: tuple[PassedOver, ...] = ()
    """The other stories, best first. Those whose reason is `overflow` are the near misses."""
    to_verify: tuple[Check, ...] = ()
    language: Language = "zh"
    owner: str = "tom"
    timezone: str = "UTC"
    bounds: tuple[int, int] = (3, 8)
    revision: int = 1
    baseline: Baseline
    sources: tuple[SourceReport, ...] = ()
    notices: tuple[Notice, ...] = ()
    model_usage: ModelUsage | None = None

    @property
    def told(self) -> list[tuple[int, Increment]]:
        """Each story that the brief tells, with its increment's number. Bundled stories share one."""
        return [
            (number, story)
            for number, increment in enumerate(self.increments, 1)
            for story in (increment, *increment.bundled)
        ]

    @property
    def stories(self) -> tuple[Increment | PassedOver, ...]:
        """All of the day's stories: the increments, those bundled with them, and those passed over."""
        return (
            *self.increments,
            *(other for one in self.increments for other in one.bundled),
            *self.passed_over,
        )
