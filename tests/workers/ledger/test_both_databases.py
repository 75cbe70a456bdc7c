import datetime as dt
import importlib
import pkgutil
import subprocess
import sys
import threading

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import e1brief.workers.ledger as package
from e1brief.schemas.errors import UsageError
from e1brief.workers.clock import now
from e1brief.workers.days.gather import draft_brief
from e1brief.workers.ledger import work
from e1brief.workers.ledger.backlog import backlogs, dead_letters, retry
from e1brief.workers.ledger.backup import back_up, restore_backup
from e1brief.workers.ledger.blobs import digest_of, get_blob
from e1brief.workers.ledger.briefs import find_brief, load_brief
from e1brief.workers.ledger.connection import SCHEMA, Ledger, LedgerError, find_ledger, open_ledger
from e1brief.workers.ledger.documents import get_snapshot
from e1brief.workers.ledger.frozen import load_document, load_inputs, load_state
from e1brief.workers.ledger.retention import prune
from e1brief.workers.ledger.tables import metadata
from e1brief.workers.ledger.work import NewJob, add_job, fail, finish, start_job
from e1brief.workers.service.once import run_once
from e1brief.workers.workspace.settings import open_workspace
from tests.support.servers import empty_database
from tests.support.tonight import DAY, TOPIC, take


