"""`serve`: the whole pipeline in one command, with no server to install."""

import json
import os
import re
import resource
import shutil
import signal
import sys
from contextlib import suppress

import httpx
import pytest

from e1brief.workers.clock import now
from e1brief.workers.days.progress import progress_of, put_progress
from e1brief.workers.ledger.backlog import dead_letters
from e1brief.workers.ledger.briefs import brief_records
from e1brief.workers.ledger.drafts import load_draft
from e1brief.workers.ledger.heartbeats import BEAT_SECONDS, all_heartbeats, roles_alive
from e1brief.workers.ledger.story_index import INDEX_FILE
from e1brief.workers.ledger.work import jobs
from e1brief.workers.ledger.workspace_copy import settings_in_force
from tests.support.bots import chat_bot
from tests.support.servers import free_port, wait_for
from tests.support.tonight import DAY, TOPIC, statuses

pytestmark = pytest.mark.slow


def test_it_runs_once_restarts_after_sigkill_and_stops_cleanly(tonight, cluster, e1brief):
    tonight.drop(0, 1, day=tonight.day - DAY)
    paths = tonight.drop(2, 3, 4)
    cluster.start("serve")
    cluster.await_roles()
    second = e1brief("serve", tonight.root)
    assert (second.returncode, "already running" in second.stderr) == (1, True)

    cluster.kill("serve")
    wait_for(lambda: not cluster.family("serve"), "the children to die")
    paths += tonight.drop(5, 6)
    tonight.close(3)
    cluster.start("serve")

    brief = wait_for(tonight.brief, "the brief")
    assert statuses(brief) == dict.fromkeys(paths, "read")
    assert tonight.published() == [tonight.markdown().name]
    assert cluster.stop("serve") == 0
    wait_for(lambda: not cluster.family("serve"), "the children to end")
    assert '"stopped"' in cluster.log("serve")
    assert all("event" in event for event in cluster.events("serve"))


@pytest.mark.parametrize("broker", [None, "redis_server"])
def test_idle_workers_end_and_hanging_notes_hold_up_no_other(tonight, cluster, e1brief, request, broker):
    def rated():
        return len(cluster.ask(jobs, task="weigh", state="done"))

    if broker:
        cluster.env["E1BRIEF_BROKER_URL"] = request.getfixturevalue(broker).url
    cluster.plant("read.hold", "inbox/stuck/")
    cluster.start("serve")
    cluster.await_roles()
    tonight.drop(0, 1, agent="stuck")
    wait_for(lambda: len(cluster.struck("read.hold")) == 2, "two notes to hang")
    tonight.drop(2, 3)
    wait_for(lambda: rated() == 2, "the other notes", 30)
    assert [job.attempts for job in cluster.ask(jobs, task="read", state="running")] == [1, 1]

    cluster.lift("read.hold")
    cluster.await_rest()
    assert rated() == 4
    status = json.loads(e1brief("status", tonight.root, "--json").stdout)
    assert status["healthy"]
    assert [(role["up"], role["workers"]) for role in status["roles"].values()] == [(True, 1)] * 5
    cluster.await_staged(tonight.drop(4))
    assert cluster.stop("serve") == 0
    assert not cluster.ask(roles_alive)
    assert not [event for event in cluster.events("serve") if event["level"] == "error"]


def test_on_postgresql_a_part_that_dies_is_started_again(tonight, cluster, postgres_url):
    def watcher():
        return next(beat.process for beat in cluster.ask(all_heartbeats) if beat.role == "watcher")

    cluster.use_database(postgres_url)
    cluster.start("serve")
    cluster.await_roles()
    first = watcher()
    os.kill(int(first.rpartition(":")[2]), signal.SIGKILL)
    cluster.await_staged(tonight.drop(0))
    assert watcher() != first
    assert [event["part"] for event in cluster.events("serve") if event["level"] == "error"] == ["watcher"]


def test_it_uses_redis_when_given_one_and_serves_the_page(tonight, cluster, redis_server):
    port = free_port()
    cluster.env["E1BRIEF_BROKER_URL"] = redis_server.url
    cluster.start("serve", port=port)
    cluster.await_roles()
    paths = tonight.drop()
    cluster.await_staged(paths)
    tonight.close(2)

    assert statuses(wait_for(tonight.brief, "the brief")) == dict.fromkeys(paths, "read")
    assert redis_server.client.info("commandstats")["cmdstat_lpush"]["calls"] >= 3 * len(paths)
    assert httpx.get(f"http://127.0.0.1:{port}/healthz", timeout=60, trust_env=False).status_code == 200
    assert cluster.stop("serve") == 0
    wait_for(lambda: not cluster.family("serve"), "the children to end")


