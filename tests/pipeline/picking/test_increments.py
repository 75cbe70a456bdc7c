import pytest

from e1brief.pipeline.text.tex import without_tex
from e1brief.schemas.inputs import Correction
from tests.support.days import DOCUMENT, Days, entry, paper

ABSTRACT = entry(
    "SwiftRun: Compaction for an LSM Tree Storage Engine",
    "https://arxiv.org/abs/2603.00001",
    "Compaction is increasingly important for every storage engine. Existing methods improve little.\n"
    "We propose \\emph{SwiftRun}, which merges only the key ranges that overlap.\n"
    "It improves write throughput by $2.4\\times$ over leveled compaction.\n"
    "However, the gain was measured on a single machine only. Subscribe to read more about it.",
)


def points(brief):
    return [point.text for point in brief.increments[0].points]


def test_points_carry_the_method_the_number_and_its_caveat_but_no_motivation():
    brief = Days()(ABSTRACT)
    assert points(brief) == [
        "We propose SwiftRun, which merges only the key ranges that overlap.",
        "It improves write throughput by 2.4× over leveled compaction.",
        "However, the gain was measured on a single machine only.",
    ]
    assert [point.lines for point in brief.increments[0].points] == [(8, 8), (9, 9), (10, 10)]


@pytest.mark.parametrize(("language", "word"), [("zh", "提升 2.4 倍"), ("en", "2.4×")])
def test_points_are_in_the_briefs_language_and_a_translation_is_no_second_point(language, word):
    chinese = entry(
        "SwiftRun",
        "https://arxiv.org/abs/2603.00001",
        "论文提出 SwiftRun，只合并相互重叠的键范围。写入吞吐比分层合并提升 2.4 倍。",
    )
    with_figure = [text for text in points(Days(language=language)(ABSTRACT, chinese)) if "2.4" in text]
    assert len(with_figure) == 1
    assert word in with_figure[0]


def test_a_story_with_nothing_to_quote_is_not_told_even_when_pinned():
    note = "- [SwiftRun](https://arxiv.org/abs/2603.00001)\n- [BriskRun](https://arxiv.org/abs/2603.00002)\n"
    brief = Days()(
        note + "\n" + paper("LogPar", 3), corrections=[Correction(action="pin", target="2603.00001")]
    )
    assert [one.key for one in brief.increments] == ["arxiv:2603.00003"]


def test_a_ticket_is_titled_with_its_project():
    text = (
        "Compaction of disjoint ranges runs in parallel. PebbleDB write throughput improves by 2.1x on NVMe."
    )
    note = entry(
        "PebbleDB: parallel compaction of disjoint ranges", "https://github.com/pebble/pebbledb/pull/91", text
    )
    assert Days()(note).increments[0].title == "PebbleDB #91: parallel compaction of disjoint ranges"


@pytest.mark.parametrize(
    ("subject", "section", "passage"),
    [
        ("Group Commit for the Write-Ahead Log", "Write-ahead log", "The write-ahead log makes"),
        ("A Bloom Filter with Fewer False Positives", "Bloom filters", "A bloom filter spares"),
        ("Compaction with Low Write Amplification", "Compaction", "Compaction merges"),
    ],
)
def test_a_story_goes_to_the_most_specific_section_with_the_nearest_passage(subject, section, passage):
    [increment] = Days()(paper("SwiftRun", 1, subject)).increments
    assert increment.section.title == section
    assert increment.nearest.text.startswith(passage)


def test_a_story_that_no_section_covers_needs_a_new_one():
    document = "# Storage\n\n## Backups\n\nCopy files offsite nightly.\n\n## Pricing\n\nDisks cost money.\n"
    [increment] = Days(document)(paper("SwiftRun", 1)).increments
    assert (increment.section, increment.nearest) == (None, None)


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (r"1.4--1.6$\times$ at 70\% with \textbf{Foo}", "1.4–1.6× at 70% with Foo"),
        ("$Σ$-Mem", "Σ-Mem"),
        ("from $15 to $20, or $5-$9", "from $15 to $20, or $5-$9"),
        ("run with --fast", "run with --fast"),
    ],
)
def test_tex_becomes_plain_text_and_prices_stay(written, plain):
    assert without_tex(written) == plain


