import datetime as dt

import pytest

from e1brief.pipeline.notes.note import read_note
from e1brief.pipeline.text.cues import NO_CUES

PLAIN = """\
storage · E1 预消化简报(2024-01-05)
状态摘要
  • 增量条数：2 条主增量
一、增量条目
增量 ① Quill：无锁日志（NET-new 方法学级 · ⭐⭐⭐⭐）
  • 来源：jay/notes.md §1（arXiv:2401.00001v1）
  • 与活文档现有脉络的关系：已锚入 Slate（arXiv:2301.00009）
增量 2：Moss 分层存储（⭐⭐⭐）
URL：https://moss.example/blog/tiers
# 冷页下沉的条件
冷页一天后下沉。
二、可引用 arXiv 号列表
2302.00008 Flint 续立
"""
BY_HAND = """\
# storage · E1 brief (2024-01-05)

## Increments

### 1. Quill drops the locks
- Source: https://arxiv.org/abs/2401.00001

### 2. Moss ships tiers
- URL: https://moss.example/blog/tiers

## To verify
- Does https://arxiv.org/abs/2302.00008 hold?
"""


@pytest.mark.parametrize("text", [PLAIN, BY_HAND], ids=["plain", "by hand"])
def test_only_increments_are_items(text):
    reading = read_note(text.encode(), NO_CUES)
    assert (reading.brief.topic, reading.brief.date, reading.brief.ours) == (
        "storage",
        dt.date(2024, 1, 5),
        False,
    )
    assert [(item.shape, item.keys) for item in reading.items] == [
        ("increment", ("arxiv:2401.00001",)),
        ("increment", ("url:moss.example/blog/tiers",)),
    ]


def test_a_plain_brief_keeps_its_titles_lines_and_asides():
    reading = read_note(PLAIN.encode(), NO_CUES)
    assert [(item.title, item.lines) for item in reading.items] == [
        ("Quill：无锁日志", (5, 7)),
        ("Moss 分层存储", (8, 11)),
    ]
    assert reading.items[0].background == ("https://arxiv.org/abs/2301.00009",)
    assert (reading.asides[-1].label, reading.asides[-1].text) == (
        "可引用 arXiv 号列表",
        "2302.00008 Flint 续立",
    )


def test_our_thin_brief_has_no_items_whatever_it_links():
    text = "# a b · E1\n<!-- e1brief schema=1 topic=a%20b date=2024-01-05 -->\n\n- [Flint paper](https://arxiv.org/abs/2302.00008)\n"
    reading = read_note(text.encode(), NO_CUES)
    assert (reading.brief.topic, reading.brief.ours, reading.items) == ("a b", True, ())


@pytest.mark.parametrize(
    ("name", "increments"),
    [
        ("2026-09-16-inference-e1prep.txt", 7),
        ("2026-09-26-inference-e1prep.txt", 8),
        ("2026-07-31-inference-target.md", 7),
    ],
)
def test_the_reference_briefs_give_their_increments(shared, name, increments):
    reading = read_note((shared / "reference-briefs" / name).read_bytes(), NO_CUES)
    assert [item.shape for item in reading.items] == ["increment"] * increments
