"""Reads the files that a day uses besides notes and the document: cards, queue, corrections and edits."""

import datetime as dt
from collections.abc import Sequence

from e1brief.pipeline.phrases import say
from e1brief.pipeline.text.decode import Unreadable
from e1brief.schemas.base import Language, Model, omitted_when_empty
from e1brief.schemas.brief import Notice
from e1brief.schemas.inputs import Card, Correction, QueueEntry
from e1brief.workers.workspace.cards import read_cards
from e1brief.workers.workspace.corrections import read_corrections
from e1brief.workers.workspace.edits import EditsFile, edits_path, edits_paths, read_edits
from e1brief.workers.workspace.error_messages import suggestion
from e1brief.workers.workspace.layout import CORRECTIONS, QUEUE
from e1brief.workers.workspace.queue import read_queue
from e1brief.workers.workspace.settings import Workspace

MOST_NOTICES = 10


class SideFiles(Model):
    cards: tuple[Card, ...] | None = None
    """The user's cards. Those that e1brief wrote have no part in a brief."""
    queue: tuple[QueueEntry, ...] | None = None
    corrections: tuple[Correction, ...] = ()
    edits: dict[str, EditsFile] = omitted_when_empty({})
    """Every day's edits, by their file's path."""
    notices: tuple[Notice, ...] = ()

    def edits_of(self, topic: str, day: dt.date) -> EditsFile:
        """The day's edits. They are empty where it has no file of them."""
        return self.edits.get(edits_path(topic, day), EditsFile())


def read_side_files(
    workspace: Workspace, other_problems: Sequence[str] = (), *, keep: bool = False
) -> SideFiles:
    """Read them all. What cannot be read becomes a notice in the brief, rather than stopping it.

    `keep` allows writing the cache of the cards.
    """
    corrections, problems = read_corrections(workspace.root)
    topics = workspace.topics()
    for topic in sorted({each.topic for each in corrections if each.topic} - set(topics)):
        problems.append(f'{CORRECTIONS}: unknown topic "{topic}"{suggestion(topic, topics)}')
    try:
        queue = read_queue(workspace.root)
    except Unreadable as error:
        queue = None
        problems.append(f"{QUEUE}: {error}")
    cards, card_problems = read_cards(workspace.root, workspace.settings.cues, keep=keep)
    cards = cards and tuple(card for card in cards if not card.ours)
    notices = _notices([*other_problems, *problems, *card_problems], workspace.settings.language)
    edits = {path: read_edits(workspace.root, path) for path in edits_paths(workspace.root)}
    return SideFiles(cards=cards, queue=queue, corrections=corrections, edits=edits, notices=notices)


def _notices(problems: Sequence[str], language: Language) -> tuple[Notice, ...]:
    texts = [say(language, "workspace.unread", problem=problem) for problem in problems[:MOST_NOTICES]]
    if len(problems) > MOST_NOTICES:
        texts.append(say(language, "workspace.more_unread", count=len(problems) - MOST_NOTICES))
    return tuple(Notice(code="unread_file", text=text) for text in texts)
