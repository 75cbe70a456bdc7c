"""Keeps e1brief's block of `work-queue.md` current. The rest of the file is the user's."""

import datetime as dt
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from e1brief.pipeline.links.key import Key
from e1brief.pipeline.markdown.escaping import escape, escape_address, escape_label, escape_opening
from e1brief.pipeline.phrases import say
from e1brief.pipeline.text.display import clip, is_web_address
from e1brief.schemas.base import Language
from e1brief.schemas.brief import Brief, Increment, PassedOver
from e1brief.schemas.inputs import Card
from e1brief.workers.days.archive import Archive
from e1brief.workers.roles.derived.cards import near_misses, paper_key
from e1brief.workers.workspace.cards import read_cards
from e1brief.workers.workspace.layout import QUEUE
from e1brief.workers.workspace.queue import BLOCK_END, BLOCK_START, own_block
from e1brief.workers.workspace.settings import Workspace
from e1brief.workers.workspace.text_changes import append_block, change_text, line_end_of

TOP = 15
PERIOD = dt.timedelta(days=7)
MOST_CARDS = 50
TITLE_COLUMNS = 160


class _ToRead(NamedTuple):
    story: Increment | PassedOver
    brief: Brief


def update_queue(workspace: Workspace, latest: Brief) -> None:
    language = workspace.settings.language
    cards = read_cards(workspace.root, workspace.settings.cues, keep=True)[0] or ()
    numbers = {card.arxiv: card.number for card in cards}
    reads = _worth_reading(_recent_briefs(workspace.root, latest))
    bare = [card for card in reversed(cards) if not card.tldr]
    lines = [
        BLOCK_START,
        f"<!-- {say(language, 'sources.queue_notice')} -->",
        *_section(
            say(language, "sources.queue_reads", count=TOP),
            [f"{rank}. {_read_line(read, numbers, language)}" for rank, read in enumerate(reads, 1)],
            language,
        ),
        *_section(
            say(language, "sources.queue_cards", count=len(bare)), _card_lines(bare, language), language
        ),
        "",
        BLOCK_END,
    ]
    change_text(workspace.root, QUEUE, partial(_with_block, lines))


def _recent_briefs(root: Path, latest: Brief) -> list[Brief]:
    """The last revision of each brief of the newest week, oldest first."""
    archive = Archive(root)
    stored = archive.briefs()
    start = max([latest.date, *(one.date for one in stored)]) - PERIOD
    recent = archive.readable(one for one in stored if one.date > start)
    briefs = [*(brief for _, brief in recent), latest]
    briefs.sort(key=lambda brief: (brief.date, brief.topic, brief.revision))
    return list({(brief.date, brief.topic): brief for brief in briefs if brief.date > start}.values())


def _worth_reading(briefs: Sequence[Brief]) -> list[_ToRead]:
    """Rank increments by importance and then near misses, newer first. Each story appears once."""
    dropped = {story.key for brief in briefs for story in brief.passed_over if story.reason == "dropped"}
    reads = [_ToRead(story, brief) for brief in briefs for story in brief.increments]
    reads += [_ToRead(story, brief) for brief in briefs for story in near_misses(brief)]
    best: dict[str, _ToRead] = {}
    for read in sorted(reads, key=_rank, reverse=True):
        if read.story.key not in dropped:
            best.setdefault(read.story.key, read)
    return list(best.values())[:TOP]


def _rank(read: _ToRead) -> tuple[int, dt.date, float]:
    importance = read.story.importance if isinstance(read.story, Increment) else 0
    return importance, read.brief.date, read.story.scores.get("score", 0)


def _read_line(read: _ToRead, card_numbers: dict[str, int], language: Language) -> str:
    story, brief = read
    checks = sum(check.story == story.key for check in brief.to_verify)
    number = card_numbers.get(Key(paper).arxiv) if (paper := paper_key(story)) else None
    remarks = (
        _link(story.title, story.url if is_web_address(story.url) else None),
        f"{escape(brief.topic)} {brief.date}",
        "⭐" * story.importance if isinstance(story, Increment) else say(language, "sources.queue_near_miss"),
        say(language, "sources.queue_card", number=number) if number else None,
        say(language, "sources.queue_checks", count=checks) if checks else None,
    )
    return " · ".join(filter(None, remarks))


def _card_lines(cards: Sequence[Card], language: Language) -> list[str]:
    lines = [f"- {_link(f'{card.number} {card.title}', card.path)}" for card in cards[:MOST_CARDS]]
    more = len(cards) - MOST_CARDS
    return [*lines, "", say(language, "sources.queue_more", count=more)] if more > 0 else lines


def _link(title: str, target: str | None) -> str:
    title = clip(title, TITLE_COLUMNS)
    return f"[{escape_label(title)}]({escape_address(target)})" if target else escape_opening(escape(title))


def _section(heading: str, lines: Sequence[str], language: Language) -> list[str]:
    return ["", f"## {heading}", "", *(lines or [say(language, "sources.queue_none")])]


def _with_block(lines: Sequence[str], text: str) -> str:
    if bounds := own_block(text):
        return text[: bounds[0]] + line_end_of(text).join(lines) + text[bounds[1] :]
    return append_block(text, lines)
