import pytest

from e1brief.workers.clock import now
from e1brief.workers.ledger.clock_steps import follow_clock, last_step
from e1brief.workers.ledger.connection import open_ledger
from e1brief.workers.ledger.heartbeats import beat, roles_alive
from e1brief.workers.ledger.pauses import pause, seconds_left
from e1brief.workers.ledger.work import NewJob, abandoned, add_job, jobs, start_job


@pytest.fixture(params=["sqlite", "postgresql"])
def ledger(request, tmp_path, monkeypatch):
    if request.param == "postgresql":
        monkeypatch.setenv("E1BRIEF_DATABASE_URL", request.getfixturevalue("postgres_url"))
    with open_ledger(tmp_path) as opened:
        yield opened


def test_leases_back_offs_and_pauses_last_as_long_after_a_step_back(ledger, clock):
    follow_clock(ledger)
    with ledger.writing() as db:
        pause(db, "example.org", 600)
        beat(db, "jay")
        waiting = add_job(db, NewJob("noon", delay=300))
        ready = add_job(db, NewJob("prune"))
        running = start_job(db, id=add_job(db, NewJob("draft", topic="t")).id)
    clock.step(hours=-1)
    follow_clock(ledger)
    with ledger.reading() as db:
        assert last_step(db).seconds == pytest.approx(3600, abs=30)
        assert seconds_left(db, "example.org") == pytest.approx(600, abs=30)
        assert (jobs(db, id=waiting.id)[0].due - now()).total_seconds() == pytest.approx(300, abs=30)
        assert [job.id for job in jobs(db, startable=True)] == [ready.id]
        assert (abandoned(db), roles_alive(db)) == ([], {"jay"})
        clock.step(seconds=20)
        assert ([job.id for job in abandoned(db)], roles_alive(db)) == ([running.id], set())
