"""The user saves while a command rewrites the same file."""

import pytest

from e1brief.ops.example import FIRST_DAY, LAST_DAY
from e1brief.schemas.errors import E1briefError
from e1brief.schemas.inputs import Correction
from e1brief.workers.ledger.connection import open_ledger
from e1brief.workers.roles.filing.apply import apply_day, undo_day
from e1brief.workers.roles.filing.writer import open_writer
from e1brief.workers.workspace.corrections import add_correction
from e1brief.workers.workspace.settings import open_workspace
from tests.support.example import copy_example
from tests.support.saves import MOMENTS, saving

LINE = b"\nMy own thought.\n"


@pytest.fixture
def root(tmp_path):
    return copy_example(tmp_path / "ws")


@pytest.mark.parametrize("moment", MOMENTS)
@pytest.mark.parametrize("act", [apply_day, undo_day])
@pytest.mark.parametrize(("topic", "day"), [("inference", FIRST_DAY), ("agent", LAST_DAY)])
def test_filing_and_undoing_refuse_and_change_no_chapter(root, topic, day, act, moment):
    with open_ledger(root) as ledger, open_writer(open_workspace(root), ledger, topic) as writer:
        last = apply_day(writer, day, write=act is undo_day).changes[-1].path
        before = writer.files()
        with saving(root / last, LINE, moment), pytest.raises(E1briefError, match="edited just now"):
            act(writer, day)
        assert writer.files() == before | {last: before[last] + LINE}
        apply_day(writer, day)
        assert LINE.strip() in writer.files()[last]


def test_a_correction_is_added_to_the_version_just_saved(root):
    file = root / "corrections.txt"
    file.write_bytes(b"pin Alpha\n")
    with saving(file, b"pin Beta\n"):
        assert add_correction(root, Correction(action="drop", target="Gamma"))
    assert file.read_bytes() == b"pin Alpha\npin Beta\ndrop Gamma\n"
