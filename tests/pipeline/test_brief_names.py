import datetime as dt
from itertools import islice

import pytest

from e1brief.pipeline.brief_names import BriefName, topic_in_name

DAY = dt.date(2026, 7, 31)


@pytest.mark.parametrize("name", [BriefName(DAY, "tides"), BriefName(DAY, "潮汐-r2-e1prep", 3)])
def test_every_path_that_we_make_gives_its_name_back(name):
    paths = list(islice(name.inbox_paths("tom"), 4))
    assert len(set(paths)) == 4
    assert {BriefName.parse(path) for path in [*paths, f"{name.stem}.json"]} == {name}


def test_a_later_revision_is_numbered():
    assert BriefName(DAY, "tides").inbox_path("tom") == "inbox/tom/2026-07-31-tides-e1prep.md"
    assert BriefName(DAY, "tides", 2).stem == "2026-07-31-tides-e1prep-r2"


@pytest.mark.parametrize("path", ["2026-02-30-tides-e1prep.md", "2026-07-31-tides.md", "tides-e1prep.md"])
def test_other_names_are_not_ours(path):
    assert BriefName.parse(path) is None


def test_other_agents_may_spell_the_name_loosely():
    assert topic_in_name("inbox/ann/2026-07-31T0930_tides_E1-prep (copy).txt") == "tides"
    assert topic_in_name("inbox/ann/2026-07-31-tides.md") is None
