import pytest

from e1brief.pipeline.brief.render import to_markdown
from e1brief.pipeline.memory import observe_day, remember_brief
from e1brief.schemas.stories import State
from tests.support.days import DOCUMENT, FIRST_DAY, Days, entry, fate, paper

SWIFT = paper("SwiftRun", 1)
LINK = "https://arxiv.org/abs/2603.00001"


@pytest.mark.parametrize(
    ("note", "line"),
    [
        (entry("Lazy merging of runs", "https://arxiv.org/pdf/2501.00100v3", "Compaction is 2x faster."), 14),
        (paper("TierMerge", 2).replace("Source: https://arxiv.org/abs/2603.00002", ""), 14),
        (paper("QuietLog", 3, "A Write-Ahead Log Without Stalls"), 22),
        (entry("WalShip v1.2 released", "https://walship.example/1.2", "It copies the write-ahead log."), 21),
    ],
    ids=["id", "name without a link", "bare name", "name and version"],
)
def test_what_the_document_holds_is_passed_over_citing_where(note, line):
    brief = Days()(note)
    [known] = brief.passed_over
    assert (known.reason, known.known_at.lines[0]) == ("known", line)


def test_a_namesake_of_a_known_paper_is_new():
    assert fate(Days()(paper("TierMerge", 7, "Bloom Filter Tiers for an LSM Tree")), "TierMerge") == "new"


@pytest.mark.parametrize(
    "title",
    [
        "PebbleDB adds parallel compaction",
        "PebbleDB: parallel compaction",
        "QuietLog adds parallel compaction",
    ],
)
def test_a_known_name_does_not_swallow_new_work(title):
    text = "The storage engine now compacts ranges in parallel. Write throughput improves by 2.1x on NVMe."
    assert fate(Days()(entry(title, "https://pebble.example/blog/parallel", text)), "parallel") == "new"


@pytest.mark.parametrize(
    "again",
    [
        SWIFT,
        SWIFT.replace(LINK, LINK + "v2"),
        SWIFT.replace(LINK, "https://huggingface.co/papers/2603.00001"),
        SWIFT.replace(LINK, "https://blog.example/swiftrun-notes"),
        SWIFT.replace(f"Source: {LINK}", ""),
        entry(
            "SwiftRun：面向 LSM tree 存储引擎的合并方法",
            None,
            "SwiftRun 改进了 compaction，写入吞吐提升 2.4 倍。",
        ),
        entry(
            "SwiftRun makes compaction cheap",
            "https://news.example/1",
            "With SwiftRun a storage engine gains 2.4× in write throughput.",
        ),
    ],
    ids=["relisted", "new version", "mirror", "copied", "unlinked", "translated", "reworded"],
)
def test_the_same_story_is_not_told_twice(again):
    days = Days()
    assert fate(days(SWIFT), "SwiftRun") == "new"
    days()
    assert fate(days(again), "SwiftRun") == "reported"


@pytest.mark.parametrize(
    ("more", "change"),
    [
        ("New results on NVMe show that it cuts tail latency by 63%.", "63%"),
        ("The paper has been accepted at VLDB 2026.", "VLDB"),
        ("The authors have withdrawn this paper.", "withdrawn"),
    ],
)
def test_something_material_is_an_update_told_once(more, change):
    days = Days()
    days(SWIFT)
    [update] = days(paper("SwiftRun", 1, more=more)).increments
    assert update.verdict == "update"
    assert change in update.change
    assert more in [point.text for point in update.points]
    assert fate(days(paper("SwiftRun", 1, more=more)), "SwiftRun") == "reported"


@pytest.mark.parametrize(
    "url", ["https://github.com/walship/walship/releases/tag/v2.0.0", "https://walship.example/2.0"]
)
def test_a_new_release_of_a_known_project_is_an_update(url):
    text = "WalShip now streams the write-ahead log of any storage engine. Replica lag drops by 70%."
    [update] = Days()(entry("WalShip v2.0.0 released", url, text)).increments
    assert update.verdict == "update"
    assert "2" in update.change


def test_a_preparatory_entry_is_promoted_by_evidence_and_not_by_a_mention():
    mention = entry(
        "RunFold: Folding Small Runs", None, "RunFold is an idea for compaction in a storage engine."
    )
    assert fate(Days()(mention), "RunFold") == "known"
    [promotion] = Days()(paper("RunFold", 9)).increments
    assert (promotion.verdict, promotion.credibility.stars) == ("promotion", 2)
    assert promotion.standing == "preparatory"
    [promotion] = Days()(paper("RunFold", 9, more="Accepted at VLDB 2026.")).increments
    assert (promotion.verdict, promotion.standing) == ("promotion", "anchored")


