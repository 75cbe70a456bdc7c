"""Reads the folder of paper cards. It grows by thousands a year, so only changed files are opened."""

import re
import unicodedata
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from e1brief.pipeline.notes.cards import read_card
from e1brief.pipeline.text.cues import Cues
from e1brief.pipeline.text.decode import Unreadable
from e1brief.schemas.base import Model
from e1brief.schemas.inputs import Card
from e1brief.workers.code_version import code_version
from e1brief.workers.workspace.files import SMALL_FILE, read_file, read_text, write_atomic
from e1brief.workers.workspace.inbox import list_texts
from e1brief.workers.workspace.layout import CARDS, CARDS_READ

NAME = re.compile(r"(\d{1,12})[-_ ](?:arxiv[-_]?)?(\d{4})[-._](\d{4,5})(?!\d)", re.IGNORECASE)
MOST_CACHED_BYTES = 256 * 2**20


class _CardsRead(Model):
    """The cache in `CARDS_READ`."""

    read_with: str
    """The code and the cues."""
    cards: dict[str, Card]
    """By their files' signatures and paths."""


def read_cards(root: Path, cues: Cues, *, keep: bool = False) -> tuple[tuple[Card, ...] | None, list[str]]:
    """Return the cards in order of number (None without the folder), and what was wrong with any.

    With `keep`, what was read is cached for every later call.
    """
    if not (root / CARDS).is_dir():
        return None, []
    read_with = ascii((code_version(), sorted(cues.items())))
    known, read, cards, problems = _cached(root, read_with), {}, [], []
    for file in list_texts(root, CARDS):
        version = f"{file.state.signature} {file.path}"
        if file.error:
            problems.append(f"{file.path}: {file.error}")
        elif version in known:
            read[version] = known[version]
            cards.append(read[version])
        elif name := NAME.match(unicodedata.normalize("NFKC", file.path.rpartition("/")[2])):
            named = file.path, int(name[1]), f"{name[2]}.{name[3]}"
            try:
                card = read[version] = read_card(*named, read_text(root, file.path, SMALL_FILE), cues)
            except Unreadable as error:
                # Its name still shows that the paper has a card, and that the number is taken.
                card = read_card(*named, "", cues)
                problems.append(f"{file.path}: {error}")
            cards.append(card)
    if keep and read.keys() != known.keys():
        with suppress(OSError):
            cache = _CardsRead(read_with=read_with, cards=read)
            write_atomic(root / CARDS_READ, cache.model_dump_json().encode(), durable=False)
    return tuple(sorted(cards, key=lambda card: card.number)), problems


def _cached(root: Path, read_with: str) -> dict[str, Card]:
    with suppress(Unreadable, ValidationError):
        cache = _CardsRead.model_validate_json(read_file(root, CARDS_READ, MOST_CACHED_BYTES))
        if cache.read_with == read_with:
            return cache.cards
    return {}
