import pytest

from benchmarks.edited.recorded import Recorded
from benchmarks.edited.runs import RUNS, edited_days
from e1brief.pipeline.brief.audit import audit
from e1brief.pipeline.brief.render import to_markdown


@pytest.mark.usefixtures("corpus")
@pytest.mark.parametrize("name", ["reference-0916", "reference-0926"])
def test_a_reference_day_as_the_model_edited_it_is_whole_and_passes_the_audit(name):
    [day] = edited_days(RUNS[name], Recorded(name))
    assert audit(to_markdown(day.brief)) == []
    assert len(day.brief.increments) >= 3
    assert all(one.action and one.section and "title" in one.edited for one in day.brief.increments)
