import pytest

from e1brief.pipeline.explain import explain
from e1brief.pipeline.weights import fitted_weights
from e1brief.schemas.inputs import Correction
from tests.support.days import FIRST_DAY, TOPICS, Days, entry, fate, paper

PROJECT = "https://github.com/pebble/pebbledb"
NOISE = {
    "ticket": entry(
        "Fix a typo in the compaction docs",
        f"{PROJECT}/pull/7",
        "Fixes a typo in the PebbleDB compaction guide and its example.",
    ),
    "bug": entry(
        "PebbleDB crashes in compaction",
        f"{PROJECT}/issues/8",
        "One user reports a crash during compaction on an old laptop disk.",
    ),
    "nightly": entry(
        "PebbleDB nightly build b812",
        f"{PROJECT}/releases/tag/b812",
        "The nightly build of the storage engine. There are no breaking changes.",
    ),
    "evergreen": entry(
        "pebble/pebbledb",
        PROJECT,
        "An LSM tree storage engine written in Go, trending again with 40,000 stars.",
    ),
}
WORTHY = {
    "paper": paper("SwiftRun", 1),
    "release": entry(
        "PebbleDB v3.0.0",
        f"{PROJECT}/releases/tag/v3.0.0",
        "The storage engine gains range deletion. Compaction now runs per key range.",
    ),
    "breaking": entry(
        "PebbleDB drops the old write-ahead log format",
        f"{PROJECT}/pull/90",
        "This is a breaking change: a write-ahead log from before 2.0 no longer opens in the storage engine.",
    ),
    "measured": entry(
        "Parallel compaction in PebbleDB",
        f"{PROJECT}/pull/91",
        "Compaction of disjoint ranges runs in parallel. Write throughput improves by 2.1x on NVMe.",
    ),
    "chinese": entry(
        "存储引擎的分层 compaction 实测",
        "https://blog.example/tiers",
        "作者在 LSM tree 上实现了分层合并策略。写放大降低 45%，读延迟基本不变。",
    ),
    "unlinked": entry(
        "Faster bloom filter probes in our storage engine",
        None,
        "We batch the probes of each bloom filter. Lookup latency drops by 35% on our own workload.",
    ),
}
SUBJECTS = ["Bloom Filter Sizing", "A Parallel Write-Ahead Log", "Tiered Compaction", "LSM Tree Caching"]


def busy_day(count=11):
    return "".join(
        paper(f"Sys{chr(65 + n)}x", n + 10, SUBJECTS[n % 4], gain=f"{n + 2}.5x") for n in range(count)
    )


@pytest.mark.parametrize("kind", WORTHY)
def test_what_an_editor_wants_is_picked_from_among_noise(kind):
    brief = Days()(WORTHY[kind], "".join(NOISE.values()))
    assert [one.sources[0].path for one in brief.increments] == [f"inbox/jay/{FIRST_DAY}-digest0.md"]
    assert brief.status == "thin"


def test_routine_work_never_pads_a_brief():
    brief = Days()("".join(NOISE.values()))
    assert brief.increments == ()
    assert [one.reason for one in brief.passed_over] == ["minor"] * len(NOISE)


def test_a_story_that_only_mentions_the_topic_or_uses_its_word_otherwise_is_not_picked():
    soil = entry(
        "Mapping Farmland Moisture from Orbit",
        "https://arxiv.org/abs/2603.00050",
        "Farmers need timely maps of soil moisture, yet ground probes are sparse and costly to maintain. "
        "We train a vision model on radar and optical imagery from four continents and nine growing seasons. "
        "It corrects for crops, rain and compaction of the soil by heavy machinery. "
        "Against field surveys the maps reduce error by 31%, and planners saved water.",
    )
    assert fate(Days()(soil + paper("SwiftRun", 1)), "Farmland") in ("off_topic", "adjacent")


def test_a_story_of_a_neighbouring_topic_is_adjacent():
    text = "We propose a congestion control scheme. It reduces packet loss by 40% in data centres."
    brief = Days()(
        entry("Pacer: Congestion Control Without Queues", "https://arxiv.org/abs/2603.00051", text)
    )
    [passed] = brief.passed_over
    assert (passed.reason, passed.detail) == ("adjacent", "belongs to network")


def test_a_busy_day_fills_the_brief_and_its_near_misses_compete_again():
    days = Days()
    first, second, third = days(busy_day()), days(), days()
    near_misses = {one.key for one in first.passed_over if one.reason == "overflow"}
    assert (len(first.increments), len(near_misses)) == (8, 3)
    assert {one.key for one in second.increments} == near_misses
    assert third.increments == ()


def test_near_misses_lapse():
    days = Days(picking={"near_miss_days": 0})
    days(busy_day())
    assert days().increments == ()


def test_the_bounds_are_settings():
    brief = Days(min_increments=1, max_increments=2)(busy_day())
    assert (len(brief.increments), brief.status) == (2, "ok")


