"""Takes an agent's note into an inbox, and nowhere else."""

import datetime as dt
import hashlib
import re

from e1brief.pipeline.notes.note import read_note
from e1brief.pipeline.text.decode import Unreadable
from e1brief.pipeline.windows import day_of, local
from e1brief.schemas.base import Model
from e1brief.schemas.errors import UsageError
from e1brief.workers.workspace.files import locate, write_new
from e1brief.workers.workspace.layout import INBOX, is_litter
from e1brief.workers.workspace.settings import Workspace

AGENT = re.compile(r"\w[\w.-]{0,63}")
SLUG_CHARACTERS = 40


class Receipt(Model):
    path: str
    date: dt.date
    """The date of the brief whose window the note falls in."""
    items: tuple[str, ...]
    """The titles of the items that were read in it."""


def submit_note(workspace: Workspace, agent: str, title: str, text: str, now: dt.datetime) -> Receipt:
    """It never overwrites. The same text from the same agent on the same day is stored once."""
    data = text.encode(errors="replace")
    reading = read_note(data, workspace.settings.cues)
    if not text.strip() or reading.status == "failed":
        raise UsageError(f"the note was not stored: {reading.error or 'it is empty'}")
    if reading.brief and reading.brief.ours:
        raise UsageError("the note was not stored: it carries the mark of e1brief's own briefs")
    inbox = _inbox(workspace, agent)
    day = day_of(now, workspace.settings)
    digest = hashlib.sha256(day.isoformat().encode() + data).hexdigest()[:10]
    folder = locate(workspace.root, inbox)
    name = next((file.name for file in folder.glob(f"*-{digest}.md")), None)
    if name is None:
        slug = "-".join(re.findall("[a-z0-9]+", title.lower()))[:SLUG_CHARACTERS].strip("-") or "note"
        name = f"{local(now, workspace.settings):%Y-%m-%dT%H%M%S}-{slug}-{digest}.md"
        write_new(folder / name, data)
    return Receipt(path=f"{inbox}/{name}", date=day, items=tuple(item.title for item in reading.items[:50]))


def _inbox(workspace: Workspace, agent: str) -> str:
    if not AGENT.fullmatch(agent) or is_litter(agent):
        raise UsageError(
            "`agent` names a folder of inbox/: up to 64 letters, digits, dots, dashes or underscores"
        )
    inbox = f"{INBOX}/{agent}"
    try:
        inside = locate(workspace.root, inbox).is_relative_to(locate(workspace.root, INBOX))
    except Unreadable:
        inside = False
    if not inside:
        raise UsageError(f"the note was not stored: {inbox} is a link that leads out of {INBOX}/")
    return inbox
