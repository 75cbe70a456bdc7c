"""The watcher and five Celery workers on a real Redis, through every fault that we plan for."""

import random
import signal

import pytest

from e1brief.workers.ledger.backlog import ROLES, backlogs, dead_letters
from e1brief.workers.ledger.briefs import brief_records
from e1brief.workers.ledger.drafts import draft_summaries
from e1brief.workers.ledger.heartbeats import all_heartbeats
from e1brief.workers.ledger.tables import work
from e1brief.workers.ledger.work import jobs
from tests.support.servers import wait_for
from tests.support.tonight import statuses

pytestmark = pytest.mark.slow
QUICK = "[service]\nsettle_seconds = 0.2\n"


@pytest.fixture
def cluster(cluster, redis_server, tonight):
    tonight.tables = QUICK
    tonight.save()
    cluster.env["E1BRIEF_BROKER_URL"] = redis_server.url
    return cluster


def the_one_whole_brief(tonight, cluster, paths):
    brief = wait_for(tonight.brief, "the brief", 60)
    wait_for(
        lambda: (
            not any(cluster.ask(jobs, pending=True, task=task) for task in ("publish", "write", "derive"))
        ),
        "the chores",
    )
    assert statuses(brief) == dict.fromkeys(paths, "read")
    assert brief["increments"]
    assert tonight.published() == [tonight.markdown().name]
    assert len(cluster.ask(brief_records)) == 1
    assert not list(tonight.root.rglob("*.tmp"))
    assert not cluster.ask(dead_letters)
    return brief


def test_live_equals_replay_in_any_order_with_doubled_messages_and_two_coordinators(
    tonight, cluster, e1brief
):
    order = random.Random(5).sample(range(len(tonight.texts)), len(tonight.texts))
    paths = tonight.drop(*order[:3])
    cluster.plant("send.twice")
    cluster.plant("decide.hold")
    cluster.start("watch", *ROLES, "stephen-2")
    cluster.await_roles()
    for number in order[3:]:
        paths += tonight.drop(number, agent=f"agent-{number % 2}")
    cluster.await_staged(paths)
    tonight.close(2)
    replayed = tonight.replayed(e1brief)

    # Take the lease from the first coordinator, as if it had stalled, so that both decide the day.
    wait_for(lambda: cluster.struck("decide.hold"), "a coordinator")
    with cluster.ledger.writing() as db:
        db.execute(work.update().where(work.c.task == "publish").values(state="waiting", sent=None))
    wait_for(lambda: len(set(cluster.struck("decide.hold"))) > 1, "the other coordinator")
    cluster.lift("decide.hold")

    brief = the_one_whole_brief(tonight, cluster, paths)
    assert brief["increments"] == replayed["increments"]
    assert brief["passed_over"] == replayed["passed_over"]
    assert cluster.struck("send.twice")
    done = [
        event for event in cluster.events("jay") if event["event"] == "task done" and event["note"] in paths
    ]
    assert sorted(event["note"] for event in done) == sorted(paths)
    assert {event["task"] for event in done} == {"read"}
    assert [cluster.stop(name) for name in ("watch", "jay", "stephen")] == [0, 0, 0]


def kill_at(cluster, *victims):
    """SIGKILL each process once it is held in mid-work, and start it again."""
    for name, fault in victims:
        wait_for(lambda fault=fault: cluster.struck(fault), f"{name} to be at work", 60)
        cluster.kill(name)
        wait_for(lambda name=name: not cluster.family(name), f"the children of {name} to die")
        cluster.lift(fault)
        cluster.end_leases(name, "watcher")
        cluster.start(name)


def test_sigkill_of_every_process_in_mid_work_loses_nothing(tonight, cluster):
    cluster.start("watch", *ROLES)
    cluster.await_roles()
    for fault, text in {"intake": "note-0", "read": "note-1", "match": "note-2", "weigh": "note-3"}.items():
        cluster.plant(f"{fault}.hold", f"{text}.md")
    paths = tonight.drop(0)
    kill_at(cluster, ("watch", "intake.hold"))
    paths += tonight.drop(3)
    kill_at(cluster, ("flyp", "weigh.hold"))
    paths += tonight.drop(2)
    kill_at(cluster, ("spark", "match.hold"))
    cluster.plant("draft.hold")
    paths += tonight.drop(1, 4, 5)
    kill_at(cluster, ("jay", "read.hold"), ("tom", "draft.hold"))
    cluster.await_staged(paths)
    wait_for(
        lambda: [draft.notes for draft in cluster.ask(draft_summaries).values()] == [6], "tom's draft", 60
    )

    cluster.plant("decide.hold")
    cluster.plant("link.hold", "e1prep.md")
    tonight.close(2)
    kill_at(cluster, ("stephen", "decide.hold"))
    (writer,) = wait_for(lambda: cluster.struck("link.hold"), "the brief to be half written", 60)
    kill_at(cluster, ("watch" if int(writer) in cluster.family("watch") else "stephen", "link.hold"))
    the_one_whole_brief(tonight, cluster, paths)


