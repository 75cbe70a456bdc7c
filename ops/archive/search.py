"""Searches every story of every brief, in Chinese and English, and gives each one's history.

The index is a private SQLite file that vanishes with the process. It is filled from the briefs, so it
needs no migration and works on a workspace that cannot be written to.
"""

import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count

from e1brief.ops.archive.shelf import Entry, Shelf, ask_ledger
from e1brief.ops.archive.unpublished import Stretch, stretches
from e1brief.pipeline.stories.names import keys_of_query
from e1brief.pipeline.text.display import one_line
from e1brief.pipeline.text.terms import fold
from e1brief.schemas.base import Cite
from e1brief.schemas.brief import Brief, Increment, PassedOver
from e1brief.schemas.errors import E1briefError, UsageError
from e1brief.schemas.history import Appearance, StoryHistory
from e1brief.workers.ledger.drafts import DraftSummary, draft_summaries, load_draft
from e1brief.workers.workspace.settings import Workspace

MOST_QUERY_CHARACTERS = 500
MOST_APPEARANCES = 12
# `story` is narrow, and holds a story once however many days and topics repeat it: it is what is scanned.
# A full-text index would need words, and Chinese words are often two characters with no space around.
TABLES = """
CREATE TABLE story (key TEXT, text TEXT, PRIMARY KEY (key, text)) WITHOUT ROWID;
CREATE TABLE alias (alias TEXT, key TEXT, PRIMARY KEY (alias, key)) WITHOUT ROWID;
CREATE TABLE seen (brief, topic, date, draft, key, increment, fate, title, url, detail, path, first, last);
CREATE INDEX seen_key ON seen (key, topic, date, increment, fate);
CREATE INDEX seen_brief ON seen (brief);
CREATE INDEX alias_key ON alias (key);
"""
MATCHES = """
SELECT key FROM seen
WHERE key IN (SELECT key FROM story WHERE {words} UNION SELECT key FROM alias WHERE alias IN ({keys}))
  AND topic = coalesce(?, topic)
GROUP BY key
ORDER BY key IN ({keys}) DESC, count(increment) > 0 DESC, max(fate != 'off_topic') DESC, max(date) DESC, key
"""
# A story's main key can change from day to day, as when a repository gains a paper.
HISTORY = """
SELECT * FROM seen
WHERE key IN (SELECT key FROM alias WHERE alias = :key UNION SELECT alias FROM alias WHERE key = :key)
  AND topic = coalesce(:topic, topic)
ORDER BY date DESC, topic
"""
ELSEWHERE = ("off_topic", "adjacent")

Version = Entry | DraftSummary | Stretch


