import datetime as dt

import pytest
from fastapi.testclient import TestClient

from e1brief.ops.metrics import exposition
from e1brief.ops.status import ledger as status_ledger
from e1brief.ops.status.cron import note_run
from e1brief.ops.status.gather import gather_status
from e1brief.ops.web.app import create_app
from e1brief.workers.ledger import heartbeats
from e1brief.workers.workspace.settings import open_workspace
from tests.support.pages import dom, texts
from tests.support.servers import free_port
from tests.support.tonight import DAY, TOPIC

pytestmark = pytest.mark.slow


@pytest.fixture
def ran(e1brief, tonight):
    tonight.drop()
    tonight.close(-60)
    assert e1brief("run", tonight.root).returncode == 0
    return open_workspace(tonight.root)


def test_a_workspace_that_cron_runs_is_healthy_without_workers(e1brief, ran):
    result = e1brief("status", ran.root)
    assert (result.returncode, "run from cron" in result.stdout, "down" in result.stdout) == (0, True, False)
    assert "warning pipeline" not in e1brief("doctor", ran.root).stdout
    assert b"\ne1brief_last_run_timestamp_seconds " in exposition(gather_status(ran))
    page = dom(TestClient(create_app(ran.root), base_url="http://127.0.0.1").get("/operations"))
    assert texts(page, "//*[@id='cron']")
    assert not page.xpath("//*[@class='pill bad']")


@pytest.mark.parametrize(("minutes", "overdue"), [(30, False), (90, True)])
def test_cron_has_an_hour_after_the_cutoff(ran, tonight, minutes, overdue):
    then = gather_status(ran).topics[TOPIC].next_cutoff + dt.timedelta(minutes=minutes)
    assert status_ledger.read_facts(ran, then).overdue[TOPIC] == ((tonight.day + DAY,) if overdue else ())


def test_once_a_watcher_has_run_its_absence_is_an_error_again(ran, cluster):
    cluster.start("watch")
    cluster.await_roles("watcher")
    cluster.stop("watch")
    assert [problem.code for problem in gather_status(ran).problems][:1] == ["all_down"]


@pytest.mark.parametrize("beside", ["a worker", "a broker"])
def test_a_run_by_hand_does_not_hide_that_workers_are_down(site, monkeypatch, beside):
    if beside == "a broker":
        monkeypatch.setenv("E1BRIEF_BROKER_URL", f"redis://127.0.0.1:{free_port()}")
    else:
        with site.ledger.writing() as db:
            heartbeats.beat(db, "jay")
    note_run(site.root)
    with site.ledger.writing() as db:
        heartbeats.remove_heartbeat(db, "jay")
    assert "all_down" in [problem.code for problem in gather_status(site.workspace()).problems]
