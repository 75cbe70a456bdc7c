"""A small workspace whose briefs exist only as files."""

import pytest

from e1brief.pipeline.brief.render import to_json
from e1brief.workers.workspace.settings import open_workspace
from tests.support.briefs import DOCUMENT, NOTE

SETTINGS = 'timezone = "Asia/Shanghai"\nlanguage = "en"\n[topics.storage]\ndescription = "Storage engines"\n'


def put(root, path, text):
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / path).write_text(text, encoding="utf-8")
    return root / path


def shelve(root, brief, suffix=""):
    return put(root, f".e1brief/briefs/{brief.date}-{brief.topic}-e1prep{suffix}.json", to_json(brief))


@pytest.fixture
def storage(tmp_path):
    """The workspace that `a_brief` cites. Line N of its note says `note line N`."""
    root = tmp_path / "storage"
    put(root, "e1brief.toml", SETTINGS)
    put(root, NOTE, "".join(f"note line {number}\n" for number in range(1, 301)))
    put(root, DOCUMENT, "# Storage\n" + "".join(f"document line {number}\n" for number in range(2, 61)))
    return open_workspace(root)
