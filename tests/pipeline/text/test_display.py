import pytest

from e1brief.pipeline.text.display import nickname


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Pebblet: a storage engine", "Pebblet"),
        ("Show HN: Pebblet – a storage engine", "Pebblet"),
        ("Show HN: Pebblet, a storage engine that is small", "Pebblet, a storage engine…"),
        ("快讯：Pebblet 发布", "Pebblet 发布"),
        ("Update Engine: a store", "Update Engine"),
        ("Update: ", "Update"),
    ],
)
def test_a_short_name_is_the_storys_own_and_no_tag(title, name):
    assert nickname(title, 26) == name
