"""Reads `work-queue.md`, leaving out the block that e1brief keeps there."""

import os
import re
from pathlib import Path

from e1brief.pipeline.links.identity import keys_in
from e1brief.pipeline.markdown.comments import without_comments
from e1brief.schemas.inputs import QueueEntry
from e1brief.workers.workspace.files import SMALL_FILE, read_text
from e1brief.workers.workspace.layout import QUEUE

BLOCK_START = "<!-- e1brief:begin -->"
BLOCK_END = "<!-- e1brief:end -->"
MARK = re.compile(f"{BLOCK_START}|{BLOCK_END}")
LISTED = re.compile(r"(?:[-*+•·]\s|\d{1,4}(?:[.)．）](?!\d)|、)|\|)\s*(?:\[ \]\s*)?")
TABLE_RULE = re.compile(r"[|: ]*-[-|: ]*")
DONE = re.compile(r"\[[xX✓]\]|~~")
MOST_COLUMNS = 1000


def own_block(text: str, start: int = 0) -> tuple[int, int] | None:
    """The offsets of the first block, marks included. A mark without its partner bounds nothing."""
    opened = None
    for mark in MARK.finditer(text, start):
        if mark[0] == BLOCK_START:
            opened = mark.start()
        elif opened is not None:
            return opened, mark.end()
    return None


def read_queue(root: Path) -> tuple[QueueEntry, ...] | None:
    """The user's open entries, or None without the file. Raises `Unreadable`."""
    if not os.path.lexists(root / QUEUE):
        return None
    lines = [
        line.strip()[:MOST_COLUMNS]
        for line in without_comments(_without_own_blocks(read_text(root, QUEUE, SMALL_FILE))).split("\n")
    ]
    entries = []
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
        listed = LISTED.match(line)
        text = line[listed.end() :].strip(" |") if listed else line
        is_header = "|" in following and TABLE_RULE.fullmatch(following)
        if is_header or not re.search(r"\w", text) or DONE.match(text):
            continue
        if (keys := keys_in(text)) or listed:
            entries.append(QueueEntry(line=number, text=text, keys=tuple(keys)))
    return tuple(entries)


def _without_own_blocks(text: str) -> str:
    pieces, done = [], 0
    while block := own_block(text, done):
        pieces += [text[done : block[0]], "\n" * text.count("\n", *block)]
        done = block[1]
    return "".join(pieces) + text[done:]