def test_a_brief_is_varied():
    takes = "".join(paper(f"Take{chr(65 + n)}x", n + 10, gain=f"{n + 2}.5x") for n in range(6))
    brief = Days(min_increments=1, max_increments=3)(
        takes + paper("LogPar", 30, "A Parallel Write-Ahead Log")
    )
    assert fate(brief, "LogPar") == "new"


def test_without_keywords_the_topic_is_learnt_from_its_document():
    days = Days(topics={"storage": {"document": "knowledge/storage.md"}})
    cooking = entry(
        "A Faster Oven", "https://arxiv.org/abs/2603.00060", "We bake bread 2x faster than a kiln does."
    )
    brief = days(paper("LogPar", 30, "Group Commit for the Write-Ahead Log") + cooking)
    assert (fate(brief, "LogPar"), fate(brief, "Oven")) == ("new", "off_topic")


def test_a_pin_beats_the_ranking_and_a_drop_removes_a_pick():
    corrections = [
        Correction(action="pin", target=f"{PROJECT}/pull/7", date=FIRST_DAY),
        Correction(action="drop", target="SysAx"),
    ]
    brief = Days()(busy_day(), NOISE["ticket"], corrections=corrections)
    assert len(brief.increments) == 8
    assert (brief.increments[0].url, brief.increments[0].pinned) == (f"{PROJECT}/pull/7", True)
    assert fate(brief, "SysAx") == "dropped"


def test_a_pin_without_a_date_tells_its_story_once():
    days, pin = Days(), [Correction(action="pin", target="pebble/pebbledb#7")]
    assert [fate(days(NOISE["ticket"], corrections=pin), "pull/7") for _ in range(2)] == ["new", "reported"]


def test_a_pin_that_finds_nothing_is_reported():
    brief = Days()(busy_day(2), corrections=[Correction(action="pin", target="Nowhere", date=FIRST_DAY)])
    assert [notice.code for notice in brief.notices] == ["pin_missed"]


def test_why_gives_the_fate_scores_and_evidence():
    brief = Days()(WORTHY["paper"], NOISE["ticket"])
    picked, passed = explain(brief, "2603.00001"), explain(brief, f"{PROJECT}/issues/7")
    assert "increment 1 (new)" in picked
    assert "a result with numbers" in picked
    assert "passed over (minor): a single pull request or issue" in passed
    assert f"ticket {fitted_weights()['importance']['noise']:g}" in passed
    assert f"inbox/jay/{FIRST_DAY}-digest1.md:" in passed
    assert explain(brief, "Swift") is None


def test_why_finds_a_story_that_is_told_with_another():
    brief = Days()(paper("SwiftRun", 1), paper("BriskRun", 2, "Compaction Scheduling in a Storage Engine"))
    lead, other = brief.increments
    bundled = brief.model_copy(update={"increments": (lead.model_copy(update={"bundled": (other,)}),)})
    assert "told with increment 1 (new)" in explain(bundled, other.url)
    assert "told with" not in explain(bundled, lead.url)


@pytest.mark.parametrize(
    ("description", "fields", "applied"),
    [
        ("Storage engines", [], False),
        ("Storage engines", ["clinic*"], True),
        ("Clinical storage", ["clinic*"], False),
    ],
)
def test_a_field_that_the_settings_list_ranks_lower_unless_the_topic_names_it(description, fields, applied):
    days = Days(topics={"storage": TOPICS["storage"] | {"description": description}}, cues={"domain": fields})
    [told] = days(paper("WardRun", 1, "Compaction for a Storage Engine of Clinical Records")).increments
    assert ("applied" in told.scores) == applied


def test_a_passing_mention_gives_a_trending_repository_no_headline():
    mention = f"Compiled last night from the public pages of {PROJECT}\n\n" + NOISE["ticket"] + NOISE["bug"]
    brief = Days()(NOISE["evergreen"], mention)
    assert ["evergreen" in one.scores for one in brief.passed_over if one.url == PROJECT] == [True]


def test_a_phrase_of_the_settings_in_a_title_brings_a_paper_nearer_the_topic():
    def relevance(keywords):
        days = Days(topics={"storage": TOPICS["storage"] | {"keywords": keywords}})
        text = "We study how spam is kept out of mail servers, and which senders get through."
        brief = days(entry("A Bloom Filter against Spam", "https://arxiv.org/abs/2603.00061", text))
        [story] = (*brief.increments, *brief.passed_over)
        return story.scores["relevance"]

    assert relevance(["bloom filter"]) > relevance(["bloom"]) > relevance(["compaction"])


@pytest.mark.parametrize("language", ["zh", "en"])
def test_a_breaking_change_is_quoted_whatever_the_briefs_language(language):
    note = entry(
        "PebbleDB v3.0.0 released",
        "https://github.com/example/pebbledb/releases/tag/v3.0.0",
        "- PebbleDB v3.0.0 is a major release of the storage engine, with a new scheduler for compaction.\n"
        "- PebbleDB v3.0.0 raises write throughput by 30% on one disk.\n"
        "- Breaking change: the write-ahead log is now compressed by default, and old versions reject it.",
    )
    [told] = Days(language=language)(note).increments
    assert told.points[-1].text.startswith("Breaking change")
