from e1brief.workers.workspace.settings import open_workspace
from e1brief.workers.workspace.side_files import MOST_NOTICES, read_side_files


def test_problems_beyond_those_listed_are_counted(tmp_path):
    (tmp_path / "e1brief.toml").write_text('language = "en"\n[topics.storage]\ndocument = "storage.md"\n')
    (tmp_path / "corrections.txt").write_text("nonsense\n" * (MOST_NOTICES + 3))
    *listed, last = read_side_files(open_workspace(tmp_path)).notices
    assert len(listed) == MOST_NOTICES
    assert last.text.startswith("3 more left out")
