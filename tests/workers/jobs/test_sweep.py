"""Messages are hints. These use fakeredis over TCP, so that Celery's own transport talks to it."""

import datetime as dt
import json
import threading
from base64 import b64decode

import pytest
import redis
from fakeredis import TcpFakeServer

from e1brief.workers.clock import now
from e1brief.workers.jobs.celery_app import CeleryBroker
from e1brief.workers.jobs.runner import perform
from e1brief.workers.jobs.sweep import sweep
from e1brief.workers.ledger.tables import work
from e1brief.workers.ledger.work import jobs, start_job
from e1brief.workers.roles.intake.scanner import Scanner
from tests.support.servers import free_port

LONG_AGO = now() - dt.timedelta(minutes=5)


@pytest.fixture
def queue(site):
    with TcpFakeServer(("127.0.0.1", 0)) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        url = f"redis://127.0.0.1:{server.server_address[1]}/0"
        site.broker = CeleryBroker(url)
        yield redis.Redis.from_url(url)
        site.close()
        server.shutdown()


@pytest.fixture
def job(tonight, site):
    tonight.drop(0)
    Scanner().scan(site)
    return state_of_read(site)


def state_of_read(site):
    with site.ledger.reading() as db:
        return jobs(db, task="read")[0]


def backdate(site, column):
    with site.ledger.writing() as db:
        db.execute(work.update().where(work.c.task == "read"), {column: LONG_AGO})


@pytest.mark.slow
def test_a_message_is_json_on_the_roles_queue_and_holds_only_an_id(queue, job):
    message = json.loads(queue.lindex("jay", 0))
    assert message["content-type"] == "application/json"
    assert json.loads(b64decode(message["body"]))[:2] == [[job.id], {}]


@pytest.mark.slow
def test_a_repeated_message_does_nothing(site, queue, job):
    assert [perform(site, id=job.id, startable=True) for _ in range(2)] == [True, False]
    assert queue.llen("spark") == 1


@pytest.mark.slow
def test_a_lost_message_is_sent_again_but_a_waiting_one_is_not(site, queue, job):
    backdate(site, "sent")
    sweep(site)
    assert queue.llen("jay") == 1
    queue.flushall()
    sweep(site)
    assert queue.llen("jay") == 1
    assert state_of_read(site).sent > job.sent


def test_a_job_whose_lease_ran_out_is_owed_again_and_the_attempt_counts(site, job):
    with site.ledger.writing() as db:
        start_job(db, id=job.id, startable=True)
    backdate(site, "due")
    sweep(site)
    again = state_of_read(site)
    assert (again.state, again.attempts, again.error) == ("waiting", 1, "its worker died")


def test_with_redis_down_notes_are_still_taken(tonight, site):
    site.broker = CeleryBroker(f"redis://127.0.0.1:{free_port()}/0")
    tonight.drop(0)
    Scanner().scan(site)
    sweep(site)
    assert state_of_read(site).state == "waiting"