@pytest.fixture(autouse=True, params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def database(request, monkeypatch):
    if request.param == "postgresql":
        monkeypatch.setenv("E1BRIEF_DATABASE_URL", request.getfixturevalue("postgres_url"))


@pytest.fixture
def ledger(tmp_path):
    with open_ledger(tmp_path) as opened:
        yield opened


def test_the_migrations_make_the_declared_tables(ledger):
    for module in pkgutil.iter_modules(package.__path__):
        importlib.import_module(f"{package.__name__}.{module.name}")
    assert ledger.schema() == SCHEMA
    with ledger.reading() as db:
        assert compare_metadata(MigrationContext.configure(db), metadata) == []


@pytest.mark.slow
def test_many_processes_can_create_it_at_once(tmp_path):
    script = (
        "import sys, pathlib, alembic.command\n"
        "from e1brief.workers.ledger.connection import open_ledger\n"
        "print(flush=True); input(); open_ledger(pathlib.Path(sys.argv[1]))"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    processes = [subprocess.Popen([sys.executable, "-c", script, tmp_path], **pipes) for _ in range(4)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.write(b"\n")
        process.stdin.close()
    assert [process.wait() for process in processes] == [0] * 4


def test_reading_only_creates_nothing_and_refuses_writes(tmp_path):
    assert find_ledger(tmp_path) is None
    assert list(tmp_path.iterdir()) == []
    open_ledger(tmp_path).close()
    files = sorted(tmp_path.rglob("*"))
    with find_ledger(tmp_path) as reader:
        with reader.reading() as db:
            assert backlogs(db)["jay"].depth == 0
        with pytest.raises(LedgerError), reader.writing() as db:
            add_job(db, NewJob("prune"))
    assert sorted(tmp_path.rglob("*")) == files


def test_a_ledger_from_a_later_version_is_refused(ledger, tmp_path):
    with ledger.writing() as db:
        db.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(UsageError, match="newer e1brief"):
        open_ledger(tmp_path)


def test_of_many_workers_one_gets_the_job(ledger):
    with ledger.writing() as db:
        job = add_job(db, NewJob("prune"))
        assert add_job(db, NewJob("prune")) is None
    claims = []

    def compete():
        with ledger.writing() as db:
            claims.append(start_job(db, id=job.id, startable=True))

    threads = [threading.Thread(target=compete) for _ in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [each.attempts for each in claims if each] == [1]
    assert len(claims) == 8


def test_lag_counts_running_work_and_throughput_counts_finished(ledger):
    with ledger.writing() as db:
        first, second, _ = (add_job(db, NewJob("draft", topic=topic)) for topic in "abc")
        finish(db, start_job(db, id=first.id, startable=True))
        start_job(db, id=second.id, startable=True)
        tom = backlogs(db)["tom"]
    assert (tom.depth, tom.running, tom.oldest, tom.done) == (2, 1, second.owed, 1)
    assert 0 <= tom.seconds_each < 60


def test_retries_are_bounded_except_for_publishing(ledger):
    with ledger.writing() as db:
        for task in ("derive", "publish"):
            job = add_job(db, NewJob(task, topic=TOPIC))
            for _ in range(2):
                fail(db, start_job(db, id=job.id, pending=True), "it broke", 2)
        (letter,) = dead_letters(db)
        assert (letter.task, letter.attempts, letter.error) == ("derive", 2, "it broke")
        assert (retry(db, [letter.id]), retry(db, [letter.id])) == (1, 0)
        assert [(job.task, job.attempts) for job in work.jobs(db)] == [("publish", 2), ("derive", 0)]


@pytest.fixture
def two_briefs(tonight, site):
    tonight.drop(day=tonight.day - DAY)
    tonight.write(f"inbox/jay/{tonight.day - DAY}T1000-lunch.md", "Noodles again.\n")
    run_once(open_workspace(tonight.root))
    tonight.close(-1)
    run_once(open_workspace(tonight.root))


@pytest.mark.usefixtures("two_briefs")
def test_a_backup_is_a_whole_ledger_in_one_file(tonight, site, tmp_path):
    target = tmp_path / "backups" / "copy.db"
    back_up(site.ledger, target)
    assert list(target.parent.iterdir()) == [target]
    with pytest.raises(UsageError, match="never overwrites"):
        back_up(site.ledger, target)
    with (
        Ledger(sa.URL.create("sqlite", database=str(target))) as copy,
        copy.reading() as there,
        site.ledger.reading() as here,
    ):
        record = find_brief(here, TOPIC, tonight.day - DAY)
        assert find_brief(there, TOPIC, record.date) == record
        assert load_inputs(there, record) == load_inputs(here, record)


@pytest.mark.usefixtures("two_briefs")
@pytest.mark.parametrize("into", ["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def test_a_backup_is_restored_into_either_database_and_work_goes_on(tonight, site, tmp_path, into, request):
    url = sa.URL.create("sqlite", database=str(tmp_path / "new" / "ledger.db"))
    if into == "postgresql":
        server = request.getfixturevalue("postgres_server")
        url = sa.make_url(empty_database(server)).set(drivername="postgresql+psycopg")
    back_up(site.ledger, backup := tmp_path / "copy.db")
    with Ledger(url) as restored:
        restore_backup(backup, restored)
        with pytest.raises(UsageError, match="never overwritten"):
            restore_backup(backup, restored)
        with restored.writing() as there, site.ledger.reading() as here:
            record = find_brief(here, TOPIC, tonight.day - DAY)
            assert find_brief(there, TOPIC, record.date) == record
            assert load_inputs(there, record) == load_inputs(here, record)
            documents = metadata.tables["documents"]
            added = documents.insert().values(topic=TOPIC, digest="", seen=now()).returning(documents.c.id)
            assert there.scalar(added) == here.scalar(sa.func.max(documents.c.id)) + 1


@pytest.mark.parametrize(
    ("content", "words"),
    [(None, "is not a file"), (b"", "holds no ledger"), (b"text " * 99, "not a database")],
)
def test_what_is_no_backup_restores_nothing(tmp_path, content, words):
    if content is not None:
        (tmp_path / "copy.db").write_bytes(content)
    ledger = Ledger(sa.URL.create("sqlite", database=str(tmp_path / "ledger.db")))
    with pytest.raises(UsageError, match=words):
        restore_backup(tmp_path / "copy.db", ledger)
    assert not ledger.file.exists()


@pytest.mark.usefixtures("two_briefs")
def test_retention_keeps_every_story_told_and_every_cited_note(tonight, site):
    lunch, far_future = digest_of(b"Noodles again.\n"), now() + dt.timedelta(days=400)
    with site.ledger.writing() as db:
        prune(db, far_future, None)
        assert get_blob(db, lunch)
        prune(db, far_future, 30)
        old = find_brief(db, TOPIC, tonight.day - DAY)
        assert (get_blob(db, lunch), load_inputs(db, old), load_state(db, old, "before")) == (
            None,
            None,
            None,
        )
        increments = load_brief(db, old).increments
        for path in {source.path for increment in increments for source in increment.sources}:
            data = (tonight.root / path).read_bytes()
            assert get_blob(db, digest_of(data)) == data
        get_snapshot.cache_clear()
        assert load_document(db, old).files
    tonight.drop(day=tonight.day + DAY)
    take(site)
    tomorrow = draft_brief(site.ledger, TOPIC, tonight.day + DAY)
    assert increments
    assert not {each.key for each in increments} & {each.key for each in tomorrow.increments}
