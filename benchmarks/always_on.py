"""The always-on figures, with real processes on a real Redis: `python -m benchmarks.always_on [PART...]`.

The parts are latency, burst and soak. It needs Linux, redis-server and an idle machine.
"""

import datetime as dt
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path

import sqlalchemy as sa

from benchmarks.places import E1BRIEF
from benchmarks.stretched import ORIGINAL, empty_workspace, stretched_days
from benchmarks.timing import megabytes
from e1brief.workers.ledger.backlog import ROLES, dead_letters
from e1brief.workers.ledger.tables import notes, work
from e1brief.workers.ledger.work import jobs
from e1brief.workers.workspace.settings import open_workspace
from tests.support.cluster import Cluster
from tests.support.servers import RedisServer, wait_for

BURST = 2_000
BURST_LINES = 60
"""The burst takes the head of each note: whole, 2,000 of them would be five months in one window."""
PATIENCE = 3_600
SOAK_ROUNDS = (15, 30, 45, 60)
"""The memory is reported after each of these."""


@contextmanager
def running(concurrency: int = 1) -> Iterator[Cluster]:
    with tempfile.TemporaryDirectory() as folder:
        root = empty_workspace(Path(folder))
        redis, cluster = RedisServer(root.parent), Cluster(root, root.parent)
        redis.start()
        cluster.env["E1BRIEF_BROKER_URL"] = redis.url
        try:
            cluster.launch("watch", [E1BRIEF, "watch", root])
            for role in ROLES:
                cluster.launch(
                    role, [E1BRIEF, "worker", root, "--role", role, f"--concurrency={concurrency}"]
                )
            cluster.await_roles(topic=open_workspace(root).topics()[0])
            settle(cluster, 0)
            yield cluster
        finally:
            cluster.close()
            redis.kill()


def stretched_notes() -> Iterator[str]:
    return (text for _, text in chain.from_iterable(stretched_days()))


def drop(root: Path, number: int, text: str) -> str:
    """Write a note, and return its path."""
    (root / (path := f"inbox/note-{number}.md")).write_text(text, encoding="utf-8")
    return path


def rated(db: sa.Connection) -> dict[str, dt.datetime]:
    done = sa.select(notes.c.path, work.c.ended).join_from(work, notes, work.c.note == notes.c.id)
    return {
        row.path: row.ended for row in db.execute(done.where(work.c.task == "weigh", work.c.state == "done"))
    }


def settle(cluster: Cluster, count: int) -> None:
    """Wait until that many notes are rated and nothing else is owed, asking seldom."""

    def idle() -> bool:
        time.sleep(1)
        assert not cluster.ask(dead_letters)
        return not cluster.ask(jobs, pending=True) and len(cluster.ask(rated)) >= count

    wait_for(idle, "the queues to drain", PATIENCE)


def seconds_to_rating(cluster: Cluster) -> dict[str, float]:
    """From when each file had been still for `settle_seconds`."""
    still = open_workspace(cluster.root).settings.service.settle_seconds
    ended = cluster.ask(rated)
    return {path: ended[path].timestamp() - (cluster.root / path).stat().st_mtime - still for path in ended}


def latency() -> None:
    with running() as cluster:
        for number, text in enumerate(islice(stretched_notes(), 100)):
            drop(cluster.root, number, text)
            time.sleep(1)
        settle(cluster, 100)
        seconds = sorted(seconds_to_rating(cluster).values())
    print(
        f"settled to rated, 100 whole notes at one a second: median {statistics.median(seconds):.2f} s, "
        f"95% within {seconds[94]:.2f} s, slowest {seconds[-1]:.2f} s"
    )


def burst() -> None:
    texts = ["\n".join(text.split("\n")[:BURST_LINES]) for text in islice(stretched_notes(), BURST)]
    size = statistics.mean(len(text.encode()) for text in texts)
    for concurrency in (1, 2):
        with running(concurrency) as cluster:
            for number, text in enumerate(texts):
                drop(cluster.root, number, text)
            settle(cluster, BURST)
            seconds = seconds_to_rating(cluster).values()
        print(
            f"burst of {BURST} notes of {size / 1e3:.1f} kB, workers a role: {concurrency}: "
            f"{len(seconds)} rated in {max(seconds):.0f} s, {len(seconds) / max(seconds):.0f} a second"
        )


def soak() -> None:
    """Each round replaces the window's notes with a new day's worth."""
    with running() as cluster:
        number, sizes = 0, []
        for day in islice(stretched_days(), max(SOAK_ROUNDS)):
            for file in (cluster.root / "inbox").iterdir():
                file.unlink()
            for _, text in day:
                drop(cluster.root, number := number + 1, text)
            settle(cluster, number)
            sizes.append(sum(map(megabytes, chain.from_iterable(map(cluster.family, cluster.processes)))))
    print(f"soak of {number} notes, memory of all processes:", end=" ")
    print(", ".join(f"{sizes[rounds - 1]:.0f} MB after {rounds} rounds" for rounds in SOAK_ROUNDS))


PARTS = {part.__name__: part for part in (latency, burst, soak)}

if __name__ == "__main__":
    if not shutil.which("redis-server"):
        sys.exit("this benchmark needs redis-server: install it")
    print(f"The notes are stretched from {ORIGINAL}.")
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
