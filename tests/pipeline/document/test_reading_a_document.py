import datetime as dt

import pytest

from e1brief.pipeline.document.read import read_document, trail_of
from e1brief.pipeline.text.cues import NO_CUES
from e1brief.pipeline.text.names import names_in
from e1brief.schemas.document import DocumentFile, Snapshot
from e1brief.schemas.errors import E1briefError


def read(*texts):
    files = [DocumentFile(path=f"knowledge/{number}.md", text=text) for number, text in enumerate(texts, 1)]
    return read_document(Snapshot(path="knowledge", files=files), NO_CUES)


def standings(text):
    entries = read(text).entries
    return {name: entry.standing[0] for entry in entries for name in entry.names if name.endswith("DB")}


def test_sections_nest_at_whatever_depth_and_end_at_the_next_heading():
    document = read("### A\ntext\n\n##### B\n```\n# no heading\n```\n\nC\n---\nlast\n", "###### D\n")
    found = [(one.title, one.line, one.end, trail_of(one, document)) for one in document.sections]
    assert found == [("A", 1, 3, ()), ("B", 4, 8, ("A",)), ("C", 9, 11, ()), ("D", 1, 1, ())]


def test_a_document_without_headings_is_one_section():
    [section] = read("One\nparagraph.\n\n- a bullet\n").sections
    assert (section.level, section.line, section.end) == (0, 1, 4)
    assert [(passage.text, passage.lines) for passage in section.passages] == [
        ("One paragraph.", (1, 2)),
        ("a bullet", (4, 4)),
    ]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        (
            "- (VLDB 2025) **AlphaDB: Fast Scans** [[Paper]](https://arxiv.org/pdf/2501.00001v2)",
            "AlphaDB: Fast Scans",
        ),
        ("1. [AlphaDB](https://arxiv.org/abs/2501.00001) scans quickly.", "AlphaDB"),
        ("- AlphaDB / scans: https://arxiv.org/abs/2501.00001", "AlphaDB / scans"),
        ("| # | Name | Id |\n|-|-|-|\n| 1 | AlphaDB | 2501.00001 |", "AlphaDB"),
        ("## AlphaDB（arXiv:2501.00001）", "AlphaDB"),
    ],
)
def test_an_entry_has_its_key_and_title(text, title):
    [entry] = read(text).entries
    assert (entry.keys, entry.title, entry.standing) == (("arxiv:2501.00001",), title, "anchored")


def test_an_enumeration_gives_an_entry_for_each_bare_name():
    entries = read("已覆盖：AlphaDB v0.6 + Uno + Φ-Store + BetaDB (arXiv:2501.00002) + Quiet Leaks").entries
    assert [entry.title for entry in entries] == ["AlphaDB v0.6", "Uno", "Φ-Store", "BetaDB", "Quiet Leaks"]
    assert [entry.title for entry in entries if entry.keys] == ["BetaDB"]


def test_a_table_of_contents_holds_neither_entries_nor_passages():
    document = read("# Contents\n\n- [AlphaDB](#alphadb)\n  - **[BetaDB](#betadb)**\n")
    assert (document.entries, document.sections[0].passages) == ((), ())


def test_names_are_told_from_words():
    text = "Unlike AlphaDB v1.2 and tiny.cpp, read-only Granite needs no RAID-5, e.g. in arXiv papers."
    assert names_in(text) == ("AlphaDB", "AlphaDB v1.2", "tiny.cpp", "Granite", "RAID-5")
    assert names_in("A Survey of Storage Engines") == ()


