"""The file is deleted or replaced while this process and another have it open."""

import shutil
import subprocess
import sys

import pytest

from e1brief.workers.ledger.connection import open_ledger
from e1brief.workers.ledger.pauses import pause, seconds_left
from tests.support import ledger_accidents

HOLDER = """
import sqlite3, sys
db = sqlite3.connect(sys.argv[1])
print(db.execute("SELECT count(*) FROM pauses").fetchone(), flush=True)
sys.stdin.read()
"""


def write(ledger, name):
    with ledger.writing() as db:
        pause(db, name, 3600)


def names(ledger):
    with ledger.reading() as db:
        return [name for name in ("backed up", "lost", "new") if seconds_left(db, name)]


@pytest.mark.parametrize("accident", ["delete", "move_away", "restore", "restore_in_place"])
def test_the_new_file_is_used_without_the_old_log(tmp_path, accident):
    with open_ledger(tmp_path) as ledger:
        write(ledger, "backed up")
        backup = ledger_accidents.make_backup(tmp_path, tmp_path / "backup.db")
        write(ledger, "lost")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([sys.executable, "-c", HOLDER, ledger.file], **pipes) as holder:
            holder.stdout.readline()
            restoring = accident.startswith("restore")
            getattr(ledger_accidents, accident)(tmp_path, *[backup] * restoring)
            write(ledger, "new")
        assert (names(ledger), ledger.damage()) == (["backed up"] * restoring + ["new"], None)
    with open_ledger(tmp_path) as ledger:
        assert names(ledger)[-1] == "new"


def test_a_copy_of_the_folder_keeps_what_is_only_in_the_log(tmp_path):
    with open_ledger(tmp_path / "first") as ledger:
        write(ledger, "new")
        shutil.copytree(tmp_path / "first", tmp_path / "copy")
    with open_ledger(tmp_path / "copy") as ledger:
        assert names(ledger) == ["new"]
