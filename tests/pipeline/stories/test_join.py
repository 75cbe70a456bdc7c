import random

import pytest

from e1brief.pipeline.decide import decide
from e1brief.pipeline.stories.gather import tellings_of
from e1brief.pipeline.stories.join import join_stories
from e1brief.schemas.stories import State
from tests.support.days import Days, entry, paper

PROJECT = "https://github.com/pebble/pebbledb"
TEXT = (
    "Compaction of disjoint ranges now runs in parallel, and write throughput improves by 2.1x on NVMe disks."
)


def stories(*texts):
    days = Days()
    return join_stories(tellings_of(days.inputs(*texts).notes, days.settings), days.settings.cues)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (
            paper("SwiftRun", 1),
            entry("一篇论文", "https://www.alphaxiv.org/abs/2603.00001v2", "关于合并策略的论文。"),
        ),
        (
            entry("Parallel ranges", f"{PROJECT}/pull/9", TEXT),
            entry("并行合并", f"{PROJECT}/issues/9", "吞吐提升。"),
        ),
        (
            entry("A post", "https://a.example/p?utm_source=x", TEXT),
            entry("一篇文章", "http://www.a.example/p/", "很好。"),
        ),
        (paper("SwiftRun", 1), entry("SwiftRun：新的合并方法", None, "它让存储引擎的写入吞吐提升 2.4 倍。")),
        (
            paper("SwiftRun", 1, more="Code: https://github.com/a/swift"),
            entry("a/swift", "https://github.com/a/swift", "Fast merging."),
        ),
        (
            entry("PebbleDB v3.0 released", f"{PROJECT}/releases/tag/v3.0.0", TEXT),
            entry("PebbleDB 3.0 发布", "https://b.example/n", "支持范围删除。"),
        ),
    ],
    ids=[
        "arxiv spellings",
        "pull and issue",
        "tracking",
        "name across languages",
        "paper and its code",
        "release and its news",
    ],
)
def test_tellings_of_one_thing_make_one_story(one, other):
    [story] = stories(one, other)
    assert len(story.tellings) == 2
    assert story.url in one


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (paper("SwiftRun", 1), paper("SwiftRun", 2)),
        (
            entry("Parallel compaction", f"{PROJECT}/pull/9", TEXT),
            entry("Parallel compaction", f"{PROJECT}/pull/10", TEXT),
        ),
        (
            entry("PebbleDB v3.0 released", "https://a.example/3", TEXT),
            entry("PebbleDB v3.1 released", "https://b.example/31", TEXT),
        ),
        (paper("SwiftRun", 1, more=f"Code: {PROJECT}"), paper("BriskRun", 2, more=f"Code: {PROJECT}")),
        (
            entry("PebbleDB adds range deletion", "https://a.example/1", "Whole key ranges go in one write."),
            entry("PebbleDB on phones", "https://b.example/2", "A port to small devices."),
        ),
    ],
    ids=[
        "namesake papers",
        "two pull requests",
        "two versions",
        "papers sharing a repository",
        "two posts on a product",
    ],
)
def test_different_things_stay_apart(one, other):
    assert len(stories(one, other)) == 2


def test_an_unlinked_remark_does_not_bridge_two_stories():
    linked = [
        entry("SwiftRun: merging", "https://a.example/1", "Sorted runs."),
        entry("SwiftRun: a shoe", "https://b.example/2", "For road races."),
    ]
    assert (
        len(stories(*linked, entry("SwiftRun", None, "People keep talking about SwiftRun this week."))) == 2
    )


def test_the_order_of_the_notes_never_changes_the_result():
    inputs = Days().inputs(*(paper(f"Sys{n % 7}x", n % 7, gain=f"{n % 7 + 2}x") for n in range(20)))
    expected = decide(State(), inputs)
    for seed in range(5):
        notes = random.Random(seed).sample(inputs.notes, len(inputs.notes))
        assert decide(State(), inputs.model_copy(update={"notes": tuple(notes)})) == expected
