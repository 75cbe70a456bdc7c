"""Searches every story of every brief, in Chinese and English, and gives each one's history."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from e1brief.ops.browse.indexing import previewed_days, stored_days, update_index
from e1brief.ops.browse.previews import Previews
from e1brief.ops.browse.query import keys_of, words_of
from e1brief.ops.browse.store import open_store
from e1brief.schemas.base import Cite
from e1brief.schemas.errors import UsageError
from e1brief.schemas.history import Appearance, StoryHistory
from e1brief.schemas.phrases import Phrase, Said
from e1brief.workers.code_version import code_version
from e1brief.workers.ledger.story_index import IndexFile, Sighting
from e1brief.workers.workspace.settings import Workspace

MOST_QUERY_CHARACTERS = 500
MOST_APPEARANCES = 12
ELSEWHERE = ("off_topic", "adjacent")


class StoryIndex:
    """Each search first takes in the briefs that changed. Threads may share it."""

    def __init__(self, previews: Previews, file: Path | None = None) -> None:
        """Without a `file` to keep the index in, nothing is written to the workspace."""
        self._previews = previews
        self._index = IndexFile(file, f"{version('e1brief')} {code_version()}" if file else "")

    def search(
        self, workspace: Workspace, query: str, topic: str | None = None, limit: int = 30
    ) -> list[StoryHistory]:
        """Find the stories that hold every word of the query, or that it names. Titles count most."""
        if len(query) > MOST_QUERY_CHARACTERS:
            raise UsageError(f"a search is limited to {MOST_QUERY_CHARACTERS} characters")
        if not (words := words_of(query)):
            return []
        found: list[StoryHistory] = []
        shown: set[str] = set()
        with self._index.transaction() as index:
            store = open_store(workspace)
            days = previewed_days(store, self._previews, topic) | stored_days(store, self._previews, topic)
            update_index(index, days, topic)
            for key in index.matches(words, keys_of(query), topic):
                if key not in shown and len(found) < limit:
                    sightings = index.history(key, topic)
                    shown.update(one.key for one in sightings)
                    found.append(_history(key, sightings))
        return found

    def index_stored_briefs(self, workspace: Workspace) -> None:
        """Do now most of the work that the first search would otherwise wait for."""
        with self._index.transaction() as index:
            update_index(index, stored_days(open_store(workspace), self._previews, None), None)


def _history(key: str, sightings: Sequence[Sighting]) -> StoryHistory:
    telling_first = sorted(sightings, key=lambda one: (one.increment is None, one.fate in ELSEWHERE))
    # That a story of one topic was off every other is no news.
    homes = {one.topic for one in sightings if one.fate not in ELSEWHERE}
    on_topic = [one for one in telling_first if one.topic in homes or not homes]
    kept = on_topic[: max(MOST_APPEARANCES, sum(one.increment is not None for one in sightings))]
    best = next(one for one in telling_first if one.key == key)
    return StoryHistory(
        key=key,
        title=best.title,
        url=best.url,
        appearances=tuple(map(_appearance, sorted(kept, key=lambda one: one.date, reverse=True))),
        omitted=len(on_topic) - len(kept),
    )


def _appearance(seen: Sighting) -> Appearance:
    return Appearance(
        **{name: getattr(seen, name) for name in ("key", "topic", "date", "fate", "increment", "draft")},
        detail=Said.of(seen.detail, Phrase.model_validate_json(seen.phrase)) if seen.phrase else seen.detail,
        source=Cite(path=seen.path, lines=(seen.first, seen.last)) if seen.path else None,
    )
