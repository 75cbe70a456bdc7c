import pytest

from e1brief.pipeline.doubts.primary import apply_primary
from e1brief.schemas.primary import PrimaryAnswer
from e1brief.schemas.stories import Candidate
from tests.support.briefs import a_point, an_increment
from tests.support.tellings import PAPER, inputs_of, story, telling

CLAIM = "Throughput reaches 16.2k tokens/s, which is 3.5× the baseline, and memory falls by 41%."
TITLE = "Quokka: Faster Inverted Indexes Through Tiered Compaction"


def applied(url=PAPER, note_title=TITLE, **answer):
    told = story(telling(CLAIM * 4, title=note_title, url=url))
    candidate = Candidate(story=told, increment=an_increment(url=url, points=(a_point(CLAIM),)))
    checked, checks = apply_primary(candidate, PrimaryAnswer(**answer), inputs_of())
    return checked.increment, checks


def test_a_figure_missing_from_a_full_page_is_a_thing_to_verify():
    increment, [check] = applied("https://blog.example/p", outcome="full", text="16,200 tok/s, a 3.5x gain.")

    assert increment.points[0].figures == {"16.2k tokens/s": "found", "3.5×": "found", "41%": "not_found"}
    assert (check.kind, check.priority, check.sides[0].lines) == ("figure_not_found", "P1", (11, 11))
    assert "41%" in check.text


def test_a_figure_missing_from_an_abstract_is_only_unconfirmed():
    increment, checks = applied(outcome="abstract", title=TITLE, text=r"A $3.5\times$ gain, with 41\% less.")

    assert list(increment.points[0].figures.values()) == ["unconfirmed", "found", "found"]
    assert checks == []


def test_a_number_in_a_table_or_in_another_measure_raises_no_alarm():
    increment, checks = applied("https://blog.example/p", outcome="full", text="| 16.2 | 41 |\n250% faster")
    assert (set(increment.points[0].figures.values()), checks) == ({"unconfirmed"}, [])


def test_a_blocked_page_caps_the_rating_and_an_unreachable_one_changes_nothing():
    blocked, checks = applied("https://github.com/acme/store/releases/tag/v2", outcome="blocked")
    assert (blocked.credibility.cap, checks) == (3, [])
    assert applied(outcome="unreachable") == (an_increment(url=PAPER, points=(a_point(CLAIM),)), [])


def test_venue_and_code_are_picked_up():
    code = "https://github.com/acme/quokka"
    increment, _ = applied(outcome="abstract", title=TITLE, venue="FAST 2026", code_url=code)

    assert code in increment.urls
    assert any("FAST 2026" in reason for reason in increment.credibility.reasons)


@pytest.mark.parametrize(
    ("answer", "kind", "cap"),
    [
        ({"outcome": "abstract", "title": TITLE, "withdrawn": True}, "withdrawn", 1),
        ({"outcome": "missing"}, "bad_id", 2),
        ({"outcome": "missing", "url": "https://blog.example/p"}, "dead_link", 2),
        (
            {"outcome": "abstract", "title": "Soil Moisture in Alpine Meadows", "venue": "EGU 2026"},
            "title_mismatch",
            2,
        ),
    ],
)
def test_a_source_that_does_not_stand_is_flagged_and_capped(answer, kind, cap):
    increment, [check] = applied(**answer)
    assert (check.kind, increment.credibility.cap) == (kind, cap)


@pytest.mark.parametrize(
    "title", ["Quokka", "分层压缩让倒排索引更快", "Tiered compaction speeds up inverted indexes"]
)
def test_a_shortened_translated_or_reworded_title_is_no_mismatch(title):
    assert applied(note_title=title, outcome="abstract", title=TITLE)[1] == []