def test_a_story_seen_before_but_never_told_is_still_eligible_and_ranks_lower():
    days = Days()
    earlier = days.note(f"# Digest\n\n{SWIFT}{paper('Other', 5)}", day=FIRST_DAY.replace(day=1))
    days.state = observe_day(State(), days.settings, "storage", earlier.day, [earlier])
    brief = days(SWIFT + paper("BriskRun", 2))
    assert [one.title.partition(":")[0] for one in brief.increments] == ["BriskRun", "SwiftRun"]


def test_the_published_markdown_alone_keeps_a_story_from_being_told_again():
    first = Days()
    published = to_markdown(first(SWIFT + paper("BriskRun", 2, more="It was accepted at VLDB 2026.")))
    later = Days()
    later.state = remember_brief(State(), later.note(published, "tom/storage-e1prep"), later.settings.cues)
    later.day = first.day
    brief = later(SWIFT + paper("BriskRun", 2, more="It was accepted at VLDB 2026."))
    assert [fate(brief, name) for name in ("SwiftRun", "BriskRun")] == ["reported", "reported"]


def test_a_told_story_is_carried_until_the_document_has_it():
    days = Days()
    days(SWIFT)
    [carried] = days().carried
    assert (carried.url, carried.first_told) == (LINK, FIRST_DAY)
    days.document = f"{DOCUMENT}\n- SwiftRun: {LINK}\n"
    assert days().carried == ()


def test_a_refutation_of_known_work_is_picked_though_it_hardly_uses_the_topics_words():
    text = (
        "We measure the system on rotating disks. Its compaction stalls, which refutes the published claim."
    )
    [increment] = Days()(
        entry("TierMerge does not hold up", "https://arxiv.org/abs/2603.00077", text)
    ).increments
    assert "refutes work that the document holds" in increment.importance_reasons


@pytest.mark.parametrize(
    ("held", "title", "url"),
    [
        ("- **Plan∗RAG: Planning for Retrieval** arXiv:2410.90001", "PLAN: Compaction Plans", LINK),
        ("### Engine Core and its compaction workers on NVMe", "CORE: Ordered Compaction Runs", LINK),
        ("- AMD Instinct runs compaction in a storage engine", "AMD: compaction crashes", None),
        ("- **ACE**: a font", "ACE: Adaptive Compaction", LINK),
        ("- **Merge**: how compaction in a storage engine works", "Merge: Compaction in Place", LINK),
        (
            "| Trick | Gain |\n|-|-|\n| Leveled Compaction | Less |",
            "Leveled compaction",
            "https://a.example/p",
        ),
        ("## Phones\n\n- SwiftRun, a jogging tracker", "SwiftRun: Cheap Compaction", LINK),
        (
            "- SwiftRun beats OldRun and DullRun at compaction (arXiv:2410.90001)",
            "SwiftRun: Compaction",
            LINK,
        ),
        (
            "- [SwiftRun](https://github.com/a/run): compaction",
            "SwiftRun: Compaction",
            "https://github.com/b/run",
        ),
    ],
)
def test_a_shared_word_or_a_namesake_does_not_make_a_story_known(held, title, url):
    note = entry(title, url, "It speeds up compaction in a storage engine by 2.1x.")
    assert fate(Days(f"{DOCUMENT}\n{held}\n")(note), title) != "known"


def test_a_plain_name_is_known_where_both_introduce_it_in_like_words():
    days = Days(f"{DOCUMENT}\n- **Nightjar**: compaction at night for a storage engine\n")
    assert fate(days(paper("Nightjar", 4)), "Nightjar") == "known"


@pytest.mark.parametrize(
    "more",
    [
        "The test runs were 6.5–9.0s long.",
        "It also cuts memory by 30%.",
        "The new design now reduces stalls by 41%, and the latest disks gain 1.3x.",
        "We read the full text. " + "It merges sorted runs lazily, and keeps a small index of each. " * 30,
    ],
    ids=["incidental", "another result", "words of any launch", "read in full"],
)
def test_a_fuller_retelling_is_no_update(more):
    text = "With a 3s buffer, streaming compaction raises a storage engine's throughput from 3.1x to 4.6x. "
    title, url = "Streaming compaction is now in PebbleDB", "https://forum.example/t/41"
    days = Days()
    assert fate(days(entry(title, url, text)), "Streaming") == "new"
    assert fate(days(entry(title, url, text + more)), "Streaming") == "reported"


def test_a_copy_is_recognised_however_common_its_words_have_become():
    days, title = Days(), "Faster compaction for the storage engine"
    text = "The storage engine merges sorted runs in parallel, so that write throughput improves greatly."
    days(entry(title, "https://a.example/first", text))
    [told] = days.state.told
    others = (
        told.model_copy(update={"keys": (f"url:b.example/{n}",), "title": f"{title} w{n}a w{n}b", "text": ""})
        for n in range(100)
    )
    days.state = State(told=(told, *others))
    days.day = days.day.replace(year=2027)
    assert fate(days(entry(title, "https://copy.example/p", text)), "Faster") == "reported"
