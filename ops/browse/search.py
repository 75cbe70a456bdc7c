"""Searches every story of every brief, in Chinese and English, and gives each one's history.

The index is a private SQLite file that vanishes with the process. It is filled from the briefs, so it
needs no migration and works on a workspace that cannot be written to.
"""

import datetime as dt
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial

from e1brief.ops.browse.cited import cited_text
from e1brief.ops.browse.previews import Previews, past_ranges
from e1brief.ops.browse.query import bare, searchable, words_of
from e1brief.ops.browse.store import open_store
from e1brief.pipeline.filing.placing import stories_of
from e1brief.pipeline.markdown.comments import without_comments
from e1brief.pipeline.stories.queries import keys_of_query
from e1brief.pipeline.text.decode import Unreadable
from e1brief.pipeline.text.display import one_line
from e1brief.pipeline.windows import day_of
from e1brief.schemas.base import Cite
from e1brief.schemas.brief import Brief, Increment, PassedOver
from e1brief.schemas.errors import E1briefError, UsageError
from e1brief.schemas.history import Appearance, StoryHistory
from e1brief.schemas.phrases import Phrase, Said
from e1brief.workers.clock import now
from e1brief.workers.days.archive import StoredBrief
from e1brief.workers.days.folder import FolderStore
from e1brief.workers.workspace.settings import Workspace

MOST_QUERY_CHARACTERS = 500
MOST_APPEARANCES = 12
MOST_TEXT = 3_000
"""How many characters of a story's fullest account are searched."""
# `story` is narrow, and holds a story once however many days and topics repeat it: it is what is scanned.
# A full-text index would need words, and Chinese words are often two characters with no space around.
TABLES = """
CREATE TABLE story (key TEXT, text TEXT, PRIMARY KEY (key, text)) WITHOUT ROWID;
CREATE TABLE alias (alias TEXT, key TEXT, PRIMARY KEY (alias, key)) WITHOUT ROWID;
CREATE TABLE seen (topic, date, draft, key, increment, fate, title, url, detail, phrase, path, first, last);
CREATE INDEX seen_key ON seen (key, topic, date, increment, fate);
CREATE INDEX seen_day ON seen (topic, date);
CREATE INDEX alias_key ON alias (key);
"""
MATCHES = """
SELECT key FROM seen
WHERE key IN (SELECT key FROM story WHERE {words} UNION SELECT key FROM alias WHERE alias IN ({keys}))
  AND topic = coalesce(?, topic)
GROUP BY key
ORDER BY key IN ({keys}) DESC, max(instr(lower(title), ?) > 0) DESC, count(increment) > 0 DESC,
  max(fate != 'off_topic') DESC, max(date) DESC, key
"""
# A story's main key can change from day to day, as when a repository gains a paper.
HISTORY = """
SELECT * FROM seen
WHERE key IN (SELECT key FROM alias WHERE alias = :key UNION SELECT alias FROM alias WHERE key = :key)
  AND topic = coalesce(:topic, topic)
ORDER BY date DESC, topic
"""
ELSEWHERE = ("off_topic", "adjacent")