def test_the_page_runs_only_while_it_is_read_and_keeps_its_search_index(tonight, cluster):
    def get(route):
        return httpx.get(cluster.page_url() + route, timeout=60, trust_env=False).raise_for_status().text

    def form_key_in(html):
        return re.search(r'name="key" value="(\w+)"', html)[1]

    draft = f"briefs/inference/{tonight.day}"
    impatient = "from e1brief.ops.cli import main, service; service.PAGE_QUIET_SECONDS = 1; main.main()"
    cluster.launch("serve", [sys.executable, "-c", impatient, "serve", tonight.root, "--port=0"])
    cluster.await_roles()
    cluster.await_staged(tonight.drop())
    cluster.await_rest()
    standing = set(cluster.family("serve"))

    found, form_key = get("search?q=arxiv"), form_key_in(get(draft))
    assert "card result" in found
    [page] = set(cluster.family("serve")) - standing
    polled = ("healthz", "site.css", "icon.svg")
    wait_for(lambda: all(map(get, polled)) and page not in cluster.family("serve"), "the polled page to end")
    cluster.await_rest()

    indexed = (tonight.root / INDEX_FILE).read_bytes()
    assert get("search?q=arxiv") == found
    assert form_key_in(get(draft)) == form_key
    assert (tonight.root / INDEX_FILE).read_bytes() == indexed
    assert cluster.stop("serve") == 0
    assert not [event for event in cluster.events("serve") if event["level"] == "error"]


def test_the_page_starts_even_while_the_workspace_is_away(tonight, cluster):
    cluster.start("serve")
    cluster.await_roles()
    cluster.await_rest()
    address, away = cluster.page_url(), tonight.root.with_name("away")
    tonight.root.rename(away)
    try:
        assert httpx.get(f"{address}healthz", timeout=60, trust_env=False).json() == {"status": "ok"}
    finally:
        shutil.rmtree(tonight.root, ignore_errors=True)
        away.rename(tonight.root)


def test_no_role_passes_for_able_while_redis_is_away(tonight, cluster, redis_server, e1brief):
    def are_able():
        return not any(beat.problem for beat in cluster.ask(all_heartbeats))

    def asked_without_the_broker():
        status = json.loads(e1brief("status", tonight.root, "--json").stdout)
        errors = {problem["code"] for problem in status["problems"] if problem["severity"] == "error"}
        return e1brief("alive", tonight.root, "--role", "jay").returncode, errors

    cluster.env["E1BRIEF_BROKER_URL"] = redis_server.url
    cluster.start("serve")
    cluster.await_roles()
    cluster.await_rest()
    redis_server.kill()
    wait_for(lambda: not are_able(), "the heartbeats to say so")
    assert asked_without_the_broker() == (1, {"worker_problem"})

    redis_server.start()
    wait_for(are_able, "the heartbeats to recover")
    assert asked_without_the_broker() == (0, set())


def test_broken_settings_keep_the_old_ones_in_force_and_say_so(tonight, cluster):
    def problem():
        return next((beat.problem for beat in cluster.ask(all_heartbeats) if beat.role == "watcher"), None)

    tonight.top = "max_increments = 4"
    tonight.save()
    cluster.start("watch")
    cluster.await_roles("watcher")
    tonight.write("e1brief.toml", "cutoff = 25:61")
    assert "e1brief.toml" in wait_for(problem, "the complaint")
    assert "previous settings stay in force" in cluster.log("watch")
    cluster.await_taken(tonight.drop(0))
    assert cluster.ask(settings_in_force).max_increments == 4

    tonight.top = "max_increments = 5"
    tonight.save()
    wait_for(lambda: cluster.ask(settings_in_force).max_increments == 5 and not problem(), "the new settings")


