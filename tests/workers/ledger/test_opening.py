import shutil

import pytest

from e1brief.schemas.errors import UsageError
from e1brief.workers.clock import now
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.ledger.backup import back_up
from e1brief.workers.ledger.connection import Ledger, LedgerError, find_ledger, ledger_url, open_ledger
from e1brief.workers.ledger.notes import current_notes
from e1brief.workers.ledger.sources import forget_entries, known_entries
from e1brief.workers.outside.sources.source import configured_sources
from tests.support.servers import free_port
from tests.support.tonight import DAY, take


@pytest.mark.parametrize(
    "url", ["mysql://user:hunter2@db/x", "hunter2", "sqlite://", "postgresql://u:hunter2@db:x/y"]
)
def test_a_wrong_address_is_refused_without_being_repeated(tmp_path, monkeypatch, url):
    monkeypatch.setenv("E1BRIEF_DATABASE_URL", url)
    with pytest.raises(UsageError, match="E1BRIEF_DATABASE_URL") as refusal:
        open_ledger(tmp_path)
    assert "hunter2" not in str(refusal.value)


def test_a_server_that_is_down_is_named_without_its_password(tmp_path, monkeypatch):
    monkeypatch.setenv("E1BRIEF_DATABASE_URL", f"postgres://user:hunter2@127.0.0.1:{free_port()}/x")
    with pytest.raises(LedgerError, match=r"127\.0\.0\.1") as failure:
        open_ledger(tmp_path)
    assert "hunter2" not in str(failure.value)


def test_a_damaged_file_says_how_to_recover(tmp_path):
    (tmp_path / ".e1brief").mkdir()
    (tmp_path / ".e1brief" / "ledger.db").write_bytes(b"not a database" * 100)
    with pytest.raises(LedgerError, match=r"ledger\.db: .* `e1brief restore` a backup"):
        open_ledger(tmp_path)


def test_a_ledger_deleted_under_a_running_process_is_rebuilt(tonight, site):
    paths = tonight.drop(0, 1)
    take(site)
    shutil.rmtree(tonight.root / ".e1brief")
    take(site)
    with open_ledger(tonight.root) as ledger, ledger.reading() as db:
        assert sorted(note.path for note in current_notes(db)) == paths


def test_the_secrets_of_webhooks_and_sources_never_reach_the_ledger(tonight, site):
    for query in ("token=hunter2", "token=hunter2&tag=other"):
        tonight.tables += f'[[sources]]\nkind = "feed"\nurl = "http://me:hunter2@127.0.0.1/feed?{query}"\n'
    tonight.tables += '[[deliveries]]\nkind = "wecom"\nurl = "http://127.0.0.1/hook?key=hunter2"\n'
    tonight.save()
    take(site)
    site.close()
    assert site.workspace().settings.deliveries
    assert b"hunter2" not in site.ledger.file.read_bytes()
    in_ledger, in_file = configured_sources(site.settings()), configured_sources(site.workspace().settings)
    assert [source.id for source in in_ledger] == [source.id for source in in_file]
    assert len(in_file) == 2

    tonight.write("e1brief.toml", "broken")
    assert Runtime(site.root, site.ledger, site.handlers_of).workspace().settings.sources == ()


@pytest.mark.parametrize(
    ("arguments", "env", "code", "said"),
    [
        (("worker", "missing", "--role", "jay"), {}, 2, "does not exist"),
        (("worker", "workspace", "--role", "bob"), {}, 2, "bob"),
        (("watch", "workspace"), {"E1BRIEF_BROKER_URL": "localhost:6379"}, 2, "E1BRIEF_BROKER_URL"),
        (("backup", "workspace"), {}, 1, "no ledger yet"),
        (("retry", "workspace", "7"), {}, 2, 'no dead letter is "7"'),
    ],
)
def test_a_wrong_call_gets_one_line_and_makes_no_ledger(tonight, e1brief, arguments, env, code, said):
    result = e1brief(*arguments, env=env, cwd=tonight.root.parent)
    assert (result.returncode, len(result.stderr.splitlines())) == (code, 1)
    assert said in result.stderr
    assert not list(tonight.root.parent.rglob("ledger.db"))


def test_a_ledger_of_the_last_schema_is_read_and_backed_up_as_it_is_and_then_migrated(tmp_path):
    with Ledger(ledger_url(tmp_path)) as old:
        old.migrate("0004")
        with old.writing() as db:
            db.exec_driver_sql("INSERT INTO source_entries VALUES ('source', 'entry')")
    with find_ledger(tmp_path) as reader:
        back_up(reader, tmp_path / "restored" / ".e1brief" / "ledger.db")
        assert reader.schema() == "0004"
    with open_ledger(tmp_path / "restored") as ledger, ledger.writing() as db:
        assert known_entries(db, "source") == {"entry"}
        forget_entries(db, "source", now() + DAY)
        assert not known_entries(db, "source")
