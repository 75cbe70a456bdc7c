import pytest

from e1brief.pipeline.brief.audit import audit

FIRST, SECOND = "2026-09-16-inference-e1prep.txt", "2026-09-26-inference-e1prep.txt"
TARGET = "2026-07-31-inference-target.md"
FOUND = {
    TARGET: set(),
    FIRST: {
        "window_mismatch", "arxiv_count_mismatch", "cap_exceeded", "status_conflict", "false_independence",
        "duplicate_source", "unreviewed_as_reviewed",
    },
    SECOND: {"count_mismatch", "duplicate_source"},
}  # fmt: skip


@pytest.fixture
def codes(shared):
    def audited(name, *edits):
        """Each edit is a line's number, and the old and new text on it."""
        lines = (shared / "reference-briefs" / name).read_text(encoding="utf-8").split("\n")
        for number, old, new in edits:
            assert old in lines[number - 1]
            lines[number - 1] = lines[number - 1].replace(old, new)
        return {finding.code for finding in audit("\n".join(lines))}

    return audited


@pytest.mark.parametrize("name", FOUND)
def test_each_gives_exactly_its_known_errors(codes, name):
    assert codes(name) == FOUND[name]


@pytest.mark.parametrize(
    ("name", "code", "edits"),
    [
        (FIRST, "window_mismatch", [(5, "9h20min", "17h20min")]),
        (FIRST, "arxiv_count_mismatch", [(240, "7 件", "8 件")]),
        (FIRST, "cap_exceeded", [(152, "★★★★", "★★★")]),
        (FIRST, "status_conflict", [(206, "预备级", "已锚入")]),
        (FIRST, "status_conflict", [(87, "已锚入", "预备级")]),
        (
            FIRST,
            "false_independence",
            [(76, "双源独立确认", "同源"), (90, "双源独立确认", "为转述，非独立来源")],
        ),
        (FIRST, "unreviewed_as_reviewed", [(76, "同行评审", "预印本（未经同行评审）")]),
        (SECOND, "count_mismatch", [(3, "7 条", "8 条"), (219, "7 条", "8 条")]),
        (SECOND, "duplicate_source", [(20, "1950", "2010")]),
    ],
)
def test_a_corrected_copy_loses_that_finding_alone(codes, name, code, edits):
    assert codes(name, *edits) == FOUND[name] - {code}


@pytest.mark.parametrize(
    ("name", "code", "edit"),
    [
        (TARGET, "count_mismatch", (5, "7 条", "6 条")),
        (TARGET, "arxiv_count_mismatch", (8, "6 个", "7 个")),
        (TARGET, "arxiv_count_mismatch", (8, "4 个", "2 个")),
        (TARGET, "window_mismatch", (5, "，Asia", "，共 9 小时，Asia")),
        (TARGET, "cap_exceeded", (38, "★★★★", "★★★★★")),
        (TARGET, "cap_exceeded", (61, "★★★", "★★★★")),
        (TARGET, "cap_exceeded", (106, "★★", "★★★")),
        (TARGET, "status_conflict", (39, "补缺。", "已锚入 arXiv:2607.28069。")),
        (
            TARGET,
            "duplicate_source",
            (22, "spark/2026-07-31T1840-spark-paper-radar", "jay/2026-07-31T0930-jay-ai-infra"),
        ),
        (TARGET, "false_independence", (73, "中英文日报只算一个来源", "infra + infra-en 双源独立确认")),
        (TARGET, "false_independence", (73, "中英文日报只算一个来源", "jay 与 spark 独立确认")),
        (TARGET, "unreviewed_as_reviewed", (61, "仅摘要", "经同行评审")),
        (FIRST, "count_mismatch", (5, "7 条", "8 条")),
        (SECOND, "arxiv_count_mismatch", (5, "3 个", "4 个")),
        (SECOND, "window_mismatch", (3, "09-25", "09-23")),
        (SECOND, "cap_exceeded", (71, "实测数据", "snippet-only")),
        (SECOND, "unreviewed_as_reviewed", (91, "但尚未经过", "已经过")),
        (SECOND, "status_conflict", (92, "实证锚定", "实证；已锚入 arXiv:2609.27746")),
    ],
)
def test_an_error_planted_in_another_brief_is_found(codes, name, code, edit):
    assert codes(name, edit) == FOUND[name] | {code}
