"""The index of the told stories is carried over from night to night, and answers as a new one would."""

from hypothesis import given, settings
from hypothesis import strategies as st

from e1brief.pipeline.stories import told as module
from e1brief.pipeline.stories.likeness import wording
from e1brief.pipeline.stories.told import ToldIndex
from e1brief.pipeline.text.cues import NO_CUES
from e1brief.schemas.stories import Told
from tests.support.days import FIRST_DAY, Days, fate, paper

KEYS = ["arxiv:2603.00001", "arxiv:2603.00002", "url:example.org/log", "url:example.org/log#b"]
TITLES = [
    "SwiftRun: Lazy Compaction for a Storage Engine",
    "SwiftRun v2.1 is released",
    "LogPar: A Parallel Write-Ahead Log for Fast Disks",
]


def a_told(title, *keys):
    return Told(keys=keys, title=title, url=None, first_told=FIRST_DAY, last_told=FIRST_DAY)


OPENING = tuple(a_told(f"Story {number}", f"arxiv:2501.0000{number}") for number in range(8))
STORIES = [a_told(title, key, other) for title in TITLES for key in KEYS for other in KEYS[:2]]


def answers(told):
    index = ToldIndex(told)
    return (
        [index.by_id((key,)) for key in KEYS],
        list(index.on_page("url:example.org/log")),
        [index.by_wording(wording((), title, ""), NO_CUES) for title in TITLES],
        index.of_project_or_name(None, "swiftrun"),
    )


@settings(max_examples=60, deadline=None)
@given(st.lists(st.lists(st.sampled_from(STORIES), max_size=6), min_size=2, max_size=4))
def test_what_was_indexed_before_changes_no_answer(histories):
    carried_over = [answers((*OPENING, *told)) for told in histories]
    for told, found in zip(histories, carried_over, strict=True):
        module._LATEST.clear()
        assert found == answers((*OPENING, *told))


def test_an_index_in_use_is_not_changed_by_a_later_one():
    first = a_told(TITLES[1], KEYS[2])
    assert answers((*OPENING, first)) == (
        [None, None, first, None],
        [(KEYS[2], first.title, "")],
        [first, first, None],
        [first],
    )
    index = ToldIndex((*OPENING, first))
    assert index.by_id((KEYS[2],)) is first
    answers((*OPENING, a_told(TITLES[2], KEYS[0]), first))
    assert (index.by_id((KEYS[2],)), index.by_id((KEYS[0],))) == (first, None)


def test_a_night_indexes_only_what_the_night_before_told(monkeypatch):
    def counting(told):
        indexed.append(told.title.partition(":")[0])
        return handles_of(told)

    indexed, handles_of, days = [], module._handles_of, Days()
    monkeypatch.setattr(module, "_handles_of", counting)
    days.state = days.state.model_copy(update={"told": OPENING})
    days(paper("SwiftRun", 1))
    indexed.clear()
    assert fate(days(paper("SwiftRun", 1), paper("LogPar", 2, "A Parallel Log")), "SwiftRun") == "reported"
    assert indexed == ["SwiftRun"]
