"""Where a story is placed, what it stands beside, and what kind it is."""

import pytest

from e1brief.pipeline.brief.render import to_markdown
from tests.support.days import DOCUMENT, Days, entry, paper

FILTERS = paper("Sift", 1, "Bloom Filter Tuning in a Storage Engine")


def told(note, document=DOCUMENT):
    [increment] = Days(document)(note).increments
    return increment


def test_a_section_that_explains_does_not_attract_by_its_words():
    document = (
        "# Storage\n\n## Why we sort runs, and not pages\n\nEach lookup reads sorted runs and pages.\n\n"
        "## Compaction and merging\n\nFewer files.\n\n## Self-test\n\n1. Why are runs sorted?\n"
    )
    note = paper("Fold", 1, more="Each lookup reads fewer sorted runs and pages.")
    assert told(note, document).section.title == "Compaction and merging"


def test_one_word_of_a_heading_loses_to_the_text_that_has_the_subject():
    document = (
        "# Storage\n\n## Speculative reading\n\nA guess fetches pages early, which lowers read latency.\n\n"
        "## Scheduling\n\nCompaction and reads are separated, and requests are scheduled to meet targets.\n"
    )
    note = paper("Split", 1, "Elastic Compaction and Read Pools")
    assert told(note, document).section.title == "Scheduling"


@pytest.mark.parametrize(
    ("heading", "subject", "section"),
    [
        ("RibbonX", "Bloom Filter Tuning", "Kinds"),
        ("Norway", "Bloom Filter Tuning", "Kinds"),
        ("RibbonX", "RibbonX Bloom Filter Tuning", "RibbonX"),
        ("Norway", "Bloom Filter Tuning in Norway", "Norway"),
        ("Sizing", "Bloom Filter Tuning", "Sizing"),
    ],
)
def test_a_section_on_one_named_thing_takes_only_stories_that_mention_it(heading, subject, section):
    word = "sizing" if heading == "Sizing" else heading
    document = (
        f"# Filters\n\n## Kinds\n\nThere are many.\n\n### {heading}\n\n"
        f"With {word} comes bloom filter tuning for a storage engine, and more write throughput.\n\n"
        "# Logs\n\n## Commits\n\nOne fsync each.\n"
    )
    assert told(paper("Sift", 1, f"{subject} in a Storage Engine"), document).section.title == section


def test_nothing_fits_where_only_stray_words_are_shared():
    document = "# Disks\n\n## Wear\n\nFlash wears out.\n\n## Heat\n\nIt lowers throughput on any workload.\n"
    increment = told(FILTERS, document)
    assert (increment.section, increment.also) == (None, ())


@pytest.mark.parametrize(("language", "said"), [("en", "in a new section “"), ("zh", "在其下新开一节「")])
def test_a_new_section_is_proposed_where_only_the_chapter_fits(language, said):
    document = "# Bloom filters\n\n## Hashing\n\nTwo hashes do.\n\n# Logs\n\n## Commits\n\nOne fsync each.\n"
    brief = Days(document, language=language)(FILTERS)
    section = brief.increments[0].section
    assert (section.title, section.new) == (
        "Bloom filters",
        {"en": "Recent work", "zh": "近期进展"}[language],
    )
    assert said in to_markdown(brief)


@pytest.mark.parametrize(
    ("subject", "name"),
    [
        ("Bloom Filter Tuning During Compaction of Large Runs", "Compaction"),
        ("Bloom Filter Tuning", "Bloom Filter Tuning"),
    ],
)
def test_a_new_section_is_named_for_a_subject_and_not_for_one_story(subject, name):
    document = "# Bloom filters\n\n## Hashing\n\nTwo hashes do.\n\n# Logs\n\n## Commits\n\nOne fsync each.\n"
    assert told(paper("Sift", 1, subject), document).section.new == name


def test_in_an_outline_that_filing_grew_another_subject_gets_its_own_heading():
    grown = "## Lazy tuning\n\n**Fold** arXiv:2601.00009 <!-- e1brief 2026-03-01 -->\n"
    assert told(FILTERS, grown).section is None


def test_an_english_note_finds_its_section_in_a_chinese_document():
    document = "# 存储\n\n## 日志\n\n先写日志。\n\n## 过滤器\n\n减少查找。\n"
    assert told(FILTERS, document).section.title == "过滤器"


def test_what_was_filed_does_not_attract_more():
    filed = "- **Bloom filter tuning** arXiv:2601.00009 (preparatory)<!-- e1brief 2026-03-01 -->"
    assert told(FILTERS, f"# Disks\n\n## Wear\n\n{filed}\n\n## Heat\n\nIt is hot.\n").section is None


def test_a_release_is_a_newer_version_of_the_entry_beside_it():
    url = "https://github.com/example/pebbledb/releases/tag/v{}"
    document = f"# Storage\n\n## PebbleDB\n\n- [PebbleDB v1.9.0]({url.format('1.9.0')}): a storage engine\n"
    text = "This storage engine release rewrites compaction, which improves write throughput by 2.4x."
    increment = told(entry("PebbleDB v2.0.0", url.format("2.0.0"), text), document)
    assert [(one.lines, one.shows) for one in increment.beside] == [((5, 5), "newer_version")]
    assert increment.kind == "event"


@pytest.mark.parametrize("links", ["", ", [website](https://a.example/x) / [code](https://github.com/a/b)"])
def test_an_entry_is_named_by_its_work_and_not_by_its_venue_or_links(links):
    listed = "- [arXiv 2025.01](https://arxiv.org/abs/2501.00007), Bloom filter tuning for scans"
    [beside] = told(FILTERS, f"# Storage\n\n## Filters\n\n{listed}{links}\n").beside
    assert (beside.title, beside.shows) == ("Bloom filter tuning for scans", "present")


def test_nothing_is_said_of_a_passage_that_is_merely_near():
    brief = Days()(FILTERS)
    assert (brief.increments[0].beside, brief.increments[0].kind) == ((), "method")
    assert brief.increments[0].nearest.text not in to_markdown(brief)


@pytest.mark.parametrize(
    ("statement", "lines"),
    [
        ("- Is “stall-free” compaction in Tidal possible?", []),
        ("- Tidal Foundation lists tools.", []),
        ("- Is “stall-free” compaction possible?\n- Tiered compaction is stall-free.", [(6, 6)]),
    ],
)
def test_a_p0_is_aimed_only_at_a_statement_of_what_is_refuted(statement, lines):
    text = "We measured a storage engine. This refutes Tidal's claim of “stall-free” compaction."
    note = entry("Compaction stalls in a storage engine", "https://arxiv.org/abs/2603.00007", text)
    brief = Days(f"# Storage\n\n## Compaction\n\n{statement}\n")(note)
    assert [check.sides[1].lines for check in brief.to_verify if check.priority == "P0"] == lines


def test_the_brief_names_a_preparatory_entry_that_has_waited_long():
    waiting = "- **Stale** arXiv:2601.00009 <!-- e1brief 2026-01-05 preparatory -->\n"
    brief = Days(f"{DOCUMENT}\n{waiting}")(FILTERS)
    assert [one.title for one in brief.waiting] == ["Stale"]
    assert "| Long waiting | Stale (doc:" in to_markdown(brief)
