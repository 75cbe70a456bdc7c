import pytest

from e1brief.pipeline.text.negation import is_negated


@pytest.mark.parametrize(
    ("lead", "negated"),
    [
        ("There are no ", True),
        ("It hasn't been ", True),
        ("尚未", True),
        ("No delay, and it was ", False),
        ("It is not only ", False),
        ("不仅", False),
        ("It may be ", False),
    ],
)
def test_a_denial_reaches_to_the_end_of_its_clause(lead, negated):
    assert is_negated(f"{lead}shipped", len(lead)) is negated


def test_a_hedge_counts_only_when_asked():
    assert is_negated("It may be shipped", 10, hedges=True)
