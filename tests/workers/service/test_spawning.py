"""Every process is spawned, as on macOS, so that none inherits anything from its parent."""

from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from e1brief.workers.ledger.backlog import dead_letters
from e1brief.workers.ledger.heartbeats import all_heartbeats
from tests.support.servers import wait_for
from tests.support.services import Server, post, rss
from tests.support.tonight import statuses

pytestmark = pytest.mark.slow


@pytest.fixture
def cluster(cluster):
    cluster.env["START_METHOD"] = "spawn"
    return cluster


def commands_of(cluster, name):
    for pid in cluster.family(name):
        with suppress(OSError):
            yield Path(f"/proc/{pid}/cmdline").read_text()


def spawned_by(library, cluster, name):
    return sum(f"from {library}.spawn import" in command for command in commands_of(cluster, name))


def can_work(cluster, role):
    return any(beat.role == role and not beat.problem for beat in cluster.ask(all_heartbeats) or ())


def test_serve_with_celery_collects_a_large_feed_and_publishes(tonight, cluster, redis_server):
    cluster.env |= {"E1BRIEF_BROKER_URL": redis_server.url, "no_proxy": "127.0.0.1"}
    with Server() as blog:
        blog.routes["/feed"] = rss(post("Long", text="word " * 20_000))
        tonight.tables = f'[[sources]]\nkind = "feed"\nurl = "{blog.url}/feed"\n'
        tonight.save()
        cluster.start("serve")
        cluster.await_roles()
        assert httpx.get(f"{cluster.page_url()}healthz", timeout=60, trust_env=False).status_code == 200
        collected = wait_for(lambda: next(tonight.root.glob("inbox/jay/*-feed-*.md"), None), "the feed")
    paths = [*tonight.drop(0, 1, 2), str(collected.relative_to(tonight.root))]
    cluster.await_staged(paths)
    tonight.close(2)

    assert statuses(wait_for(tonight.brief, "the brief")) == dict.fromkeys(paths, "read")
    # The watcher, the page, and the workers for notes and for the brief with a child each, at the least.
    assert spawned_by("multiprocessing", cluster, "serve") >= 4
    assert spawned_by("billiard", cluster, "serve") >= 2
    assert sum("tests.support.faulty" in command for command in commands_of(cluster, "serve")) == 1
    assert {"read", "match", "weigh"} <= {event.get("task") for event in cluster.events("serve")}
    assert cluster.stop("serve") == 0
    wait_for(lambda: not cluster.family("serve"), "the children to end")


def test_a_spawned_child_keeps_the_time_limit_and_ends_with_its_worker(tonight, cluster, redis_server):
    cluster.env["E1BRIEF_BROKER_URL"] = redis_server.url
    tonight.tables = "[service]\ntask_seconds = 1\nattempts = 1\n"
    tonight.save()
    cluster.plant("read.hold")
    cluster.start("watch", "jay")
    cluster.await_roles("watcher", "jay")
    tonight.drop(0)

    [letter] = wait_for(lambda: cluster.ask(dead_letters), "the time limit")
    assert "more than 1 s" in letter.error
    cluster.kill("jay")
    wait_for(lambda: not cluster.family("jay"), "the child to end")


@pytest.mark.parametrize("obstacle", ["a broken child", "no Redis"])
def test_a_worker_is_alive_only_once_it_can_perform_a_task(tonight, cluster, redis_server, e1brief, obstacle):
    cluster.env["E1BRIEF_BROKER_URL"] = redis_server.url
    if obstacle == "no Redis":
        redis_server.kill()
    else:
        cluster.plant("start.raise")
    cluster.start("jay")
    wait_for(lambda: cluster.struck("start.raise") or "Cannot connect" in cluster.log("jay"), "a failure")
    wait_for(lambda: cluster.ask(all_heartbeats), "a heartbeat")
    result = e1brief("alive", tonight.root, "--role", "jay")
    assert (result.returncode, "can perform no task" in result.stderr) == (1, True)

    if obstacle == "no Redis":
        redis_server.start()
    else:
        cluster.lift("start.raise")
    wait_for(lambda: can_work(cluster, "jay"), "the worker to recover")
    assert e1brief("alive", tonight.root, "--role", "jay").returncode == 0
