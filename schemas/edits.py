"""Edits, and the dossier from which they are made. Their JSON is a public contract."""

import datetime as dt
from typing import Literal

from pydantic import ConfigDict, Field

from e1brief.schemas.base import Cite, Lines, Model, Quote, omitted_when_none
from e1brief.schemas.brief import IncrementKind, Priority, Reason, RelationKind, Target, Verdict
from e1brief.schemas.phrases import Phrased, Words

EditAuthor = Literal["model", "editor"]


class Written(Model):
    """People and agents write these, so a misspelt field is an error rather than ignored."""

    model_config = ConfigDict(extra="forbid")


class SectionEdit(Model):
    path: str
    line: int
    new: str | None = None
    """The title of a section to create under this heading."""


class RelationEdit(Written):
    kind: RelationKind | None = None
    text: str
    path: str
    lines: Lines


class DoubtEdit(Written):
    priority: Priority = "P2"
    text: str
    action: str
    sides: tuple[Cite, ...] = ()


class StoryEdit(Written):
    same: tuple[str, ...] | None = None
    """Other reports of this very thing."""
    bundle: tuple[str, ...] | None = None
    """Related stories to tell with it."""
    title: str | None = None
    importance: int | None = None
    kind: IncrementKind | None = None
    points: tuple[Quote, ...] | None = None
    section: SectionEdit | None = None
    relation: RelationEdit | None = None
    action: str | None = None
    doubts: tuple[DoubtEdit, ...] | None = None


class Edit(Written):
    """One author's decisions on a day. A story is named by its key or by any of its links."""

    by: EditAuthor
    select: tuple[str, ...] | None = None
    """The whole brief, in order."""
    increments: dict[str, StoryEdit] = Field(default_factory=dict)
    was: tuple[str, ...] | None = omitted_when_none()
    """The brief's stories just before. The web page records them, to name the edit and to undo it."""


class Refusal(Phrased):
    """A part of an edit that failed a check. It repeats none of the edit's words."""

    edit: int
    """The edit's number in the day's file, from 1, or 0 for the configured model's."""
    part: str
    reason: str
    text: Words


class DossierSource(Quote):
    under: tuple[str, ...] = ()
    """The subheadings and the column that it stands under."""


class DossierCandidate(Model):
    key: str
    title: str
    url: str | None
    verdict: Verdict
    chosen: bool
    """The rules put it in the brief."""
    pinned: bool
    credibility: int
    sections: tuple[Target, ...]
    """The likeliest sections, best first."""
    nearest: Quote | None
    sources: tuple[DossierSource, ...]


class DossierTitle(Model):
    key: str
    title: str
    url: str | None
    reason: Reason


class DossierTold(Model):
    title: str
    url: str | None
    date: dt.date


class Dossier(Model):
    """What an editor needs to decide a day."""

    topic: str
    date: dt.date
    description: str
    language: str
    bounds: tuple[int, int]
    outline: tuple[Target, ...]
    told: tuple[DossierTold, ...]
    candidates: tuple[DossierCandidate, ...]
    others: tuple[DossierTitle, ...]