PAPER = "https://arxiv.org/abs/2603.00001"
TITLE = "SwiftRun: Compaction for an LSM Tree Storage Engine"
RESULT = "It improves write throughput by 2.4x over leveled compaction."


@pytest.mark.parametrize(
    ("written", "quoted"),
    [
        ("To close this gap, we propose lazy merging.", "We propose lazy merging."),
        ("In contrast, our engine merges runs lazily.", "Our engine merges runs lazily."),
        ("为此，我们提出一种延迟合并的存储引擎。", "我们提出一种延迟合并的存储引擎。"),
        ("On slow disks, we propose lazy merging.", "On slow disks, we propose lazy merging."),
        ("In this set-up, compaction is lazy throughout.", "In this set-up, compaction is lazy throughout."),
        (
            f"{TITLE} （链接） 作者 Some Writer et al. 核心贡献：提出一种延迟合并的存储引擎。",
            "提出一种延迟合并的存储引擎。",
        ),
    ],
)
def test_a_point_leaves_out_what_only_made_sense_in_its_place(written, quoted):
    assert points(Days()(entry(TITLE, PAPER, f"{written}\n\n{RESULT}"))) == [quoted, RESULT]


def test_a_ticket_is_not_quoted_by_what_its_neighbour_did():
    project = "https://github.com/pebble/pebbledb"
    note = (
        f"- PebbleDB compaction now runs 2.1x faster in the storage engine ([#901]({project}/pull/901)). "
        "sled.rs drops its write-ahead log and starts 9x faster ([#777](https://github.com/s/sled.rs/pull/777)).\n"
        f"- **Parallel compaction** ([#901]({project}/pull/901)): merges disjoint ranges at the same time.\n"
    )
    [told] = [one for one in Days()(note).increments if one.key.endswith("#901")]
    assert any("2.1x" in point.text for point in told.points)
    assert not any("9x" in text for text in (told.title, *(point.text for point in told.points)))


def test_a_bare_name_is_titled_from_its_first_point_and_not_from_a_score_table():
    link = "https://github.com/pebble/pebbledb/releases/tag/v3.0.0"
    scores = f"| Name | Verdict |\n|---|---|\n| [PebbleDB v3.0.0]({link}) | Keep for the weekly review |\n"
    text = entry("PebbleDB v3.0.0", link, "The storage engine gains range deletion. Compaction is unchanged.")
    [told] = Days()(scores, text).increments
    assert told.title == "PebbleDB v3.0.0: The storage engine gains range deletion"


@pytest.mark.parametrize(
    ("title", "path"),
    [
        ("PebbleDB v3.0.0 released", "releases/tag/v3.0.0"),
        ("PebbleDB v3.0.0 adds parallel compaction", "releases/tag/v3.0.0"),
        ("PebbleDB #91 makes compaction parallel", "pull/91"),
    ],
)
def test_a_title_that_opens_with_its_project_and_number_is_left_whole(title, path):
    text = "Compaction in the storage engine runs in parallel. Write throughput improves by 2.1x on NVMe."
    [told] = Days()(entry(title, f"https://github.com/pebble/pebbledb/{path}", text)).increments
    assert told.title == title


def test_a_release_goes_to_its_projects_chapter_whatever_it_mentions():
    document = DOCUMENT + "\n## PebbleDB\n\n### Upgrades\n\nRead the notes first.\n"
    text = "The write-ahead log gains group commit, which makes a commit durable with one fsync."
    release = entry("PebbleDB v3.0.0", "https://github.com/pebble/pebbledb/releases/tag/v3.0.0", text)
    section = Days(document)(release).increments[0].section
    assert "PebbleDB" in (*section.trail, section.title)


def test_an_update_goes_where_the_document_has_the_story():
    news = "The paper was withdrawn. Its bloom filter had false positives in every point lookup."
    [told] = Days()(entry("A Bloom Filter", "https://arxiv.org/abs/2501.00100", news)).increments
    assert (told.verdict, told.section.title) == ("update", "Compaction")