class StoryIndex:
    """Safe to share between threads. Each search first takes in the briefs that changed."""

    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._lock = threading.Lock()
        self._held: dict[Version, int] = {}
        self._numbers = count()
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.row_factory = sqlite3.Row
        self._db.executescript(f"PRAGMA journal_mode = OFF; PRAGMA cache_size = -32000; {TABLES}")

    def search(
        self, workspace: Workspace, query: str, topic: str | None = None, limit: int = 30
    ) -> list[StoryHistory]:
        """Stories that hold every word of the query, or that it names by link or id. Told ones come first."""
        if len(query) > MOST_QUERY_CHARACTERS:
            raise UsageError(f"a search is limited to {MOST_QUERY_CHARACTERS} characters")
        query = one_line(query)
        if not (words := list(dict.fromkeys(fold(query).split()))):
            return []
        keys = keys_of_query(query)
        matches = MATCHES.format(
            words=" AND ".join(["instr(text, ?)"] * len(words)), keys=",".join("?" * len(keys))
        )
        self.refresh(workspace)
        found: list[StoryHistory] = []
        shown: set[str] = set()
        with self._lock:
            for (key,) in self._db.execute(matches, [*words, *keys, topic, *keys]).fetchall():
                if key not in shown and len(found) < limit:
                    rows = self._db.execute(HISTORY, {"key": key, "topic": topic}).fetchall()
                    shown.update(row["key"] for row in rows)
                    found.append(_history(key, rows))
        return found

    def refresh(self, workspace: Workspace | None = None) -> None:
        """Given the workspace, it also replays the recent days that have no brief."""
        with self._lock, self._db:
            entries = self._shelf.entries()
            days = {(entry.topic, entry.date) for entry in entries}
            replays = list(stretches(workspace, days)) if workspace else []
            days.update(*(stretch.days for stretch in replays))
            drafts = (ask_ledger(self._shelf.root, draft_summaries) or {}).values()
            wanted: set[Version] = {*entries, *replays, *(d for d in drafts if (d.topic, d.date) not in days)}
            for gone in self._held.keys() - wanted:
                self._db.execute("DELETE FROM seen WHERE brief = ?", [self._held.pop(gone)])
            for version in wanted - self._held.keys():
                number = next(self._numbers)
                # What cannot be read hides nothing else, and is tried again by the next search.
                with suppress(E1briefError):
                    briefs = list(self._load(version, workspace))
                    self._held[version] = number
                    for brief in briefs:
                        self._add(number, brief, draft=not isinstance(version, Entry))

    def _load(self, version: Version, workspace: Workspace | None) -> Iterable[Brief]:
        if isinstance(version, Stretch):
            return version.briefs(workspace) if workspace else []
        if isinstance(version, DraftSummary):
            draft = ask_ledger(self._shelf.root, lambda db: load_draft(db, version.topic))
            return [draft] if draft else []
        return [self._shelf.load(version)]

    def _add(self, number: int, brief: Brief, *, draft: bool) -> None:
        texts, aliases, seen = [], [], []
        where = number, brief.topic, brief.date.isoformat(), draft
        for story, increment, fate, detail, said in _stories(brief):
            key = story.key or story.url or story.title
            texts.append((key, fold(f"{story.title} {story.url or ''} {said}")))
            aliases += [(alias, key) for alias in (key, *story.keys)]
            cited = (story.sources[0].path, *story.sources[0].lines) if story.sources else (None, None, None)
            seen.append((*where, key, increment, fate, story.title, story.url, detail, *cited))
        self._db.executemany("INSERT OR IGNORE INTO story VALUES (?, ?)", texts)
        self._db.executemany("INSERT OR IGNORE INTO alias VALUES (?, ?)", aliases)
        self._db.executemany("INSERT INTO seen VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", seen)


def _stories(brief: Brief) -> Iterator[tuple[Increment | PassedOver, int | None, str, str, str]]:
    """Each story with its number, its fate, a line about that, and the rest of its searchable text."""
    for number, told in enumerate(brief.increments, 1):
        points = [point.text for point in told.points]
        yield told, number, told.verdict, told.change or "".join(points[:1]), " ".join(points)
    for passed in brief.passed_over:
        yield passed, None, passed.reason, passed.detail, ""


def _history(key: str, rows: list[sqlite3.Row]) -> StoryHistory:
    telling_first = sorted(rows, key=lambda row: (row["increment"] is None, row["fate"] in ELSEWHERE))
    # That a story of one topic was off every other is no news.
    homes = {row["topic"] for row in rows if row["fate"] not in ELSEWHERE}
    on_topic = [row for row in telling_first if row["topic"] in homes or not homes]
    kept = on_topic[: max(MOST_APPEARANCES, sum(row["increment"] is not None for row in rows))]
    appearances = [
        Appearance(
            **{name: row[name] for name in ("topic", "date", "fate", "increment", "detail", "draft")},
            source=Cite(path=row["path"], lines=(row["first"], row["last"])) if row["path"] else None,
        )
        for row in sorted(kept, key=lambda row: row["date"], reverse=True)
    ]
    best = next(row for row in telling_first if row["key"] == key)
    return StoryHistory(
        key=key,
        title=best["title"],
        url=best["url"],
        appearances=tuple(appearances),
        omitted=len(on_topic) - len(kept),
    )
