"""PostgreSQL as it is run: behind PgBouncer, and restarted."""

import psycopg
import pytest
import sqlalchemy as sa

from e1brief.ops.doctor.services import check_ledger
from e1brief.workers.ledger.connection import LedgerError, find_ledger, open_ledger
from e1brief.workers.ledger.heartbeats import all_heartbeats, beat
from e1brief.workers.service.once import run_once
from e1brief.workers.workspace.settings import open_workspace
from tests.support.servers import PostgresServer, pgbouncer, wait_for
from tests.support.tonight import statuses

pytestmark = pytest.mark.slow

IDLE_LIMIT = "SHOW idle_in_transaction_session_timeout"


@pytest.mark.parametrize("mode", ["session", "transaction"])
def test_a_night_runs_through_pgbouncer(tonight, postgres_url, monkeypatch, mode):
    tonight.tables = "[service]\nsettle_seconds = 0\n"
    paths = tonight.drop(0, 1, 2)
    tonight.close(-2)
    with pgbouncer(postgres_url, mode) as url:
        monkeypatch.setenv("E1BRIEF_DATABASE_URL", url)
        assert not run_once(open_workspace(tonight.root)).failures
    assert statuses(tonight.brief()) == dict.fromkeys(paths, "read")


def test_clients_that_share_a_session_leave_nothing_in_it(tmp_path, postgres_url, monkeypatch):
    with pgbouncer(postgres_url, "transaction", sessions=1) as url:
        monkeypatch.setenv("E1BRIEF_DATABASE_URL", url)
        with open_ledger(tmp_path) as one, open_ledger(tmp_path) as other, find_ledger(tmp_path) as reader:
            # The driver would prepare a statement on its sixth use, under the same name for both.
            for ledger in (one, other) * 7:
                with ledger.writing() as db:
                    beat(db, "jay")
                    assert db.exec_driver_sql(IDLE_LIMIT).scalar() == "30s"
            with pytest.raises(LedgerError, match="read-only"), reader.writing() as db:
                beat(db, "tom")
        with psycopg.connect(url) as stranger:
            assert stranger.execute(IDLE_LIMIT).fetchone() == ("0",)


def test_processes_wait_for_a_database_that_is_away_but_not_for_one_that_refuses(tonight, cluster, e1brief):
    with PostgresServer() as server:
        server.stop()
        cluster.use_database(f"{server.address}/postgres")
        cluster.start("jay", "watch")
        wait_for(
            lambda: all("waiting for" in cluster.log(name) for name in cluster.processes), "both to wait"
        )
        server.start()
        cluster.await_roles("jay", "watcher")
        assert len(cluster.ask(all_heartbeats)) == 2

        mistyped = {"E1BRIEF_DATABASE_URL": f"{server.address}/mistyped"}
        result = e1brief("worker", tonight.root, "--role", "jay", env=mistyped)
        assert (result.returncode, "does not exist" in result.stderr) == (1, True)


def test_doctor_says_that_a_role_may_not_create_the_tables(tonight, postgres_url, monkeypatch):
    name = postgres_url.rpartition("/")[2]
    url = sa.make_url(postgres_url).set(username=name)
    monkeypatch.setenv("E1BRIEF_DATABASE_URL", url.render_as_string(hide_password=False))
    tonight.close(-2)
    with psycopg.connect(postgres_url, autocommit=True) as admin:
        admin.execute("REVOKE CREATE ON SCHEMA public FROM PUBLIC")  # The default since PostgreSQL 15.
        admin.execute(f"CREATE ROLE {name} LOGIN")
        [refused] = check_ledger(open_workspace(tonight.root))
        admin.execute(f"GRANT CREATE ON SCHEMA public TO {name}")
    [allowed] = check_ledger(open_workspace(tonight.root))
    assert (refused.level, allowed.level) == ("error", "ok")
    assert "may not create tables" in refused.text