def test_a_scheduler_killed_between_marking_and_sending_delays_nothing_for_good(
    tonight, cluster, redis_server
):
    cluster.start("watch")
    cluster.await_roles("watcher")
    paths = tonight.drop()
    cluster.await_taken(paths)
    assert cluster.stop("watch") == 0
    redis_server.client.flushall()

    cluster.plant("send.hold")
    cluster.start("scheduler")
    kill_at(cluster, ("scheduler", "send.hold"))
    cluster.start("jay", "spark", "flyp")
    cluster.await_staged(paths)

    tonight.close(-1)
    cluster.start("watch", "stephen")
    the_one_whole_brief(tonight, cluster, paths)


def test_redis_flushed_restarted_and_down_at_the_cutoff_loses_nothing(tonight, cluster, redis_server):
    cluster.start("watch", *ROLES[1:])
    cluster.await_roles("watcher", *ROLES[1:])
    paths = tonight.drop(0, 1, 2)
    wait_for(lambda: redis_server.client.llen("jay") == 3, "three messages")
    redis_server.client.flushall()
    cluster.start("jay")
    cluster.await_staged(paths)

    redis_server.client.flushall()
    paths += tonight.drop(3)
    cluster.await_staged(paths)

    redis_server.kill()
    paths += tonight.drop(4, 5)
    cluster.await_taken(paths)
    assert cluster.ask(backlogs)["jay"].depth == 2
    redis_server.start()
    cluster.await_staged(paths)

    redis_server.kill()
    tonight.tables = f"{QUICK}grace_seconds = 3\n"
    paths += tonight.drop(6)
    tonight.close(2)
    brief = the_one_whole_brief(tonight, cluster, paths)
    assert "role_behind" in [notice["code"] for notice in brief["notices"]]


def test_with_roles_and_the_watcher_down_the_brief_is_whole_and_says_so(tonight, cluster, e1brief):
    cluster.start("watch", "jay", "stephen")
    cluster.await_roles("watcher", "jay", "stephen")
    paths = tonight.drop(0, 1, 2, 3)
    wait_for(lambda: cluster.ask(backlogs)["spark"].depth == 4, "spark's queue to fill")
    cluster.kill("watch")
    paths += tonight.drop(4, 5)
    tonight.close(-1)
    replayed = tonight.replayed(e1brief)
    cluster.start("watch")
    wait_for(lambda: cluster.ask(jobs, task="publish"), "the cutoff")
    cluster.stop("watch")

    brief = wait_for(tonight.brief, "the brief", 60)
    assert statuses(brief) == dict.fromkeys(paths, "read")
    assert brief["increments"] == replayed["increments"]
    said = " ".join(notice["text"] for notice in brief["notices"] if notice["code"] == "role_down")
    assert [role for role in ROLES[:4] if role in said] == ["spark", "flyp", "tom"]
    assert "spark was down" in tonight.markdown().read_text(encoding="utf-8")


def test_on_postgresql_only_the_watcher_needs_the_folder(tonight, cluster, postgres_url, tmp_path, e1brief):
    elsewhere = tmp_path / "another-host"
    elsewhere.mkdir()
    cluster.use_database(postgres_url)
    cluster.start(*ROLES, root=elsewhere)
    cluster.start("watch")
    cluster.await_roles()
    paths = tonight.drop()
    cluster.await_staged(paths)
    tonight.close(2)
    replayed = tonight.replayed(e1brief)

    brief = the_one_whole_brief(tonight, cluster, paths)
    assert brief["increments"] == replayed["increments"]
    assert not list(elsewhere.iterdir())
    assert not (tonight.root / ".e1brief" / "ledger.db").exists()


def test_a_worker_that_gives_up_exits_1_and_one_that_is_interrupted_exits_0(cluster, redis_server):
    cluster.start("jay")
    wait_for(lambda: any(not beat.problem for beat in cluster.ask(all_heartbeats) or ()), "jay to be ready")
    cluster.processes["jay"].send_signal(signal.SIGINT)
    assert cluster.processes["jay"].wait(60) == 0

    redis_server.client.set("jay", "another program's value under the name of the queue")
    cluster.start("jay")
    assert cluster.processes["jay"].wait(60) == 1
    assert "the Celery worker of jay gave up" in cluster.log("jay")
