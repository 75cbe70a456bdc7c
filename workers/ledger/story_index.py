"""The search index of stories. It is a SQLite file of its own, whichever database holds the ledger.

All that it holds comes from the briefs, so it has no migrations: a file that is damaged, or that other code
has written, is thrown away.
"""

import sqlite3
import threading
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from e1brief.schemas.errors import E1briefError
from e1brief.workers.workspace.layout import STATE_FOLDER

INDEX_FILE = f"{STATE_FOLDER}/search.db"

# A search scans `account`, which holds a text once however many days and topics repeat it.
# A full-text index would need words, and Chinese words are often two characters with no space around.
_TABLES = """
CREATE TABLE day (topic, date, version, PRIMARY KEY (topic, date));
CREATE TABLE account (key TEXT, checksum, text TEXT, UNIQUE (key, checksum));
CREATE TABLE alias (alias TEXT, key TEXT, topic, date, PRIMARY KEY (alias, key, topic, date)) WITHOUT ROWID;
CREATE TABLE seen (
  topic, date, draft, key TEXT, increment, fate, title, url, detail, phrase, path, first, last, checksum
);
CREATE INDEX seen_key ON seen (key, topic, date, increment, fate);
CREATE INDEX seen_day ON seen (topic, date);
CREATE INDEX alias_key ON alias (key);
"""
_MATCHES = """
SELECT key FROM seen
WHERE key IN (SELECT key FROM account WHERE {words} UNION SELECT key FROM alias WHERE alias IN ({keys}))
  AND topic = coalesce(?, topic)
GROUP BY key
ORDER BY key IN ({keys}) DESC, max(instr(lower(title), ?) > 0) DESC, count(increment) > 0 DESC,
  max(fate != 'off_topic') DESC, max(date) DESC, key
"""
# A story's main key can change from day to day, as when a repository gains a paper.
_HISTORY = """
SELECT * FROM seen
WHERE key IN (SELECT key FROM alias WHERE alias = :key UNION SELECT alias FROM alias WHERE key = :key)
  AND topic = coalesce(:topic, topic)
ORDER BY date DESC, topic
"""
_UNUSED_ACCOUNT = """
DELETE FROM account WHERE key = ?1 AND checksum = ?2
  AND NOT EXISTS (SELECT 1 FROM seen WHERE key = ?1 AND checksum = ?2)
"""

TopicDay = tuple[str, str]
"""A topic and a date in ISO form."""


class Sighting(NamedTuple):
    """What became of one story on one topic's day."""

    topic: str
    date: str
    draft: bool
    key: str
    increment: int | None
    fate: str
    title: str
    url: str | None
    detail: str
    phrase: str | None
    """The JSON from which `detail` can be said in another language."""
    path: str | None = None
    first: int = 0
    last: int = 0


class IndexedStory(NamedTuple):
    sighting: Sighting
    text: str
    """The text in which a query's words are looked for."""
    aliases: Sequence[str]


class IndexTransaction:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def versions(self) -> dict[TopicDay, str]:
        """Give the version with which each day was added."""
        return {(topic, date): version for topic, date, version in self._db.execute("SELECT * FROM day")}

    def add(self, day: TopicDay, version: str, stories: Sequence[IndexedStory]) -> None:
        sums = [(story, zlib.crc32(story.text.encode())) for story in stories]
        accounts = [(story.sighting.key, checksum, story.text) for story, checksum in sums]
        aliases = [(alias, story.sighting.key, *day) for story in stories for alias in story.aliases]
        seen = [(*story.sighting, checksum) for story, checksum in sums]
        self._db.execute("INSERT INTO day VALUES (?, ?, ?)", (*day, version))
        self._db.executemany("INSERT OR IGNORE INTO account VALUES (?, ?, ?)", accounts)
        self._db.executemany("INSERT OR IGNORE INTO alias VALUES (?, ?, ?, ?)", aliases)
        self._db.executemany(f"INSERT INTO seen VALUES ({_marks(len(Sighting._fields) + 1)})", seen)

    def remove(self, day: TopicDay) -> None:
        used = self._db.execute("SELECT key, checksum FROM seen WHERE topic = ? AND date = ?", day).fetchall()
        self._db.execute("DELETE FROM day WHERE topic = ? AND date = ?", day)
        self._db.execute("DELETE FROM seen WHERE topic = ? AND date = ?", day)
        aliases = [(key, *day) for key, _ in used]
        self._db.executemany("DELETE FROM alias WHERE key = ? AND topic = ? AND date = ?", aliases)
        self._db.executemany(_UNUSED_ACCOUNT, used)

    def matches(self, words: Sequence[str], keys: Sequence[str], topic: str | None) -> list[str]:
        """List the keys of the stories that hold every word or have one of `keys`, the best first."""
        query = _MATCHES.format(words=" AND ".join(["instr(text, ?)"] * len(words)), keys=_marks(len(keys)))
        return [key for (key,) in self._db.execute(query, [*words, *keys, topic, *keys, words[0]])]

    def history(self, key: str, topic: str | None) -> list[Sighting]:
        """List the story's sightings under any of its keys, the newest first."""
        return [Sighting(*row[:-1]) for row in self._db.execute(_HISTORY, {"key": key, "topic": topic})]


class IndexFile:
    """Opens the index when it is first needed. Threads may share it, but processes may not."""

    def __init__(self, file: Path | None, code_version: str) -> None:
        """Without a `file`, the index is a temporary one that vanishes with the process."""
        self._file = file
        self._format = zlib.crc32(f"{_TABLES}{code_version}".encode()) >> 1
        self._lock = threading.Lock()
        self._db: sqlite3.Connection | None = None

    @contextmanager
    def transaction(self) -> Iterator[IndexTransaction]:
        with self._lock:
            try:
                with self._connection() as db:
                    yield IndexTransaction(db)
            except sqlite3.DatabaseError as error:
                self._discard()
                advice = f"Search again to rebuild it, or else delete {INDEX_FILE}"
                raise E1briefError(f"the search index failed: {error}. {advice}") from error

    def _connection(self) -> sqlite3.Connection:
        if self._db is None:
            self._db = self._connect()
            if self._db.execute("PRAGMA user_version").fetchone()[0] != self._format:
                self._discard()
                self._db = self._connect()
                self._db.executescript(f"{_TABLES} PRAGMA user_version = {self._format};")
            self._db.execute("PRAGMA cache_size = -8000")
        return self._db

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(self._file or "", check_same_thread=False)

    def _discard(self) -> None:
        if self._db:
            self._db.close()
        self._db = None
        if self._file:
            with suppress(OSError):
                self._file.unlink()


def _marks(count: int) -> str:
    return ", ".join("?" * count)
