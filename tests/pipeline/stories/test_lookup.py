import pytest

from e1brief.pipeline.document.read import read_document
from e1brief.pipeline.stories.lookup import already_covered
from e1brief.pipeline.text.cues import NO_CUES
from e1brief.pipeline.text.names import versions_in
from tests.support.days import Days, paper


@pytest.fixture(scope="module")
def covered():
    days = Days()
    days(paper("SwiftRun", 1))
    document = read_document(days.inputs().document, NO_CUES)
    return lambda query: [
        (place.path, place.lines[0]) for place in already_covered(query, document, days.state)
    ]


@pytest.mark.parametrize(
    ("query", "line"),
    [
        ("https://arxiv.org/pdf/2501.00100v2", 14),
        ("2501.00100", 14),
        ("quietlog", 22),
        ("Group commit shares one fsync between transactions", 19),
    ],
)
def test_a_link_id_name_or_text_is_found_in_the_document(covered, query, line):
    assert covered(query) == [("knowledge/storage.md", line)]


@pytest.mark.parametrize("query", ["arXiv:2603.00001", "SwiftRun"])
def test_a_told_story_is_found_in_its_brief(covered, query):
    assert [path for path, _ in covered(query)] == ["inbox/tom/2026-03-02-storage-e1prep.md"]


@pytest.mark.parametrize(
    "query", ["2603.09999", "github:compaction/merges-sorted-runs-lsm-tree", "BriskRun", ""]
)
def test_what_is_not_covered_is_not_found(covered, query):
    assert covered(query) == []


@pytest.mark.parametrize(
    ("title", "versions"),
    [
        ("Foo v1.2.0", {"1.2"}),
        ("Foo 1.2 and Bar-3.5", {"1.2", "3.5"}),
        ("Foo is 2.5x faster on 1.5 GB", set()),
    ],
)
def test_versions_are_told_from_measurements(title, versions):
    assert versions_in(title) == versions
