import pytest

from e1brief.pipeline.links.venues import venue_in


@pytest.mark.parametrize(
    ("text", "venue"),
    [
        ("at FAST 2026 as a talk", "FAST 2026"),
        ("in IEEE Access last week", "IEEE Access"),
        ("已被 Nature 接收", "Nature"),
        ("for its computer science", None),
        ("on GitHub 2026-03-10", None),
        ("in Brewing Letters", None),
    ],
)
def test_a_venue_is_a_dated_acronym_or_a_known_name(text, venue):
    assert venue_in(text, {}) == venue


def test_users_add_the_venues_of_their_field():
    assert venue_in("in Brewing Letters", {"venue_name": ("brewing letters",)}) == "Brewing Letters"