def test_a_missed_cutoff_alerts_and_the_brief_is_pushed_once_across_a_restart(tonight, cluster):
    def settled():
        return not any(cluster.ask(jobs, pending=True, role=role) for role in ("stephen", "watcher"))

    with chat_bot() as bot:
        tonight.tables = f'[service]\ngrace_seconds = 0\n[[deliveries]]\nkind = "feishu"\nurl = "{bot.url}"\n'
        tonight.save()
        tonight.drop()
        cluster.start("watch")
        cluster.await_roles("watcher")
        with cluster.ledger.writing() as db:
            progress = progress_of(db, TOPIC)
            put_progress(db, TOPIC, progress.model_copy(update={"since": progress.since - DAY}))
        tonight.close(-60)
        assert "missed its cutoff" in str(wait_for(lambda: bot.requests, "the alert")[0].json)

        cluster.start("stephen")
        wait_for(lambda: len(bot.requests) == 2 and settled(), "the push")
        assert tonight.brief()["increments"][0]["title"][:8] in str(bot.requests[1].json)
        assert cluster.stop("watch") == 0
        cluster.start("run")
        assert cluster.processes["run"].wait(90) == 0
        assert len(bot.requests) == 2


def test_notes_that_fail_hang_or_kill_their_worker_become_dead_letters(tonight, cluster, e1brief):
    tonight.tables = "[service]\nattempts = 2\ntask_seconds = 4\n"
    tonight.save()
    faults = {"read.kill": "note-0.md", "match.raise": "note-1.md", "weigh.hold": "note-2.md"}
    for fault, name in faults.items():
        cluster.plant(fault, name)
    paths = tonight.drop(0, 1, 2, 3, 4)
    cluster.start("serve")
    cluster.await_roles()
    # The first death is noticed when its lease runs out. The second need not take as long.
    wait_for(lambda: len(cluster.struck("read.kill")) == 2, "the second death")
    cluster.end_leases("jay")
    wait_for(lambda: len(cluster.ask(dead_letters)) == 3, "three dead letters")

    failed = e1brief("failed", tonight.root, "--json")
    assert failed.returncode == 1
    assert {letter["path"]: (letter["role"], letter["error"]) for letter in json.loads(failed.stdout)} == {
        paths[0]: ("jay", "its worker died"),
        paths[1]: ("spark", "RuntimeError: a planted fault"),
        paths[2]: ("flyp", "it took more than 4 s"),
    }
    assert [len(cluster.struck(fault)) for fault in faults] == [2, 2, 2]

    tonight.close(-1)
    brief = wait_for(tonight.brief, "the brief")
    assert list(statuses(brief).values()) == ["failed"] * 3 + ["read"] * 2
    assert all(
        path.rpartition("/")[2] in tonight.markdown().read_text(encoding="utf-8") for path in paths[:3]
    )

    def late_in_the_draft():
        draft = cluster.ask(load_draft, TOPIC)
        return {note.path for note in draft.notes if note.late and note.status == "read"}

    for fault in faults:
        cluster.lift(fault)
    assert e1brief("retry", tonight.root, paths[0]).stdout == "Queued again: 1.\n"
    assert e1brief("retry", tonight.root).stdout == "Queued again: 2.\n"
    wait_for(lambda: late_in_the_draft() == set(paths[:3]), "tomorrow's draft to take them")
    assert e1brief("failed", tonight.root).returncode == 0


def test_a_full_disk_loses_nothing_and_leaves_no_half_written_file(tonight, cluster):
    """A limit on file size makes the kernel refuse writes as a full disk does, and needs no privilege."""

    def limit(size):
        for _ in range(2):  # The second round finds the workers that were started during the first.
            for pid in cluster.family("serve"):
                with suppress(ProcessLookupError):
                    resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    def two_beats_are_missed():
        return (now() - cluster.ask(all_heartbeats)[0].at).total_seconds() > 2 * BEAT_SECONDS

    paths = tonight.drop(0, 1, 2)
    cluster.start("serve")
    cluster.await_roles()
    cluster.await_staged(paths)
    limit(1)
    paths += tonight.drop(3, 4, 5)
    wait_for(two_beats_are_missed, "every write to the ledger to fail")
    limit(resource.RLIM_INFINITY)
    cluster.await_staged(paths)

    # Now the disk fills up after the brief is decided, while its files are being written.
    cluster.plant("render.hold")
    tonight.close(-1)
    wait_for(lambda: cluster.struck("render.hold"), "the brief to be decided")
    limit(1_000)
    cluster.lift("render.hold")
    wait_for(two_beats_are_missed, "the writes to fail")
    assert not tonight.published()
    assert not list(tonight.root.glob(".e1brief/briefs/*"))
    limit(resource.RLIM_INFINITY)

    assert statuses(wait_for(tonight.brief, "the brief", 60)) == dict.fromkeys(paths, "read")
    assert len(cluster.ask(brief_records)) == 1
    assert not cluster.ask(dead_letters)
    wait_for(lambda: tonight.published() == [tonight.markdown().name], "the draft's name to go")
