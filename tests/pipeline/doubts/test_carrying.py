import datetime as dt

import pytest

from e1brief.pipeline.doubts import carry_checks, make_check
from e1brief.schemas.inputs import Correction
from tests.support.tellings import DAY, inputs_of

P0, P1, P2 = (make_check("conflict", priority, priority, "Look") for priority in ("P0", "P1", "P2"))


def later(days, **changes):
    return inputs_of(date=DAY + dt.timedelta(days=days), **changes)


def ids(checks):
    return [check.id for check in checks]


def test_p0_and_p1_carry_for_the_set_number_of_days():
    tonight, still_open = carry_checks([], [P2, P1, P0], later(0))
    assert ids(tonight) == ids([P0, P1, P2])
    assert ids(carry_checks(still_open, [], later(7))[0]) == ids([P0, P1])
    assert carry_checks(still_open, [], later(8)) == ((), ())


def test_an_entry_found_again_is_listed_once_with_its_first_date():
    _, still_open = carry_checks([], [P1], later(0))
    (check,), _ = carry_checks(still_open, [P1], later(2))
    assert check.raised == DAY


@pytest.mark.parametrize(
    ("where", "closed"),
    [
        ({}, True),
        ({"topic": "search", "date": DAY}, True),
        ({"topic": "other"}, False),
        ({"date": DAY + dt.timedelta(days=2)}, False),
    ],
)
def test_resolving_closes_an_entry_even_if_it_is_found_again(where, closed):
    _, still_open = carry_checks([], [P1], later(0))
    corrections = [Correction(action="resolve", target=P1.id, **where)]
    tonight, _ = carry_checks(still_open, [P1], later(1, corrections=corrections))
    assert ids(tonight) == ([] if closed else [P1.id])


def test_only_p2_entries_give_way_when_the_list_is_long():
    urgent = [make_check("conflict", "P1", str(number), "Look") for number in range(9)]
    assert ids(carry_checks([], [P2, *urgent], later(0))[0]) == ids(urgent)
