"""The clock is set wrong, and right again, under a running `serve`."""

import pytest

from tests.support.servers import wait_for
from tests.support.tonight import DAY, statuses

pytestmark = pytest.mark.slow


def test_serve_goes_on_after_a_step_back_and_withdraws_what_came_out_early(tonight, clock, cluster):
    cluster.start("serve")
    cluster.await_roles()
    clock.step(hours=-1)
    paths = tonight.drop(0)
    cluster.await_staged(paths)

    clock.step(days=2)
    wait_for(lambda: tonight.brief(tonight.day + DAY), "the early briefs")
    clock.step(days=-2)
    wait_for(lambda: not tonight.published(), "their withdrawal")
    paths += tonight.drop(1)
    cluster.await_staged(paths)
    clock.step(hours=9)
    assert statuses(wait_for(tonight.brief, "the real brief")) == dict.fromkeys(paths, "read")
    assert tonight.published() == [tonight.markdown().name]
