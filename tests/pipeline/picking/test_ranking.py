"""What ranks a post, what puts a story on topic without a keyword, and the stars."""

import pytest

from e1brief.ops.why import answer_why
from e1brief.pipeline.decide import decide
from e1brief.workers.days.replay import Replayed
from tests.support.days import DOCUMENT, TOPICS, Days, entry, fate, paper

FORUM = "https://www.reddit.com/r/databases/comments"
POLICY = {
    "storage": TOPICS["storage"]
    | {"description": "Lawsuits over water rights", "keywords": ["water rights", "lawsuit"]}
}
OVEN = entry(
    "A Faster Oven", "https://arxiv.org/abs/2603.00060", "This oven bakes bread 2x faster than a kiln."
)


def scores(brief, words):
    [story] = [one for one in (*brief.increments, *brief.passed_over) if words in one.title]
    return story.scores


def test_a_launch_without_a_figure_beats_a_hobbyist_and_a_primer_with_one():
    brief = Days()(
        entry(
            "Acme launches a storage engine for zoned disks",
            "https://www.theregister.com/2026/03/02/acme",
            "The storage engine does away with compaction, and is generally available from today.",
        ),
        entry(
            "LSM tree compaction at 900 MB/s on my laptop",
            f"{FORUM}/a1/laptop",
            "I tuned the storage engine over the weekend, and compaction is 3x faster than before.",
        ),
        entry(
            "What is compaction? Cut write amplification by 50%",
            "https://blog.example/basics",
            "This text explains the LSM tree to newcomers. Tiering reduces write amplification by 50%.",
        ),
    )
    launch, hobbyist, primer = (scores(brief, words) for words in ("Acme", "laptop", "What is"))
    assert fate(brief, "Acme") == "new"
    assert launch["score"] > max(hobbyist["score"], primer["score"])
    assert hobbyist["personal"] < 0
    assert "result" not in hobbyist | primer


def test_a_forum_post_is_marked_down_only_among_other_kinds():
    post = entry(
        "Tiered compaction lands in PebbleDB", f"{FORUM}/b2/tiers", "The storage engine merges by tier."
    )
    assert scores(Days()(post), "Tiered compaction lands")["forum"] == 0
    assert scores(Days()(post + paper("SwiftRun", 1)), "Tiered compaction lands")["forum"] < 0


def test_coverage_by_several_publishers_raises_a_story():
    def score(*links):
        text = "The Acme storage engine lost writes during compaction, and its users were down for a day."
        notes = [entry("Acme storage engine outage hits its users", link, text) for link in links]
        return scores(Days()(*notes), "Acme")["score"]

    links = [f"https://www.{site}.com/2026/acme-outage" for site in ("reuters", "theverge", "wired")]
    assert score(*links) > score(links[0])


@pytest.mark.parametrize("title", ["Farmers sue the river board", "农民起诉河流管理局"])
def test_another_word_for_a_happening_of_the_settings_counts(title):
    def relevance(title):
        note = entry(title, "https://news.example/river", "The farmers say that the board took their water.")
        return scores(Days(topics=POLICY)(note), title)["relevance"]

    assert relevance(title) > 2 * relevance("Farmers visit the river board")


def test_tags_in_the_keywords_language_put_a_story_in_the_other_on_topic():
    note = entry(
        "新的分层合并策略", "https://blog.example/tiers", "该策略把相邻的层合并，减少了后台的磁盘写入。"
    )
    assert fate(Days()(note), "分层合并") == "off_topic"
    assert fate(Days()(f"{note}**标签**: #compaction, #storage engine\n"), "分层合并") == "new"


def test_a_relative_of_a_name_in_the_document_is_on_topic():
    note = entry(
        "P-HERON 并行预取",
        "https://blog.example/p",
        "一次读取多个块，消除了 HERON 的串行瓶颈；比 HERON-3 快 1.7 倍。",
    )
    assert fate(Days()(note), "P-HERON") == "off_topic"
    assert fate(Days(f"{DOCUMENT}\n- **HERON-3**：块预取。\n")(note), "P-HERON") in ("new", "minor")


def test_why_names_a_keyword_that_does_put_the_story_on_topic():
    days = Days()
    inputs = days.inputs(OVEN)
    brief, after = decide(days.state, inputs)
    assert fate(brief, "Oven") == "off_topic"
    assert "on topic with the keyword “Oven”" in answer_why(
        Replayed(brief, inputs, days.state, after), "Oven"
    )
    wider = TOPICS["storage"] | {"keywords": [*TOPICS["storage"]["keywords"], "Oven"]}
    assert fate(Days(topics=TOPICS | {"storage": wider})(OVEN), "Oven") in ("new", "minor")


def test_only_the_best_story_of_a_day_can_have_five_stars():
    def breaking(number, part):
        text = f"This is a breaking change: the storage engine drops the old {part}. Compaction is 2x faster."
        return entry(
            f"Store{number}DB v3.0.0", f"https://github.com/s{number}/s{number}/releases/tag/v3.0.0", text
        )

    brief = Days()(breaking(1, "write-ahead log"), breaking(2, "LSM tree layout"))
    assert min(one.scores["score"] for one in brief.increments) > 0.95
    assert [one.importance for one in brief.increments] == [5, 4]


def test_a_story_without_the_word_that_the_keywords_share_is_of_another_field():
    topics = {
        "storage": TOPICS["storage"] | {"keywords": ["water law", "water rights", "water rates", "lawsuit"]}
    }

    def relevance(subject):
        note = entry(f"A lawsuit over {subject}", "https://news.example/a", "The town filed it on Monday.")
        return scores(Days(topics=topics)(note), "lawsuit")["relevance"]

    assert relevance("water") > relevance("rates")


def test_forum_talk_about_a_story_just_told_is_marked_down():
    days = Days()
    days(paper("SwiftRun", 1))
    talk = entry(
        "Porting SwiftRun compaction to our storage engine",
        f"{FORUM}/c3/port",
        "A fork of the engine has it now.",
    )
    assert scores(days(talk), "Porting")["echo"] < 0
    assert "echo" not in scores(Days()(talk), "Porting")


def test_a_day_without_its_good_stories_shrinks():
    slight = "".join(
        entry(
            f"Why is compaction slow on disk {name}?", f"{FORUM}/{name}/slow", f"I ask for my {name} laptop."
        )
        for name in ("red", "green", "blue")
    )
    assert len(Days()(slight + paper("SwiftRun", 1)).increments) == 1
    assert Days()(slight).increments == ()