class StoryIndex:
    """Each search first takes in the briefs that changed. Threads may share it."""

    def __init__(self, previews: Previews) -> None:
        self._previews = previews
        self._lock = threading.Lock()
        self._held: dict[tuple[str, dt.date], StoredBrief | Brief] = {}
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.row_factory = sqlite3.Row
        self._db.executescript(f"PRAGMA journal_mode = OFF; PRAGMA cache_size = -8000; {TABLES}")

    def search(
        self, workspace: Workspace, query: str, topic: str | None = None, limit: int = 30
    ) -> list[StoryHistory]:
        """Find the stories that hold every word of the query, or that it names. Titles count most."""
        if len(query) > MOST_QUERY_CHARACTERS:
            raise UsageError(f"a search is limited to {MOST_QUERY_CHARACTERS} characters")
        query = one_line(query)
        if not (words := words_of(query) or searchable(query).split()):
            return []
        keys = list(dict.fromkeys([*keys_of_query(query), *keys_of_query(bare(query))]))
        matches = MATCHES.format(
            words=" AND ".join(["instr(text, ?)"] * len(words)), keys=",".join("?" * len(keys))
        )
        self.refresh(workspace, [name for name in workspace.topics() if topic in (None, name)])
        found: list[StoryHistory] = []
        shown: set[str] = set()
        with self._lock:
            for (key,) in self._db.execute(matches, [*words, *keys, topic, *keys, words[0]]).fetchall():
                if key not in shown and len(found) < limit:
                    rows = self._db.execute(HISTORY, {"key": key, "topic": topic}).fetchall()
                    shown.update(row["key"] for row in rows)
                    found.append(_history(key, rows))
        return found

    def refresh(self, workspace: Workspace, topics: Sequence[str] = ()) -> None:
        """Index the stored briefs, and the previews of `topics`. A failure is tried again next time."""
        with self._lock, self._db:
            store = open_store(workspace)
            wanted: dict[tuple[str, dt.date], StoredBrief | Brief] = dict(self._previewed(store, topics))
            wanted |= {(stored.topic, stored.date): stored for stored in store.archive.briefs()}
            for day in [day for day, held in self._held.items() if wanted.get(day) != held]:
                self._db.execute("DELETE FROM seen WHERE topic = ? AND date = ?", [day[0], str(day[1])])
                del self._held[day]
            for day in wanted.keys() - self._held.keys():
                with suppress(E1briefError):
                    one = wanted[day]
                    self._add(
                        one if isinstance(one, Brief) else store.archive.load(one),
                        store,
                        draft=isinstance(one, Brief),
                    )
                    self._held[day] = one

    def _previewed(
        self, store: FolderStore, topics: Sequence[str]
    ) -> Iterator[tuple[tuple[str, dt.date], Brief]]:
        """Yield the previews of the latest range of days, and tonight's drafts."""
        for day in (*next(iter(past_ranges(store)), ()), day_of(now(), store.settings)):
            for topic in topics:
                with suppress(E1briefError):
                    if not store.archive.find(topic, day):
                        yield (topic, day), self._previews.brief(store, topic, day)

    def _add(self, brief: Brief, store: FolderStore, *, draft: bool) -> None:
        texts, aliases, seen = [], [], []
        where = brief.topic, brief.date.isoformat(), draft
        lines_of = cache(partial(_lines_of, store, brief))
        for story, increment, fate, detail, said in _stories(brief):
            noted = [
                line
                for one in story.sources[:1]
                for line in lines_of(one.path)[one.lines[0] - 1 : one.lines[1]]
            ]
            key = story.key or story.url or story.title
            texts.append(
                (key, searchable(f"{story.title} {story.url or ''} {said} {' '.join(noted)[:MOST_TEXT]}"))
            )
            aliases += [(alias, key) for alias in (key, *story.keys)]
            cited = (story.sources[0].path, *story.sources[0].lines) if story.sources else (None, None, None)
            phrase = detail.phrase.model_dump_json() if isinstance(detail, Said) else None
            seen.append((*where, key, increment, fate, story.title, story.url, str(detail), phrase, *cited))
        self._db.executemany("INSERT OR IGNORE INTO story VALUES (?, ?)", texts)
        self._db.executemany("INSERT OR IGNORE INTO alias VALUES (?, ?)", aliases)
        self._db.executemany("INSERT INTO seen VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", seen)


def _stories(brief: Brief) -> Iterator[tuple[Increment | PassedOver, int | None, str, str, str]]:
    """Yield each story with its number, its outcome, a line about that, and its other searchable text."""
    for number, told in stories_of(brief):
        points = [point.text for point in told.points]
        yield told, number, told.verdict, told.change or "".join(points[:1]), " ".join(points)
    for passed in brief.passed_over:
        yield passed, None, passed.reason, passed.detail, ""


def _lines_of(store: FolderStore, brief: Brief, path: str | None) -> list[str]:
    """A note's lines. The stories of one that is gone are still found by their titles."""
    with suppress(Unreadable):
        if brief.topic in store.settings.topics and (
            note := cited_text(store, brief.topic, brief.date, path or "")
        ):
            return without_comments(note.text).split("\n")
    return []


def _history(key: str, rows: list[sqlite3.Row]) -> StoryHistory:
    telling_first = sorted(rows, key=lambda row: (row["increment"] is None, row["fate"] in ELSEWHERE))
    # That a story of one topic was off every other is no news.
    homes = {row["topic"] for row in rows if row["fate"] not in ELSEWHERE}
    on_topic = [row for row in telling_first if row["topic"] in homes or not homes]
    kept = on_topic[: max(MOST_APPEARANCES, sum(row["increment"] is not None for row in rows))]
    appearances = [
        Appearance(
            **{name: row[name] for name in ("key", "topic", "date", "fate", "increment", "draft")},
            detail=Said.of(row["detail"], Phrase.model_validate_json(row["phrase"]))
            if row["phrase"]
            else row["detail"],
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
