import re

import pytest

from e1brief.workers.outside.sources.kinds import hacker_news
from tests.support.services import BLOCK_PAGE, Answer, Scouted, ago


def story(number, title, points=50, days=0.5, **fields):
    when, url = int(ago(days).timestamp()), f"https://blog.example/{number}"
    return {
        "objectID": str(number),
        "title": title,
        "points": points,
        "created_at_i": when,
        "url": url,
    } | fields


def searching(stories):
    """The service as it is reported to behave: it refuses any numeric filter but those on the time."""

    def answer(request):
        period = re.fullmatch(r"created_at_i>=(\d+),created_at_i<=(\d+)", request.query["numericFilters"])
        if not period:
            return Answer({"message": "invalid numeric attribute"}, 400)
        words, size = request.query["query"].strip('"'), int(request.query["hitsPerPage"])
        hits = [one for one in stories if words in one["title"].lower()]
        hits = [one for one in hits if int(period[1]) <= one["created_at_i"] <= int(period[2])]
        return {"hits": hits[:size], "nbPages": -(-len(hits) // size)}

    return answer


def test_it_searches_for_each_keyword_and_takes_a_story_once_it_has_the_points(tmp_path, server):
    stories = [
        story(1, "Compaction and the page cache"),
        story(2, "Ask HN: Is your page cache too large?", url=None, story_text="Ours holds <i>2 TB</i>."),
        story(3, "Compaction, slowly", points=19),
        story(4, "Compaction of soil", points=None),
        story(5, "Gardening"),
    ]
    server.routes[hacker_news.PATH] = searching(stories)
    scouted = Scouted(tmp_path, {"kind": "hacker-news", "url": server.url})
    assert [(outcome.entries, outcome.error) for outcome in scouted.collect()] == [(2, None)]
    assert [item.url for item in scouted.items()] == [
        "https://blog.example/1",
        "https://news.ycombinator.com/item?id=2",
    ]
    assert "Ours holds 2 TB." in scouted.notes()[0].read_text(encoding="utf-8")
    stories[2]["points"] = 20
    assert scouted.collect()[0].entries == 1
    assert "Compaction, slowly" in scouted.titles()


def test_a_query_is_paged_back_through_time(tmp_path, server, monkeypatch):
    monkeypatch.setattr(hacker_news, "PAGE_SIZE", 3)
    stories = [story(number, f"Disks {number}", points=number, days=number / 4) for number in range(1, 9)]
    server.routes[hacker_news.PATH] = searching([*stories, story(9, "Tapes"), story(10, "Old tapes", days=5)])
    source = {"kind": "hacker-news", "url": server.url, "query": "disks OR tapes", "min_points": 6}
    scouted = Scouted(tmp_path, source)
    scouted.collect()
    assert scouted.titles() == ["Disks 6", "Disks 7", "Disks 8", "Tapes"]


@pytest.mark.parametrize(
    "answer", [BLOCK_PAGE, {"hits": None}, {"hits": [{"objectID": "1"}]}, Answer("", 500)]
)
def test_an_unusable_answer_fails_the_source(tmp_path, server, answer):
    server.routes[hacker_news.PATH] = answer
    (outcome,) = Scouted(tmp_path, {"kind": "hacker-news", "url": server.url}).collect()
    assert (outcome.entries, bool(outcome.error)) == (0, True)