@pytest.mark.parametrize(
    "text",
    [
        "- AaDB（预备级）\n- BbDB（预备级）\n- CcDB",
        "AaDB（预备级）+ BbDB（预备级）+ CcDB".replace("）+", "） +"),
        "预备级：AaDB、BbDB；已锚入：CcDB",
        "AaDB、BbDB 均为预备级。CcDB 是主流。",
        "AaDB 仍是预备级，BbDB 尚未锚入，CcDB 已锚入。",
        "## 预备级\n\n- AaDB\n\n### 其他\n\n- BbDB\n\n## 正文\n\nCcDB 很快。",
        "## Watchlist\n\n- AaDB\n- BbDB\n- CcDB (anchored)",
        "Preparatory:\n\n- AaDB\n- BbDB\n\nLater we use CcDB.",
        "- 预备级\n  - AaDB\n  - BbDB\n- CcDB",
        "- **AaDB**\n  - 状态：预备级\n- **BbDB** 很快。[预备]\n- **CcDB**：预备级 → 已锚入",
        "| 名称 | 状态 |\n|-|-|\n| AaDB | 预备级 |\n| BbDB | 候选 |\n| CcDB | 已锚入 |",
        "- AaDB (preparatory)\n- BbDB, not yet anchored\n- CcDB 生成候选 token",
    ],
)
def test_a_mark_holds_for_its_entry_its_clause_or_its_heading(text):
    assert standings(text) == {"AaDB": "p", "BbDB": "p", "CcDB": "a"}


@pytest.mark.parametrize(
    "head",
    [
        "# 存储\n\nv3.34 · 2026-09-16 05:00",
        "# 存储活文档（v3.34 · 2026-09-16 05:00）",
        "# Storage v3.34 · 2026-09-16 05:00",
        "## storage.md v3.34 · 2026-09-16 05:00 升档",
        "# 存储\n\n> **版本**：v3.34 ｜ **截止**：2026年9月16日 05：00",
        "# Storage\n\n- Version: v3.34\n- Created: 2025-01-01\n- Cutoff: 2026/09/16 05:00",
        "---\nversion: v3.34\ncutoff: 2026-09-16T05:00\n---\n# Storage",
        '+++\nversion = "v3.34"\nupdated = "2026-09-16 05:00"\n+++',
        "# Storage\n\n## v3.34 · 2026-09-16 05:00\n\n## v3.33 · 2026-09-15 05:00",
        "# Storage\n<!-- v3.34 cutoff 2026-09-16 05:00 -->",
        "# Storage\n\nAbout AlphaDB v0.6, out on 2026-01-01.\n\n*v3.34 (2026-09-16 05:00)*",
    ],
)
def test_the_version_and_cutoff_are_read_in_kindred_spellings(head):
    document = read("# Preface\n", f"{head}\n\n## Engines\n\n- BetaDB v9.1 · 2026-09-20 01:00\n")
    assert (document.version, str(document.cutoff)) == ("v3.34", "2026-09-16 05:00:00")


def test_a_stamp_may_close_the_document_and_have_a_zone():
    document = read("# Storage\n\n## Engines\n\nText.\n\n---\nv2 · 2026-09-16 05:00 +08:00\n")
    assert (document.version, document.cutoff) == ("v2", dt.datetime(2026, 9, 15, 21, tzinfo=dt.UTC))


@pytest.mark.parametrize(
    "text",
    [
        "# Notes on AlphaDB v0.6",
        "# Storage\n\n- AlphaDB v0.6 · 2026-09-01 10:00",
        "# Storage\n\nAlphaDB version 2.1 came on 2026-09-01.",
        "# Storage\n\nWe tested on version 2.1 of it.",
        "# Storage\n\n截至 2026-09-01，AlphaDB v0.6 最快。",
        "# Storage\n\nLast updated: 2026-09-01",
        "# Storage\n\ncutoff: 2026-13-45 05:00",
    ],
)
def test_a_products_version_or_date_is_not_the_documents(text):
    assert (read(text).version, read(text).cutoff) == (None, None)


def test_a_file_past_a_limit_is_named():
    with pytest.raises(E1briefError, match=r"knowledge/1\.md.*nested"):
        read("> " * 10_000 + "deep")


def test_the_names_that_a_real_brief_lists_as_covered_are_entries(shared):
    brief = (shared / "reference-briefs" / "2026-09-16-inference-e1prep.txt").read_text(encoding="utf-8")
    line = brief.split("\n")[58]
    titles = [entry.title for entry in read(line).entries]
    assert len(titles) == line.count(" + ") + 1
    assert all(title and title in line for title in titles)
