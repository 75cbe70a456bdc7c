"""Times the page on 140 days of invented briefs: `python -m benchmarks.web`.

It reports processor time, so that other work on the machine matters little.
"""

import datetime as dt
import random
import resource
import statistics
import tempfile
import time
from pathlib import Path

from fastapi.testclient import TestClient

from e1brief.ops.web.app import create_app
from e1brief.workers.ledger.story_index import INDEX_FILE
from tests.support.briefs import DAY, DOCUMENT, NOTE, a_brief, a_passed_over
from tests.support.shelves import put, shelve

DAYS, STORIES_A_DAY, NOTES_A_DAY = 140, 600, 12
TOPICS = ("storage", "networks", "compilers")
WORDS = ["cache", "缓存", "调度", *(f"term{number}x" for number in range(3_000))]
PATHS = (
    "/search?q=2602.00300",
    "/search?q=缓存",
    "/search?q=term",
    "/",
    f"/briefs/storage/{DAY}",
    "/briefs/storage",
    "/feeds/storage.atom",
    "/metrics",
)


def fill(root: Path) -> None:
    chance = random.Random(1)
    put(root, "e1brief.toml", "".join(f"[topics.{topic}]\n" for topic in TOPICS))
    put(root, DOCUMENT, "# Storage\n")
    put(root, NOTE, "text\n")
    for age in range(DAYS):
        day = DAY - dt.timedelta(age)
        for number in range(NOTES_A_DAY):
            put(root, f"inbox/jay/{day}T09{number:02}-note.md", "text\n")
        stories = [
            a_passed_over(
                number, "off_topic" if number % 6 else "minor", title=" ".join(chance.sample(WORDS, 8))
            )
            for number in range(age * STORIES_A_DAY, (age + 1) * STORIES_A_DAY)
        ]
        for topic in TOPICS:
            shelve(root, a_brief(8, topic=topic, date=day, passed_over=stories))


def seconds(client: TestClient, path: str) -> float:
    start = time.process_time()
    client.get(path).raise_for_status()
    return time.process_time() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        fill(Path(folder))
        client, restarted = (
            TestClient(create_app(Path(folder), Path(folder, INDEX_FILE)), base_url="http://127.0.0.1")
            for _ in range(2)
        )
        print(f"{DAYS} days, {len(TOPICS)} topics, {DAYS * STORIES_A_DAY} stories")
        print(f"{'the first search':<32}{seconds(client, '/search?q=cache'):8.1f} s")
        print(f"{'the same with the index kept':<32}{seconds(restarted, '/search?q=cache'):8.1f} s")
        print(f"{'the index':<32}{Path(folder, INDEX_FILE).stat().st_size / 2**20:8.0f} MB")
        for path in PATHS:
            print(f"{path:<32}{statistics.median(seconds(client, path) for _ in range(5)) * 1000:8.0f} ms")
        print(f"{'peak memory':<32}{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:8.0f} MB")


if __name__ == "__main__":
    main()
