import json
import os
import sqlite3

import pytest

from e1brief.ops.doctor import examine
from e1brief.ops.doctor.services import file_system_of
from e1brief.workers.ledger.connection import open_ledger
from tests.support import ledger_accidents
from tests.support.bots import KEY, chat_bot
from tests.support.briefs import DOCUMENT
from tests.support.servers import free_port
from tests.support.shelves import SETTINGS, put


@pytest.fixture(autouse=True)
def _a_mended_sqlite(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 51, 3))


def faults(root, **options):
    """All but that nothing is running."""
    found = [each for each in examine(root, **options) if each.level != "ok" and each.check != "pipeline"]
    assert all(each.remedy for each in found)
    assert KEY not in str(found)
    return [(each.check, each.level) for each in found]


def test_a_sound_workspace_passes_and_is_left_untouched(e1brief, storage):
    before = sorted(storage.root.rglob("*"))
    result = e1brief("doctor", storage.root, "--json")
    assert result.returncode == 0
    not_ok = [each["check"] for each in json.loads(result.stdout) if each["level"] != "ok"]
    assert not_ok in (["pipeline"], ["sqlite", "pipeline"])  # That process has this machine's SQLite.
    assert sorted(storage.root.rglob("*")) == before
    open_ledger(storage.root).close()
    assert faults(storage.root) == []


def test_wrong_settings_exit_2_and_name_the_key(e1brief, storage):
    put(storage.root, "e1brief.toml", SETTINGS + f'[[deliveries]]\nkind = "wechat"\nurl = "https://{KEY}"\n')
    result = e1brief("doctor", storage.root)
    assert result.returncode == 2
    assert "kind" in result.stdout
    assert KEY not in result.stdout + result.stderr


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda root: (root / DOCUMENT).unlink(), ("document", "warning")),
        (lambda root: (root / DOCUMENT).write_bytes(bytes(range(256)) * 50), ("document", "error")),
        (lambda root: os.mkfifo(root / "inbox/jay/2026-03-10-pipe.md"), ("inbox", "warning")),
        (lambda root: put(root, "inbox/jay/undated.md", "text"), ("inbox", "warning")),
        (lambda root: put(root, "corrections.txt", "pinn x"), ("files", "warning")),
        (lambda root: put(root, "inbox/jay/slides.pptx", "PK"), ("inbox", "warning")),
        (lambda root: put(root, ".e1brief/ledger.db", "not a database " * 100), ("ledger", "error")),
    ],
)
def test_each_fault_of_the_folder_comes_with_a_remedy(storage, spoil, fault):
    spoil(storage.root)
    assert faults(storage.root) == [fault]


def test_a_file_in_the_place_of_the_owners_inbox_is_unread_and_in_the_way(storage):
    put(storage.root, "inbox/tom", "a file in the folder's place")
    assert faults(storage.root) == [("inbox", "warning"), ("disk", "error")]


@pytest.mark.parametrize(
    ("variable", "value", "fault"),
    [
        ("BROKER_URL", "redis://:{key}@127.0.0.1:{port}", ("redis", "error")),
        ("BROKER_URL", "{key}", ("redis", "error")),
        ("DATABASE_URL", "postgresql://e1:{key}@127.0.0.1:{port}/e1", ("ledger", "error")),
        ("LLM_MODEL", "a-model", ("model", "error")),
        ("PUBLIC_URL", "briefs.example", ("page", "error")),
        ("TOKEN", "{key}", ("page", "warning")),
    ],
)
def test_each_fault_of_the_environment_comes_with_a_remedy(storage, monkeypatch, variable, value, fault):
    monkeypatch.setenv(f"E1BRIEF_{variable}", value.format(key=KEY, port=free_port()))
    assert faults(storage.root) == [fault]


@pytest.mark.slow
def test_a_redis_that_evicts_is_pointed_out(storage, redis_server, monkeypatch):
    monkeypatch.setenv("E1BRIEF_BROKER_URL", redis_server.url)
    assert faults(storage.root) == []
    redis_server.client.config_set("maxmemory-policy", "allkeys-lru")
    assert faults(storage.root) == [("redis", "warning")]


def test_a_channel_is_contacted_only_when_asked(storage, monkeypatch):
    put(storage.root, "e1brief.toml", SETTINGS + '[[deliveries]]\nkind = "feishu"\nurl = "${OUR_HOOK}"\n')
    monkeypatch.setenv("E1BRIEF_PUBLIC_URL", "https://briefs.example")
    assert faults(storage.root) == [("delivery", "error")]
    with chat_bot() as bot:
        monkeypatch.setenv("OUR_HOOK", bot.url)
        assert (faults(storage.root), len(bot.requests)) == ([], 0)
        assert (faults(storage.root, send_test=True), len(bot.requests)) == ([], 1)
        bot.answers.append((200, {"code": 19021}))
        assert faults(storage.root, send_test=True) == [("delivery", "error")]


@pytest.mark.parametrize(
    ("version", "affected"),
    [((3, 46, 1), True), ((3, 50, 6), True), ((3, 50, 7), False), ((3, 51, 2), True), ((3, 53, 0), False)],
)
def test_a_sqlite_with_the_wal_reset_bug_is_pointed_out(storage, monkeypatch, version, affected):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", version)
    assert faults(storage.root) == [("sqlite", "warning")] * affected


def test_the_innermost_mount_gives_a_files_system(tmp_path):
    mounts = put(tmp_path, "mounts", f"disk / ext4 rw 0 0\nhost:/ {tmp_path}/my\\040share nfs4 rw 0 0\n")
    assert file_system_of(tmp_path / "my share" / "ledger.db", mounts) == "nfs4"
    assert file_system_of(tmp_path / "my shared" / "ledger.db", mounts) == "ext4"


def test_a_damaged_ledger_is_named_and_the_remedy_works(e1brief, storage, tmp_path):
    open_ledger(storage.root).close()
    backup = ledger_accidents.make_backup(storage.root, tmp_path / "copy.db")
    ledger_accidents.corrupt(storage.root)
    [fault] = [each for each in examine(storage.root) if each.check == "ledger"]
    assert str(storage.root / ".e1brief" / "ledger.db") in fault.text
    assert fault.remedy.startswith("First move the file away. Then `e1brief restore`")
    ledger_accidents.move_away(storage.root)
    assert e1brief("restore", storage.root, backup).returncode == 0
    assert faults(storage.root) == []
