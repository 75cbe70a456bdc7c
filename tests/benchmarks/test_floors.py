import pytest

from benchmarks.quality.floors import floors_for, read_floors, shortfalls, write_floors
from benchmarks.quality.scoring import Share

MEASURED = {
    "picks": 10,
    "worthy_picks": 8,
    "worthy": Share(8, 10),
    "exact": Share(0, 0),
    "grounded": Share(30, 30),
    "updates": 1,
    "repeats": 2,
    "bad_count": 0,
}


@pytest.fixture
def floors(tmp_path):
    write_floors({"storage": floors_for(MEASURED)}, tmp_path / "floors.toml")
    return read_floors(tmp_path / "floors.toml")["storage"]


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"worthy": Share(7, 10), "worthy_picks": 7},
        {"worthy": Share(8, 11)},
        {"picks": 8, "worthy": Share(8, 8)},
        {"grounded": Share(20, 20)},
        {"updates": 2, "repeats": 0},
    ],
)
def test_one_story_may_be_lost(floors, change):
    assert list(shortfalls(MEASURED | change, floors)) == []


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"worthy": Share(6, 10)}, "worthy is 6/10, and must be at least 7/10"),
        ({"worthy": Share(0, 0)}, "worthy is 0/0, and must be at least 7/10"),
        ({"worthy": Share(6, 6), "worthy_picks": 6}, "worthy_picks is 6, and must be at least 7"),
        ({"grounded": Share(99, 100)}, "grounded is 99/100, and must be at least 30/30"),
        ({"updates": 3}, "updates is 3, and may be at most 2"),
        ({"repeats": 3}, "repeats is 3, and may be at most 2"),
        ({"bad_count": 1}, "bad_count is 1, and may be at most 0"),
    ],
)
def test_any_more_is_named(floors, change, said):
    assert list(shortfalls(MEASURED | change, floors)) == [said]
