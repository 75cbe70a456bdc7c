"""The ledger is deleted or replaced under running processes."""

import pytest

from e1brief.workers.ledger.backlog import ROLES
from e1brief.workers.ledger.connection import find_ledger
from tests.support import ledger_accidents
from tests.support.servers import wait_for
from tests.support.tonight import statuses

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("names", "accident"),
    [(["serve"], "delete"), (["serve"], "restore_in_place"), (["watch", *ROLES], "delete")],
)
def test_the_pipeline_goes_on_and_publishes_every_note(tonight, cluster, tmp_path, names, accident):
    tonight.tables = "[service]\nrescan_seconds = 1\n"
    tonight.save()
    cluster.start(*names)
    cluster.await_roles()
    backup = ledger_accidents.make_backup(tonight.root, tmp_path / "backup.db")
    paths = tonight.drop(0, 1)
    cluster.await_staged(paths)
    cluster.ledger.close()
    if accident == "delete":
        ledger_accidents.delete(tonight.root)
    else:
        ledger_accidents.restore_in_place(tonight.root, backup)
    paths += tonight.drop(2)
    cluster.await_roles()
    cluster.await_staged(paths)
    tonight.close(3)
    assert statuses(wait_for(tonight.brief, "the brief", 60)) == dict.fromkeys(paths, "read")
    with find_ledger(tonight.root) as ledger:
        assert ledger.damage() is None
