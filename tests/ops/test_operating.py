"""What an operator sees of real processes, and what reaches the chat group."""

import datetime as dt
import json
from types import SimpleNamespace

import httpx
import pytest
from fastapi.testclient import TestClient
from prometheus_client.parser import text_string_to_metric_families

from e1brief.ops.web.app import create_app
from e1brief.workers.clock import now
from e1brief.workers.ledger import deliveries
from e1brief.workers.ledger.backlog import ROLES
from e1brief.workers.ledger.connection import open_ledger
from e1brief.workers.ledger.lag import sample_lag
from tests.support.bots import KEY, chat_bot
from tests.support.pages import dom, start_web, texts
from tests.support.servers import wait_for
from tests.support.tonight import TOPIC

pytestmark = pytest.mark.slow


def look(e1brief, cluster, web):
    """flyp and the cutoff, as `status`, /metrics and the page each tell it."""
    result = e1brief("status", cluster.root, "--json", env=cluster.env)
    status = json.loads(result.stdout)
    metrics = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(httpx.get(f"{web}/metrics", timeout=60).text)
        for sample in family.samples
    }
    page = dom(httpx.get(f"{web}/operations", timeout=60))
    row, flyp = "//*[@data-role='flyp']", status["roles"]["flyp"]
    return SimpleNamespace(
        exit_code=result.returncode,
        status=status,
        up=[flyp["up"], metrics["e1brief_worker_up", "flyp"] == 1, texts(page, f"{row}//span")[0] == "up"],
        depth=[
            flyp["depth"],
            metrics["e1brief_queue_depth", "flyp"],
            int(texts(page, f"{row}//*[@class='depth']")[0]),
        ],
        lag=[
            flyp["lag_seconds"],
            metrics["e1brief_queue_lag_seconds", "flyp"],
            float(page.xpath(f"{row}//@data-seconds")[0]),
        ],
        at_risk=[
            status["topics"][TOPIC]["at_risk"],
            metrics["e1brief_cutoff_at_risk", TOPIC] == 1,
            texts(page, f"//*[@data-topic='{TOPIC}']/header/span") == ["at risk"],
        ],
    )


def test_a_stopped_workers_lag_rises_everywhere_and_recovers(e1brief, cluster, tonight, redis_server):
    def seen(what, condition):
        return wait_for(lambda: condition(view := look(e1brief, cluster, web)) and view, what, 120)

    cluster.env["E1BRIEF_BROKER_URL"] = redis_server.url
    cluster.start("watch", *ROLES)
    web = start_web(cluster)
    cluster.await_roles()
    seen("health", lambda view: view.exit_code == 0 and not any(view.at_risk))

    cluster.stop("flyp")
    paths = tonight.drop(0, 1, 2)
    first = seen("the notes to wait for flyp", lambda view: view.depth == [3, 3, 3])
    later = look(e1brief, cluster, web)
    assert (later.exit_code, later.up, later.at_risk) == (1, [False] * 3, [True] * 3)
    assert all(0 < before < after for before, after in zip(first.lag, later.lag, strict=True))
    assert later.status["topics"][TOPIC]["risks"] == ["flyp is down"]

    cluster.start("flyp")
    cluster.await_staged(paths)
    mended = seen("recovery", lambda view: view.exit_code == 0 and all(view.up))
    assert (mended.depth, mended.lag, mended.at_risk) == ([0] * 3, [0] * 3, [False] * 3)

    redis_server.kill()
    without = look(e1brief, cluster, web)
    assert (without.exit_code, without.status["broker"]["state"], without.at_risk) == (1, "down", [True] * 3)


@pytest.fixture
def bot(tonight):
    with chat_bot() as running:
        tonight.tables = (
            f'[service]\ngrace_seconds = 0\n[[deliveries]]\nkind = "feishu"\nurl = "{running.url}"\n'
        )
        yield running


def pushed(bot):
    return [request.json["content"]["text"] for request in bot.requests]


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_brief_is_pushed_once_whatever_runs_or_replays_afterwards(
    e1brief, tonight, bot, database, request, tmp_path
):
    env = {"E1BRIEF_DATABASE_URL": request.getfixturevalue("postgres_url")} if database != "sqlite" else {}
    tonight.drop()
    tonight.close(-60)
    reissue = ["replay", tonight.root, "--date", tonight.day, "--out", tmp_path / "out", "--publish"]
    for command in (
        ["run", tonight.root],
        reissue,
        ["run", tonight.root],
        ["status", tonight.root, "--json"],
    ):
        result = e1brief(*command, env=env)
        assert result.returncode == 0, result.stderr
        assert KEY not in result.stdout + result.stderr
        assert len(pushed(bot)) == 1
    assert pushed(bot)[0].endswith(f"/briefs/{TOPIC}/{tonight.day}")
    assert json.loads(result.stdout)["deliveries"]["feishu"]["last_sent"]


def test_lag_is_sampled_and_plotted_on_postgresql(tonight, postgres_url, monkeypatch):
    monkeypatch.setenv("E1BRIEF_DATABASE_URL", postgres_url)
    with open_ledger(tonight.root) as ledger:
        sample_lag(ledger, now() - dt.timedelta(minutes=10))
    page = dom(TestClient(create_app(tonight.root), base_url="http://127.0.0.1").get("/operations"))
    assert [line.count("M") for line in page.xpath("//path[@class='line']/@d")] == [2] * len(ROLES)


def test_a_missed_cutoff_alerts_while_stephen_is_down(cluster, tonight, bot):
    tonight.save()
    cluster.start("watch")
    cluster.await_roles("watcher")
    tonight.close(2)
    wait_for(lambda: bot.requests and not cluster.ask(deliveries.unsent), "the alert")
    assert [text.splitlines()[0] for text in pushed(bot)] == [
        f"The E1 brief of {TOPIC} for {tonight.day} missed its cutoff"
    ]
    assert KEY not in cluster.log("watch")
