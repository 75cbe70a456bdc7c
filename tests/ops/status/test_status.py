import datetime as dt
import json
import signal
import subprocess
import sys

import pytest

from e1brief.ops.status.gather import gather_status
from e1brief.ops.status.table import status_tables, terminal
from e1brief.workers.clock import now
from e1brief.workers.days.progress import progress_of, put_progress
from e1brief.workers.ledger import heartbeats, tables, work
from e1brief.workers.ledger.backlog import ROLES
from e1brief.workers.outside.delivery import outbox
from e1brief.workers.roles.intake.first_start import begin_topics
from e1brief.workers.roles.intake.scanner import Scanner
from e1brief.workers.roles.publishing.noon import check_noon
from tests.support.bots import KEY, chat_bot
from tests.support.briefs import a_brief
from tests.support.servers import free_port
from tests.support.shelves import put, shelve
from tests.support.tonight import DAY, TOPIC, take


def status_of(site, but=()):
    """With every process beating, but these."""
    with site.ledger.writing() as db:
        db.execute(tables.heartbeats.delete())
        for role in {*ROLES, "watcher"} - set(but):
            heartbeats.beat(db, role)
    return gather_status(site.workspace())


def codes(status):
    return [problem.code for problem in status.problems]


def test_a_workspace_that_was_never_served_gets_an_answer_and_no_ledger(e1brief, storage):
    shelve(storage.root, a_brief(4))
    put(storage.root, "inbox/tom/2026-03-10-storage-e1prep.md", "Our own brief is no agent's note.")
    result = e1brief("status", storage.root, "--json")
    status = json.loads(result.stdout)
    assert (result.returncode, result.stderr, status["healthy"]) == (1, "", False)
    assert [problem["code"] for problem in status["problems"]] == ["never_served", "at_risk"]
    assert status["topics"]["storage"]["last_brief"]["increments"] == 4
    assert status["agents"] == {"jay": {"last_note": "2026-03-10T09:30:00+08:00", "silent": False}}
    assert not (storage.root / ".e1brief" / "ledger.db").exists()


