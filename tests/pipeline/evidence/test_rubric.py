import pytest

from e1brief.pipeline.evidence.rubric import rate
from e1brief.schemas.primary import PrimaryAnswer
from e1brief.schemas.settings import Settings
from tests.support.tellings import ENGLISH, PAPER, story, telling

SUMMARY = "The index keeps its hot keys in one page and rebuilds the others in the background. " * 4
MEASURED = "It answers in 12 ms on one H100."
READ = ("Critical read.", SUMMARY, MEASURED, "Credibility: ★★★★★")
CODE = "https://github.com/lab/quokka"
POST = "https://acme.example/post"


def rated(*tellings, primary=None, settings=ENGLISH):
    return rate(story(*tellings), settings, primary)


def test_stars_rise_with_the_evidence():
    ladder = [
        telling("A line.", url=None),
        telling("A line."),
        telling(SUMMARY),
        telling(SUMMARY, MEASURED),
        telling(SUMMARY, MEASURED, urls=[CODE]),
        telling(*READ, "Accepted at VLDB 2026."),
    ]
    assert [rated(one).stars for one in ladder] == [1, 2, 2, 3, 4, 5]


def test_arxiv_is_not_peer_review_whatever_the_note_says():
    rating = rated(telling(*READ, "arXiv peer reviewed.", urls=[CODE]))
    assert (rating.stars, rating.reasons[0]) == (4, "preprint, not peer-reviewed")


@pytest.mark.parametrize(
    ("one", "cap"),
    [
        (telling(MEASURED, "Accepted at VLDB 2026.", urls=[CODE]), 3),
        (telling(*READ, "Accepted at VLDB 2026. Blocked by a 403, full text not fetched.", urls=[CODE]), 3),
        (telling(*READ, url="https://x.com/ceo/status/1", urls=[CODE]), 3),
        (telling(*READ, url=None), 2),
        (telling(*READ, url="https://arxiv.org/abs/2612.01234"), 2),
        (telling(*READ, "The paper was withdrawn."), 1),
    ],
)
def test_caps_always_win_and_are_named(one, cap):
    rating = rated(one, one.model_copy(update={"path": "relay.md", "relay": True}))
    assert (rating.stars, rating.cap) == (cap, cap)
    assert rating.reasons[-1].endswith(f"capped at {cap}")


def test_the_primary_source_moves_the_rating_both_ways():
    one = telling(SUMMARY, MEASURED, urls=[CODE])
    assert rated(one, primary=PrimaryAnswer(outcome="abstract", venue="VLDB 2026")).stars == 5
    assert rated(one, primary=PrimaryAnswer(outcome="unreachable")) == rated(one)
    assert rated(one, primary=PrimaryAnswer(outcome="blocked")).cap == 3
    assert rated(one, primary=PrimaryAnswer(outcome="missing")).stars == 2
    assert rated(one, primary=PrimaryAnswer(outcome="abstract", withdrawn=True)).stars == 1


def test_a_notes_own_stars_only_lower():
    assert rated(telling(SUMMARY, "12 ms", "可信度：★★★★★")).stars == 3
    assert rated(telling(SUMMARY, "12 ms", "可信度：★★")).stars == 2


def test_news_of_a_claim_is_still_that_claim():
    claim = telling(MEASURED, url="https://x.com/ceo/status/1")
    rating = rated(telling(*READ, url="https://techcrunch.com/a", path="b.md"), claim)
    assert (rating.cap, rating.origins) == (3, 1)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (PAPER, PAPER),
        (PAPER, "https://huggingface.co/papers/2603.01234"),
        (PAPER, CODE),
        (PAPER, POST),
        (POST, "https://news.ycombinator.com/item?id=1"),
        ("https://www.spheric.network/a", "https://blog.spheric.ai/b"),
        ("https://acme.github.io/a", "https://medium.com/@acme/b"),
        (POST, None),
    ],
)
def test_one_origin(first, second):
    rating = rated(telling(SUMMARY, url=first), telling(SUMMARY, url=second, path="b.md"))
    assert rating.origins == 1
    assert "2 notes, one origin" in rating.reasons


@pytest.mark.parametrize(
    ("text", "relay"), [("转载自 Acme。", False), ("According to Acme, it is fast.", False), (SUMMARY, True)]
)
def test_a_relay_adds_no_origin(text, relay):
    assert (
        rated(telling(SUMMARY, url=POST), telling(text, url="https://other.example/a", relay=relay)).origins
        == 1
    )


def test_independent_publishers_add_a_star():
    first, second = telling(SUMMARY, url=POST), telling(SUMMARY, url="https://other.example/a", path="b.md")
    assert (rated(first).stars, rated(first, second).stars, rated(first, second).origins) == (3, 4, 2)
    merged = Settings(rating={"same_publisher": [["acme.example", "other.example"]]})
    assert rated(first, second, settings=merged).origins == 1


def test_a_paper_gains_an_origin_only_from_a_measurement_by_others():
    assert rated(telling(SUMMARY), telling("We independently reproduced it.", url=POST)).origins == 2
    assert (
        rated(telling(SUMMARY), telling("It has not been independently reproduced.", url=POST)).origins == 1
    )


def test_the_same_unusual_figures_mean_a_common_source():
    def two_sites(text):
        return rated(telling(text, url=POST), telling(text, url="https://other.example/a", path="b.md"))

    copied = two_sites("We measured 16,200 tok/s against 12,500 tok/s.")
    assert copied.origins == 1
    assert any("common source" in reason for reason in copied.reasons)
    assert two_sites("It is 2× faster and 50% smaller.").origins == 2
