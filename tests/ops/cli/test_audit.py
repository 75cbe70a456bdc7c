import json

import pytest

from e1brief.pipeline.brief.render import to_markdown
from tests.support.briefs import DOCUMENT, NOTE, a_brief

SOUND = to_markdown(a_brief())
MISCOUNTED = SOUND.replace("3 条（目标", "4 条（目标")
BY_HAND = """storage · E1 brief (2026-03-10)
Increments: 1 (a thin day)
Increment 1: Ledgerfs{tag}
Source: jay/{name}, arXiv:{arxiv}
Key points:
- It sustains {figure} on one drive.
"""


@pytest.fixture
def audit(e1brief, tmp_path):
    def run(text, *flags, encoding="utf-8"):
        (tmp_path / "brief.md").write_bytes(text.encode(encoding, "ignore"))
        result = e1brief("audit", tmp_path / "brief.md", "--json", *flags)
        return result.returncode, json.loads(result.stdout)

    return run


@pytest.fixture
def workspace(tmp_path):
    files = {
        NOTE: ("\n" * 10).join(["", "Latency falls by 31%, at 16.2k tokens/s.", "By 32%.", "By 33%."]),
        DOCUMENT: "# Storage\n\n- Quill (arXiv:2601.00007)\n"
        "- Ours, arXiv:2603.00002 <!-- e1brief 2026-03-10 -->\n",
        "inbox/tom/2026-03-09-storage-e1prep.md": BY_HAND.format(
            tag="", name="old.md", arxiv="2602.00009", figure="it"
        ).replace("03-10", "03-09"),
    }
    for path, text in files.items():
        (tmp_path / "ws" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "ws" / path).write_text(text, encoding="utf-8")
    return tmp_path / "ws"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_an_error_exits_1_in_any_encoding(audit, encoding):
    status, (finding,) = audit(MISCOUNTED.replace("\n", "\r\n"), encoding=encoding)
    assert status == 1
    assert finding == {
        "code": "count_mismatch",
        "severity": "error",
        "lines": [7, 7],
        "message": finding["message"],
    }


def test_warnings_alone_exit_0(audit):
    status, findings = audit(SOUND.replace("preprint", "同行评审", 1))
    assert (status, [finding["severity"] for finding in findings]) == (0, ["warning"])


def test_without_json_each_finding_is_a_line_that_editors_can_jump_to(e1brief, tmp_path):
    (tmp_path / "b.md").write_text(MISCOUNTED, encoding="utf-8")
    assert e1brief("audit", "b.md", cwd=tmp_path).stdout.startswith("b.md:7: error count_mismatch: ")


@pytest.mark.parametrize(("data", "cause"), [(None, "no such file"), (b"%PDF-1.7", "a PDF file")])
def test_an_unreadable_file_is_one_line_and_exit_2(e1brief, tmp_path, data, cause):
    if data:
        (tmp_path / "b.md").write_bytes(data)
    result = e1brief("audit", tmp_path / "b.md")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert cause in result.stderr


def test_our_brief_passes_against_its_workspace_even_once_filed(audit, workspace):
    assert audit(SOUND, "--workspace", workspace) == (0, [])


def test_a_figure_must_stand_on_the_lines_that_are_cited(audit, workspace):
    _, (finding,) = audit(SOUND.replace("by 31%", "by 33%"), "--workspace", workspace)
    assert finding["code"] == "figure_not_in_source"
    assert "33%" in finding["message"]


@pytest.mark.parametrize(
    ("changes", "codes"),
    [
        ({}, []),
        ({"name": "2026-03-10-invented.md"}, ["missing_file"]),
        ({"figure": "18,400 tok/s"}, ["figure_not_in_source"]),
        ({"arxiv": "2601.00007v2"}, ["not_new"]),
        ({"arxiv": "2603.00005, https://github.com/acme/quill"}, []),
        ({"arxiv": "2602.00009"}, ["not_new"]),
        ({"arxiv": "2601.00007", "tag": " (update)"}, []),
    ],
)
def test_a_brief_by_hand_is_checked_against_the_workspace(audit, workspace, changes, codes):
    blanks = {"tag": "", "name": NOTE.rpartition("/")[2], "arxiv": "2603.00005", "figure": "16,200 tok/s"}
    status, findings = audit(BY_HAND.format(**blanks | changes), "--workspace", workspace)
    assert (status, [finding["code"] for finding in findings]) == (len(codes), codes)
