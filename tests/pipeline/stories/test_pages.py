"""One page may hold several things, while a section of an article is still that article."""

import pytest

from e1brief.pipeline.brief.render import to_markdown
from e1brief.pipeline.memory import remember_brief
from e1brief.schemas.inputs import Correction
from e1brief.schemas.stories import State
from tests.support.days import DOCUMENT, Days, entry, fate

NAMED = [
    ("AlderRun: lazy compaction for a storage engine", "AlderRun defers compaction. It cuts writes by 4.8x."),
    ("PipitLog: a shared write-ahead log", "PipitLog shares the write-ahead log. It lowers latency by 2.2x."),
    ("ReefSieve: a smaller bloom filter", "ReefSieve packs the bloom filter of an LSM tree by 52%."),
]
UNNAMED = [
    (
        "Compaction now waits for idle disks",
        "The storage engine defers merging sorted runs, and cuts writes by 4.8x.",
    ),
    (
        "One write-ahead log for all tables",
        "Commits share a single fsync across column families, lowering latency by 2.2x.",
    ),
    (
        "Smaller bloom filters by default",
        "Point lookups probe a packed bloom filter in cache, which saves 52% of memory.",
    ),
]
LOG, POST = "https://lab.example/changelog", "https://lab.example/p/notes"


def eager(document=DOCUMENT):
    return Days(document, picking={"worthy_score": 0.05})


@pytest.mark.parametrize("things", [NAMED, UNNAMED], ids=["named", "unnamed"])
@pytest.mark.parametrize("link", [LOG + "#e{}", POST + "#e{}", LOG, POST])
def test_things_on_one_page_are_told_apart_each_with_its_own_figure(things, link):
    first, second, third = (entry(title, link.format(n), text) for n, (title, text) in enumerate(things))
    days = eager()
    told = days(first + second).increments
    later = days(third + first)
    told += later.increments
    said = {one.title: " ".join(point.text for point in one.points) for one in told}
    figures = ["4.8x", "2.2x", "52%"]
    assert [[one for one in figures if one in said[title]] for title, _ in things] == [
        [one] for one in figures
    ]
    assert (len({one.key for one in told}), {one.verdict for one in told}) == (3, {"new"})
    assert fate(later, things[0][0]) == "reported"


@pytest.mark.parametrize(
    "titles", [("Faster compaction", "Faster flushes"), ("Improvements", "Improvements")]
)
def test_entries_in_the_same_words_differ_by_their_figures(titles):
    text = "The storage engine speeds up compaction of an LSM tree, and improves write throughput by {}%."
    brief = eager()(
        "".join(entry(title, f"{LOG}#e{n}", text.format(30 + n)) for n, title in enumerate(titles))
    )
    assert len(brief.increments) + len(brief.passed_over) == 2


@pytest.mark.parametrize("parts", [("", "#how-it-defers"), ("#results", "#intro"), ("#a", "#b"), ("#a", "")])
def test_a_section_of_an_article_is_that_article(parts):
    title, text = NAMED[0]
    first = entry(title, POST + parts[0], text)
    second = entry("AlderRun：延迟合并", POST + parts[1], "AlderRun 推迟存储引擎的合并，写入减少 4.8 倍。")
    assert [len(one.sources) for one in eager()(first, second).increments] == [2]
    days = eager()
    days(first)
    assert fate(days(second), "AlderRun") == "reported"


@pytest.mark.parametrize(
    ("cited", "link", "verdict"),
    [
        (f"[AlderRun]({LOG}#alder)", f"{LOG}#pipit", "new"),
        (f"See [this entry]({POST}#alder).", f"{POST}#pipit", "new"),
        (f"See [the changelog]({LOG}).", f"{LOG}#pipit", "new"),
        (f"See [this entry]({LOG}#pipit).", f"{LOG}#pipit", "known"),
        (f"See [this post]({POST}).", f"{POST}#shared-log", "known"),
        (f"See [this post]({POST}#shared-log).", POST, "known"),
        (f"See [this post]({POST}).", f"https://www.google.com/url?rct=j&url={POST}&ct=ga", "known"),
        (
            "See [this preprint](https://doi.org/10.1101/2026.09.01.000001).",
            "https://www.biorxiv.org/content/10.1101/2026.09.01.000001v2",
            "known",
        ),
    ],
)
def test_the_document_has_only_what_its_link_leads_to(cited, link, verdict):
    title, text = NAMED[1]
    assert fate(eager(f"{DOCUMENT}\n{cited}\n")(entry(title, link, text)), "PipitLog") == verdict


def test_a_story_stored_under_its_page_alone_hides_only_itself():
    alder, pipit = (entry(title, f"{LOG}#e{n}", text) for n, (title, text) in enumerate(NAMED[:2]))
    days = eager()
    published = to_markdown(days(alder))
    stored = days.state.told[0].model_copy(update={"keys": ("url:lab.example/changelog",)})
    from_text = remember_brief(State(), days.note(published, "tom/storage-e1prep"), days.settings.cues)
    for days.state in (State(told=(stored,)), from_text):
        brief = days(alder + pipit)
        assert [fate(brief, name) for name in ("AlderRun", "PipitLog")] == ["reported", "new"]


@pytest.mark.parametrize(("target", "left"), [(LOG, 0), ("url:lab.example/changelog", 0), (f"{LOG}#e0", 1)])
def test_a_drop_names_a_whole_page_or_one_thing_on_it(target, left):
    notes = [entry(title, f"{LOG}#e{n}", text) for n, (title, text) in enumerate(NAMED[:2])]
    assert len(eager()(*notes, corrections=[Correction(action="drop", target=target)]).increments) == left
