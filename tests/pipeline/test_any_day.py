"""What holds for every day, whatever its notes."""

from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from e1brief.pipeline.brief.audit import audit
from e1brief.pipeline.brief.render import to_html, to_json, to_markdown
from e1brief.pipeline.decide import decide
from e1brief.schemas.stories import State
from tests.support.days import Days, entry, paper

PROJECT = "https://github.com/pebble/pebbledb"
NAMES = st.sampled_from(["SwiftRun", "LogPar", "TierMerge", "RunFold", "BloomX", "快合并", "*", "a|b"])
NUMBERS = st.integers(1, 14)
SUBJECTS = st.sampled_from(
    ["Compaction for an LSM Tree Storage Engine", "A Parallel Write-Ahead Log", "Bread"]
)
MORE = st.sampled_from(
    ["", "The paper was withdrawn.", "Accepted at FAST 2026.", "待核实：是否只在单盘上成立。"]
)
LINKS = st.sampled_from(
    [None, PROJECT, f"{PROJECT}/pull/7", f"{PROJECT}/releases/tag/v3.0.0", "https://blog.example/post/1"]
)
WORDS = st.sampled_from(
    [
        "The storage engine reaches 16,200 ops/s in compaction on one disk, 2.4x more than before.",
        "存储引擎的 compaction 吞吐达到 1.25 万 ops/s。这是 breaking change。",
        "Nothing much happened in the kitchen today, and the bread rose as usual.",
    ]
)
ITEMS = st.one_of(
    st.builds(paper, NAMES, NUMBERS, SUBJECTS, MORE, st.sampled_from(["2.4x", "31%"])),
    st.builds(entry, NAMES, LINKS, WORDS),
    st.builds("- **{}** {} {}\n\n".format, NAMES, WORDS, LINKS),
    st.text(max_size=20),
)
NOTES = st.lists(st.lists(ITEMS, max_size=8).map("".join), max_size=5)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)


@seeded
@given(NOTES, st.data())
def test_the_order_of_arrival_never_matters(notes, data):
    inputs = Days().inputs(*notes)
    shuffled = inputs.model_copy(update={"notes": tuple(data.draw(st.permutations(inputs.notes)))})
    assert decide(State(), shuffled) == decide(State(), inputs)


@seeded
@given(NOTES, NOTES, st.sampled_from(["zh", "en"]))
def test_counts_reconcile_and_nothing_is_new_twice(first, second, language):
    days, told = Days(language=language), set()
    for notes in (first, second):
        brief = days(*notes)
        count = len(brief.increments)
        assert count <= 8
        assert (brief.status == "thin") == (count < 3)
        assert len(brief.notes) == len(notes)
        fates = Counter(story.key for story in (*brief.increments, *brief.passed_over))
        assert set(fates.values()) <= {1}
        for note in brief.notes:
            stories = len(note.increments) + sum(note.passed_over.values())
            assert bool(stories) == (note.status == "read")
            assert stories <= note.items
        assert all(one.points and one.sources for one in brief.increments)
        assert told.isdisjoint(one.key for one in brief.increments if one.verdict == "new")
        told |= {one.key for one in brief.increments}
        assert [finding for finding in audit(to_markdown(brief)) if finding.severity == "error"] == []
        assert "<script" not in to_html(brief)
        assert type(brief).model_validate_json(to_json(brief)) == brief
