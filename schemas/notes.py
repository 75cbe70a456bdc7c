"""Notes, and the items that jay cuts them into."""

import datetime as dt
from typing import Literal, NamedTuple

from e1brief.schemas.base import Lines, Model
from e1brief.schemas.phrases import Phrased, Words

NoteStatus = Literal["read", "empty", "failed"]
Shape = Literal["article", "section", "row", "bullet", "paragraph", "clause", "increment"]
PassageRole = Literal["body", "field", "background"]

Form = Literal["table", "steps", "formula"]


class Piece(NamedTuple):
    """Marks a passage as part of a table, of numbered steps or of a formula, which are quoted whole."""

    form: Form
    start: int
    """The line on which the whole starts. All its passages share it."""
    cells: tuple[str, ...] = ()
    """A row's cells, a formula's lines or a step's words. It is empty for what is nested under a step."""
    header: tuple[str, ...] = ()


class Passage(NamedTuple):
    """One paragraph, bullet or cell as plain text: no markup, no addresses, hard wraps joined."""

    text: str
    line: int
    """The line on which it starts."""
    breaks: tuple[int, ...] = ()
    """The offsets in `text` at which each further source line starts."""
    label: str = ""
    """The subheading, column or lead-in ("Abstract", "要点") that it stands under; not part of `text`."""
    role: PassageRole = "body"
    """`field` is metadata (authors, dates, scores, tags); `background` is not about the item itself."""
    under: tuple[str, ...] = ()
    """All the subheadings and lead-ins above it within its item, outermost first."""
    piece: Piece | None = None

    @property
    def lines(self) -> Lines:
        return (self.line, self.line + len(self.breaks))


class Item(Model):
    """One paper, release, post or issue as one note tells it."""

    title: str
    url: str | None = None
    """The main link."""
    urls: tuple[str, ...] = ()
    """Its own links, the main one first: code, discussion thread, other reports of the same thing."""
    background: tuple[str, ...] = ()
    """Links that it only refers to."""
    keys: tuple[str, ...] = ()
    """The identities of its own links and bare ids, the main one first."""
    lines: Lines
    shape: Shape = "section"
    """`clause` is one of several things that share a bullet, cell or paragraph."""
    context: tuple[str, ...] = ()
    """The headings and lead-ins above it, outermost first."""
    passages: tuple[Passage, ...] = ()
    roundup: bool = False
    """It lists or sums up several things, and none of them is its subject."""
    discarded: str | None = None
    """The note's own reason, where it discards the item."""


class BriefMark(Model):
    """Marks a note that is itself an E1 brief. `ours` says that e1brief wrote it."""

    topic: str | None = None
    date: dt.date | None = None
    ours: bool = False


class Reading(Phrased):
    """jay's result for one note. It depends on the note's bytes alone."""

    status: NoteStatus
    error: Words | None = None
    items: tuple[Item, ...] = ()
    asides: tuple[Passage, ...] = ()
    """Prose outside every item, such as a summary or open questions, labelled with its heading."""
    unread: tuple[Lines, ...] = ()
    """Rows and entries that could not be read, or not in full."""
    untitled: bool = False
    """It is one article without a title of its own, so its file's name may give one."""
    line_count: int = 0
    stamp: str | None = None
    """The date or time in its front matter, as written."""
    brief: BriefMark | None = None
