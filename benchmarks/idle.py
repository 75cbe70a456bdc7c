"""What `serve` costs with nothing to do, and how soon it wakes: `python -m benchmarks.idle [ledger|redis]`.

Exits 1 past a limit. It needs Linux, and redis-server for the second part.
"""

import datetime as dt
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from itertools import islice, product
from pathlib import Path

import httpx

from benchmarks.always_on import drop, rated, seconds_to_rating, settle
from benchmarks.places import E1BRIEF
from benchmarks.stretched import ORIGINAL, empty_workspace, stretched_days, write
from benchmarks.timing import megabytes, processor_seconds
from e1brief.pipeline.notes.cards import CARD_MARK
from e1brief.pipeline.windows import DAY, day_of, local
from e1brief.workers.clock import now
from e1brief.workers.ledger.briefs import brief_records
from e1brief.workers.workspace.settings import open_workspace
from tests.support.cluster import Cluster
from tests.support.servers import RedisServer, wait_for

HISTORY_DAYS = 14
OLD_DAYS, OLD_NOTES_A_DAY, OLD_CARDS_A_DAY = 365, 12, 18
NOTES = 5
IDLE_SECONDS = 20
MOST_SHARE = 0.02
MOST_MEGABYTES = 180
MOST_SECONDS = 1


def come_to_rest(cluster: Cluster) -> None:
    settle(cluster, 0)
    cluster.await_rest()
    time.sleep(2)  # Their processor time is added to their parent's only when it has noticed.


def is_light(cluster: Cluster, when: str) -> bool:
    before = sum(map(processor_seconds, cluster.family("serve")))
    time.sleep(IDLE_SECONDS)
    family = cluster.family("serve")
    share, size = (sum(map(processor_seconds, family)) - before) / IDLE_SECONDS, sum(map(megabytes, family))
    print(f"  {when}: {len(family)} processes, {share:.1%} of a core, {size:.0f} MB", flush=True)
    return share <= MOST_SHARE and size <= MOST_MEGABYTES


def wakes_in_time(cluster: Cluster, texts: list[str]) -> bool:
    """Each note finds no worker running."""
    paths = []
    for number, text in enumerate(texts, len(cluster.ask(rated))):
        paths.append(drop(cluster.root, number, text))
        settle(cluster, number + 1)
        come_to_rest(cluster)
    seconds = [taken for path, taken in seconds_to_rating(cluster).items() if path in paths]
    print(f"  rated from rest: median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s")
    return max(seconds) <= MOST_SECONDS


def publish_after(cluster: Cluster, days: list[list[tuple[str, str]]]) -> None:
    """Put these days in the inbox, the last of them today, and move the cutoff to now."""
    settings, file = open_workspace(cluster.root).settings, cluster.root / "e1brief.toml"
    for age, notes in enumerate(reversed(days)):
        for path, text in notes:
            write(cluster.root / path.replace("{day}", str(day_of(now(), settings) - DAY * age)), text)
    time.sleep(2 * settings.service.settle_seconds)
    settle(cluster, 0)
    cutoff = local(now() + dt.timedelta(seconds=3), settings)
    others = [line for line in file.read_text().splitlines() if not line.startswith("cutoff")]
    file.write_text("\n".join([f'cutoff = "{cutoff:%H:%M:%S}"', *others]))
    wait_for(lambda: len(cluster.ask(brief_records)) >= len(settings.topics), "the briefs", 600)
    come_to_rest(cluster)


def add_old_notes(cluster: Cluster) -> None:
    """What an idle service does for a note does not depend on its size, so these are one line each."""
    today = day_of(now(), open_workspace(cluster.root).settings)
    rated_before = len(cluster.ask(rated))
    for age, number in product(range(OLD_DAYS), range(OLD_NOTES_A_DAY)):
        day = today - DAY * (HISTORY_DAYS + 1 + age)
        write(cluster.root / f"inbox/old/{day}T09{number:02}-note.md", f"Note {number} of {day}.\n")
    settle(cluster, rated_before + OLD_DAYS * OLD_NOTES_A_DAY)
    come_to_rest(cluster)


def add_old_cards(cluster: Cluster) -> None:
    for number in range(1, OLD_DAYS * OLD_CARDS_A_DAY + 1):
        text = f"# Paper {number}\n\n{CARD_MARK}\n\n- **TLDR**: {f'It has finding {number}. ' * 12}\n"
        write(cluster.root / f"paper_cards/{1000 + number}-2501-{number:05}.md", text)


def measure(broker: str) -> bool:
    print(f"serve, with jobs from {'Redis' if broker == 'redis' else 'the ledger'}:")
    *days, another = islice(stretched_days(), HISTORY_DAYS + 1)
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        root = empty_workspace(Path(folder))
        cluster = Cluster(root, root.parent)
        if broker == "redis":
            redis = RedisServer(root.parent)
            redis.start()
            stack.callback(redis.kill)
            cluster.env["E1BRIEF_BROKER_URL"] = redis.url
        stack.enter_context(closing(cluster)).launch("serve", [E1BRIEF, "serve", root, "--port=0"])
        cluster.await_roles(topic=open_workspace(root).topics()[0])
        come_to_rest(cluster)
        passed = [is_light(cluster, "after its start")]
        passed.append(wakes_in_time(cluster, [text for _, text in another[:NOTES]]))
        publish_after(cluster, days)
        passed.append(is_light(cluster, f"after {sum(map(len, days))} more notes and a night's briefs"))
        add_old_cards(cluster)
        add_old_notes(cluster)
        passed.append(is_light(cluster, "after the notes and cards of a year"))
        passed.append(wakes_in_time(cluster, [text for _, text in another[NOTES : 2 * NOTES]]))
        httpx.get(f"{cluster.page_url()}healthz", timeout=60, trust_env=False).raise_for_status()
        is_light_with_page = is_light(cluster, "with the page started by a health check")
        # With both Celery and the web framework loaded, the figure is given but is not held to the limit.
        passed.append(is_light_with_page or broker == "redis")
    return all(passed)


if __name__ == "__main__":
    print(f"The notes are stretched from {ORIGINAL}.")
    sys.exit(False in [measure(broker) for broker in sys.argv[1:] or ("ledger", "redis")])
