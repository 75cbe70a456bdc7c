"""What people and tools do to a SQLite ledger. Each takes the workspace's folder."""

import shutil
import subprocess

from e1brief.workers.ledger.backup import back_up
from e1brief.workers.ledger.connection import find_ledger
from e1brief.workers.workspace.layout import LEDGER, STATE_FOLDER


def corrupt(root):
    """Only while nothing runs."""
    for file in root.glob(f"{LEDGER}-*"):
        file.unlink()
    (root / LEDGER).write_bytes(b"not a database " * 300)


def move_away(root):
    """As the error for a damaged ledger advises. Its `-wal` and `-shm` files stay behind."""
    (root / LEDGER).replace(root / f"{LEDGER}.damaged")


def delete(root):
    (root / LEDGER).unlink()


def delete_state_folder(root):
    """The briefs' JSON goes too, so that only their Markdown is left."""
    shutil.rmtree(root / STATE_FOLDER)


def make_backup(root, target):
    with find_ledger(root) as ledger:
        back_up(ledger, target)
    return target


def restore(root, backup):
    """Put a copy in place by renaming, as `mv`, rsync and sync tools do."""
    shutil.copy(backup, root / f"{LEDGER}.restored").replace(root / LEDGER)


def restore_in_place(root, backup):
    """Write it over the file, as `cp` does."""
    subprocess.run(["cp", backup, root / LEDGER], check=True)