def test_status_imports_nothing_that_it_does_not_need(e1brief, site):
    take(site)
    result = e1brief("status", site.root, "--json", env={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in result.stderr.splitlines()}
    heavy = "alembic apprise celery fastapi feedparser httpx jinja2 mcp pyromark redis watchdog"
    assert "sqlalchemy" in loaded
    assert loaded.isdisjoint(heavy.split())


def test_a_running_pipeline_is_healthy_and_counts_tonights_candidates(site, tonight):
    tonight.drop()
    take(site)
    with site.ledger.writing() as db:
        db.execute(tables.work.update().values(due=now()))
    take(site)
    status = status_of(site)
    topic = status.topics[TOPIC]
    assert (status.healthy, status.problems, topic.at_risk) == (True, (), False)
    assert (topic.notes, topic.clears_in_seconds) == (len(tonight.texts), 0)
    assert topic.candidates >= 3
    assert status.roles["jay"].throughput_per_minute == len(tonight.texts) / 5
    assert topic.next_cutoff == dt.datetime.combine(tonight.day, dt.time(22), tonight.zone)


def test_depth_includes_running_work_and_lag_is_the_age_of_the_oldest(site, tonight):
    tonight.drop(0, 1, 2)
    Scanner().scan(site)
    with site.ledger.writing() as db:
        first = work.jobs(db, role="jay")[0]
        db.execute(tables.work.update().filter_by(id=first.id).values(owed=now() - dt.timedelta(hours=1)))
        work.start_job(db, id=first.id, pending=True)
    status = status_of(site)
    assert (status.roles["jay"].depth, status.roles["jay"].running) == (3, 1)
    assert 3600 <= status.roles["jay"].lag_seconds < 3900
    assert status.topics[TOPIC].risks == ("jay is stalled",)


@pytest.mark.parametrize(("down", "at_risk"), [("jay", False), ("stephen", True), ("watcher", True)])
def test_with_no_note_waiting_only_some_stopped_parts_endanger_the_cutoff(site, down, at_risk):
    take(site)
    status = status_of(site, but=[down])
    assert not status.healthy
    assert status.topics[TOPIC].risks == ((f"{down} is down",) if at_risk else ())


def test_a_backlog_too_long_for_the_time_left_is_a_risk(site, tonight):
    tonight.close(600)
    take(site)
    with site.ledger.writing() as db:
        for note in range(300):
            work.add_job(db, work.NewJob("read", note=note))
    topic = status_of(site).topics[TOPIC]
    assert topic.clears_in_seconds > 600
    assert topic.risks == ("the backlog will not clear in time",)


def test_days_past_their_cutoff_without_a_brief_are_overdue(site, tonight):
    take(site)
    begin_topics(site, site.settings(), now())
    with site.ledger.writing() as db:
        put_progress(db, TOPIC, progress_of(db, TOPIC).model_copy(update={"next_day": tonight.day - 2 * DAY}))
    status = status_of(site)
    assert status.topics[TOPIC].overdue == (tonight.day - 2 * DAY, tonight.day - DAY)
    assert codes(status) == ["overdue", "at_risk"]


def test_the_noon_check_shows_until_the_silent_agent_writes(site, tonight):
    tonight.drop(0, day=tonight.day - 2 * DAY, agent="spark")
    take(site)
    check_noon(site.ledger, site.settings(), now())
    assert (status_of(site).healthy, codes(status_of(site))) == (True, ["silent_agents", "thin_at_noon"])
    tonight.drop(1, agent="spark")
    take(site)
    assert "silent_agents" not in codes(status_of(site))


def test_redis_being_down_is_said_without_its_password(site, monkeypatch):
    take(site)
    monkeypatch.setenv("E1BRIEF_BROKER_URL", f"redis://:{KEY}@127.0.0.1:{free_port()}/0")
    status = status_of(site)
    assert status.problems[0].message == "Redis is down (no connection)."
    assert status.topics[TOPIC].at_risk
    assert KEY not in status.model_dump_json()


def test_a_damaged_ledger_still_gets_an_answer(storage):
    put(storage.root, ".e1brief/ledger.db", "not a database " * 100)
    status = gather_status(storage)
    assert (status.ledger.state, codes(status)) == ("down", ["ledger_down", "at_risk"])


def test_broken_settings_are_a_problem_once_served_and_a_wrong_call_before(e1brief, site, storage):
    take(site)
    for root, exit_code in ((site.root, 1), (storage.root, 2)):
        put(root, "e1brief.toml", "cutof = 1")
        result = e1brief("status", root)
        assert result.returncode == exit_code
        assert "cutof" in result.stdout + result.stderr


def test_a_failing_channel_is_a_warning_that_names_no_address(site, tonight):
    with chat_bot() as bot:
        tonight.tables += f'[[deliveries]]\nkind = "wecom"\nurl = "{bot.url}"\n'
        tonight.save()
        take(site)
        bot.answers.append((200, {"errcode": 93000}))
        outbox.enqueue_brief(site.ledger, site.workspace().settings, a_brief(), now())
        outbox.send_due(site.ledger, site.workspace().settings, now())
    status = status_of(site)
    assert (status.healthy, codes(status), status.deliveries["wecom"].failing) == (
        True,
        ["delivery_failing"],
        1,
    )
    assert KEY not in status.model_dump_json()


def test_names_from_outside_stay_text_in_the_table(storage, capsys):
    put(storage.root, "inbox/[bold]a\x1b[2J/note.md", "text")
    terminal().print(status_tables(gather_status(storage)))
    assert "[bold]a [2J" in capsys.readouterr().out


@pytest.mark.slow
def test_watch_prints_a_line_of_json_each_time_until_interrupted(storage):
    # A test run in the background passes on an ignored SIGINT, which a terminal does not.
    as_in_a_terminal = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    command = [sys.executable, "-c", f"{as_in_a_terminal}; from e1brief.ops.cli.main import main; main()"]
    with subprocess.Popen(
        [*command, "status", storage.root, "--watch", "--json"], stdout=subprocess.PIPE
    ) as process:
        try:
            first, second = (json.loads(process.stdout.readline())["time"] for _ in range(2))
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 1
        finally:
            process.kill()
    assert first < second
