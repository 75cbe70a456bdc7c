"""From notes on disk to the brief's list of things to verify."""

import datetime as dt

import pytest

from e1brief.workers.days.replay import replay
from e1brief.workers.workspace.settings import open_workspace
from tests.support.tellings import DAY, PAPER

SETTINGS = """language = "en"
[topics.search]
document = "knowledge/search.md"
description = "Search indexes: building, sharding and query latency"
keywords = ["search index", "query latency", "sharding"]
"""
FINDING = (
    "Quokka is a search index that cuts query latency by 41% on one H100 against the best sharding baseline. "
    "The search index keeps its hot keys in one page and rebuilds the others in the background."
)
NOTE = f"## Quokka: a search index with low query latency\n\n{PAPER}\n\n{FINDING}\n"
PINNED = (PAPER, "https://one.example/a", "https://two.example/a")
OTHER = "## Bilby: another search index\n\nhttps://arxiv.org/abs/2603.04321\n\nBilby is small.\n"


@pytest.fixture
def lists(tmp_path):
    """The things to verify on each of some days. The stories are pinned, so that ranking has no say."""
    (tmp_path / "corrections.txt").write_text("".join(f"pin {link} date={DAY}\n" for link in PINNED))

    def run(*notes, document="", days=1):
        files = {"e1brief.toml": SETTINGS, "knowledge/search.md": f"# Search\n\n## Indexes\n\n{document}\n"}
        files |= {f"inbox/agent{n}/{DAY}-note.md": note for n, note in enumerate(notes)}
        for path, text in files.items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_text(text, encoding="utf-8")
        replayed = replay(open_workspace(tmp_path), ["search"], DAY, DAY + dt.timedelta(days=days - 1))
        return [day.brief.to_verify for day in replayed]

    return run


@pytest.mark.parametrize(
    ("doubt", "priority", "words"),
    [
        ("### Open questions\n\n- Does it hold on disk?\n", "P2", "Does it hold on disk?"),
        ("### 待核实\n\n- 作者与基线团队的关系\n", "P1", "作者与基线团队的关系"),
        ("### To verify\n\n- Speed at full precision (P0)\n", "P0", "Speed at full precision"),
        ("It looks sound. To verify: the gain on a full disk.\n", "P1", "the gain on a full disk"),
        ("结果可信。局限：只有一种负载。\n", "P2", "只有一种负载"),
        ("The code is not public.\n", "P2", "The code is not public."),
        (f"{OTHER}\n## Open questions\n\n- Is Bilby exact?\n- Is Quokka exact?\n", "P2", "Is Quokka exact?"),
    ],
)
def test_a_notes_own_doubt_about_an_increment(lists, doubt, priority, words):
    (tonight,) = lists(f"{NOTE}\n{doubt}")
    (check,) = [check for check in tonight if check.story == "arxiv:2603.01234"]
    assert (check.kind, check.priority, len(check.sides)) == ("caveat", priority, 1)
    assert words in check.text


@pytest.mark.parametrize(
    "text",
    ["It lets users verify results.", "Limitations: none", "交易条款未披露。", "Prior work is unverified."],
)
def test_everyday_words_are_no_doubt(lists, text):
    assert lists(f"{NOTE}\n{text}\n") == [()]


@pytest.mark.parametrize(
    ("title", "raised"),
    [
        ("Numbat: protein folding with tiny models", True),
        ("Protein folding without any alignment step", True),
        ("Quokka：低延迟的搜索索引", False),
        ("一种低延迟的搜索索引", False),
        ("Hot keys in one page make search faster", False),
    ],
)
def test_one_id_with_two_titles(lists, title, raised):
    (tonight,) = lists(NOTE, f"## [{title}]({PAPER}v2)\n\nWorth a look.\n")
    assert [check.kind for check in tonight] == ["title_mismatch"] * raised


def test_two_sites_with_the_same_unusual_figures(lists):
    post = (
        "## {}\n\nhttps://{}.example/a\n\nSharding the search index: query latency 31.4 ms, then 5.62 ms.\n"
    )
    (tonight,) = lists(
        post.format("Sharding a search index", "one"), post.format("What query latency costs", "two")
    )
    assert [check.kind for check in tonight] == ["common_source"]


def test_a_conflict_with_the_document_carries_until_it_is_resolved(lists, tmp_path, e1brief):
    document = "- Quokka（arXiv:2603.01234）在 H100 上将延迟降低 70%。"
    (first,), (second,) = lists(NOTE, document=document, days=2)
    assert first == second
    assert (first.kind, first.priority, first.raised) == ("conflict", "P0", DAY)
    assert e1brief("resolve", tmp_path, first.id, "--date", DAY + dt.timedelta(days=1)).returncode == 0
    assert lists(NOTE, document=document, days=2) == [(first,), ()]
