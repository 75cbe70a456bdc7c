import pytest

from e1brief.workers.backoff import Backoff


@pytest.mark.parametrize(
    ("failures", "asked", "seconds"),
    [(1, 0, 30), (3, 0, 120), (10**6, 0, 3600), (1, 600, 600), (3, 5, 120), (1, float("inf"), 3600)],
)
def test_the_wait_doubles_obeys_a_longer_request_and_is_capped(failures, asked, seconds):
    assert Backoff(first=30, longest=3600).after(failures, asked) == seconds
