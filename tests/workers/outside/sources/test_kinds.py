import datetime as dt
from typing import get_args
from zoneinfo import ZoneInfo

import pytest

from e1brief.pipeline.evidence.own_text import body_of
from e1brief.pipeline.evidence.weigh import weigh_note
from e1brief.pipeline.notes.note import read_note
from e1brief.pipeline.text.cues import NO_CUES
from e1brief.pipeline.text.dates import parse_date
from e1brief.schemas.settings.sources import SourceKind, SourceSettings
from e1brief.workers.outside.sources import poller
from e1brief.workers.outside.sources.kinds import arxiv
from e1brief.workers.outside.sources.source import Source
from tests.support.services import (
    BLOCK_PAGE,
    Answer,
    Scouted,
    ago,
    announced,
    listing,
    paper_number,
    post,
    release,
    repository,
    result,
    results,
    rss,
)

ONE, TWO, THREE, FOUR = map(paper_number, (1, 2, 3, 4))


def test_each_kind_has_a_module_and_an_address():
    own = {"feed": {"url": "https://blog.example/feed?key=1"}, "github-releases": {"repo": "acme/store"}}
    assert [Source(SourceSettings(kind=kind, **own.get(kind, {}))).name for kind in get_args(SourceKind)] == [
        "https://blog.example/feed",
        "https://rss.arxiv.org/rss/cs.AI+cs.CL+cs.LG",
        "https://huggingface.co/api/daily_papers",
        "https://api.github.com/repos/acme/store/releases",
        "https://api.github.com/search/repositories",
        "https://hn.algolia.com/api/v1/search_by_date",
    ]


def test_arxiv_announces_only_new_papers_and_recent_cross_listings(tmp_path, server):
    old = [announced("1905.00001", how="cross"), announced(THREE, how="replace-cross")]
    server.routes["/rss/cs.DB"] = rss(announced(ONE), announced(TWO, how="cross", abstract="A log."), *old)
    scouted = Scouted(tmp_path, {"kind": "arxiv", "url": f"{server.url}/rss/cs.DB"})
    scouted.collect()

    assert [item.keys for item in scouted.items()] == [(f"arxiv:{ONE}",), (f"arxiv:{TWO}",)]
    assert body_of(scouted.items()[0]) == "We propose a way to compact."
    assert server.paths() == ["/rss/cs.DB"]


def test_the_api_fills_the_days_that_were_missed_and_only_those(tmp_path, server, monkeypatch):
    server.routes = {
        "/rss/cs.DB": rss(announced(THREE)),
        "/api/query": results(result(FOUR), result(TWO, days=4)),
    }
    scouted = Scouted(tmp_path, {"kind": "arxiv", "url": f"{server.url}/rss/cs.DB"})
    with monkeypatch.context() as earlier:
        earlier.setattr(poller, "now", lambda: ago(6))
        scouted.collect()
    server.routes["/rss/cs.DB"] = rss(announced(FOUR))
    scouted.collect()
    scouted.collect()

    assert scouted.titles() == [f"Paper {THREE}", f"Paper {FOUR}", f"Paper {TWO}"]
    [asked] = [request.query for request in server.requests if request.path == "/api/query"]
    assert asked["search_query"].startswith(f"(cat:cs.DB) AND submittedDate:[{ago(13):%Y%m%d}")
    assert asked["sortBy"] == "submittedDate"


def test_a_base_address_backfills_from_the_api_and_a_failure_there_is_made_up_for(tmp_path, server):
    server.routes = {"/rss/cs.DB": rss(announced(ONE)), "/api/query": Answer("Rate exceeded.", 429)}
    source = {"kind": "arxiv", "url": server.url, "categories": ["cs.DB"], "backfill_days": 6}
    scouted = Scouted(tmp_path, source)
    assert scouted.collect()[0][1::2] == (1, "HTTP 429 Too Many Requests")

    server.routes["/api/query"] = results(result(ONE), result(TWO, days=4))
    assert scouted.collect()[0][1::2] == (1, None)


def test_a_feed_at_its_cap_is_completed_from_the_api(tmp_path, server, monkeypatch):
    monkeypatch.setattr(arxiv, "FEED_CAP", 1)
    server.routes = {"/rss/cs": rss(announced(ONE)), "/api/query": results(result(TWO))}

    assert Scouted(tmp_path, {"kind": "arxiv", "url": f"{server.url}/rss/cs"}).collect()[0].entries == 2


@pytest.mark.parametrize(("empty", "entries", "failed"), [(1, 2, False), (3, 1, True)])
def test_an_empty_page_in_mid_result_is_asked_for_again(tmp_path, server, empty, entries, failed):
    pages = [results(result(ONE), total=2), *[results(total=2)] * empty, results(result(TWO), total=2)]
    server.routes["/api/query"] = lambda request: pages.pop(0)
    [outcome] = Scouted(tmp_path, {"kind": "arxiv", "url": server.url, "query": "all:compaction"}).collect()

    assert (outcome.entries, bool(outcome.error)) == (entries, failed)
    assert server.requests[-1].query.items() >= {"search_query": "all:compaction", "start": "1"}.items()


def test_daily_papers_are_paged_past_a_short_page_and_dated_by_their_listing(tmp_path, server):
    pages = [[listing(1), listing(2)], [listing(3)], [listing(4, votes=17)], []]
    server.routes["/hub/api/daily_papers"] = lambda request: pages[int(request.query.get("p", 0))]
    scouted = Scouted(tmp_path, {"kind": "hf-papers", "url": f"{server.url}/hub"})

    assert scouted.collect()[0].entries == 4
    assert "- Votes: 17" in scouted.notes()[0].read_text()


def test_paging_ends_in_the_past(tmp_path, server):
    server.routes["/api/daily_papers"] = lambda request: [
        listing(page := int(request.query.get("p", 0)), days=4 * page)
    ]
    [outcome] = Scouted(tmp_path, {"kind": "hf-papers", "url": server.url}).collect()

    assert (outcome.entries, outcome.error, len(server.requests)) == (1, None, 4)


def test_a_paper_is_taken_once_it_has_the_votes(tmp_path, server):
    scouted = Scouted(tmp_path, {"kind": "hf-papers", "url": server.url, "min_votes": 10})
    counts = []
    for votes in (2, 12, 30):
        server.routes["/api/daily_papers"] = [listing(1, votes=votes)]
        counts.append(scouted.collect()[0].entries)
    assert counts == [0, 1, 0]


def test_one_malformed_entry_holds_up_no_other(tmp_path, server):
    server.routes["/api/daily_papers"] = [{"paper": {"title": "No id"}}, listing(1)]
    [outcome] = Scouted(tmp_path, {"kind": "hf-papers", "url": server.url}).collect()

    assert (outcome.entries, outcome.error) == (1, "an entry has no usable `paper.id`")


@pytest.mark.parametrize("kind", ["arxiv", "hf-papers", "github-releases", "github-search"])
@pytest.mark.parametrize("body", [BLOCK_PAGE, '[{"id": 1, "na', '{"message": "Bad"}', "[" * 100_000])
def test_what_is_not_the_services_answer_is_a_failure(tmp_path, server, kind, body):
    server.routes["/played"] = body
    scouted = Scouted(tmp_path, {"kind": kind, "url": f"{server.url}/played"})

    assert "instead of" in (error := scouted.collect()[0].error) or "cut off" in error
    assert scouted.notes() == []


def test_releases_get_their_projects_name_and_drafts_are_left_out(tmp_path, server):
    server.routes["/repos/acme/store/releases"] = [
        release(1, 30),
        release(2, name=None, body=None),
        release(3, draft=True, published_at=None),
        release(4, name="Store 1.4 \n\n", prerelease=True),
    ]
    scouted = Scouted(tmp_path, {"kind": "github-releases", "url": server.url, "repo": "acme/store"})
    scouted.collect()

    assert scouted.titles() == ["store v1.2", "Store 1.4"]
    assert "Compaction is 2x faster" in body_of(scouted.items()[1])
    assert "- Status: pre-release" in scouted.notes()[0].read_text()


def test_a_failed_second_page_is_fetched_by_the_next_poll(tmp_path, server):
    headers = {"Link": '</more>; rel="next"', "ETag": '"one"'}
    server.routes["/releases"] = lambda request: (
        Answer(status=304) if "If-None-Match" in request.headers else Answer([release(2)], 200, headers)
    )
    server.routes["/more"] = Answer("", 502)
    scouted = Scouted(tmp_path, {"kind": "github-releases", "url": f"{server.url}/releases"})
    assert scouted.collect()[0].error == "HTTP 502 Bad Gateway"

    server.routes["/more"] = [release(1)]
    scouted.collect()
    assert scouted.titles() == ["store v1.2", "store v1.1"]


def test_search_asks_for_young_starred_repositories_on_the_topics_keywords(tmp_path, server):
    scouted = Scouted(tmp_path, {"kind": "github-search", "url": server.url})
    server.routes["/search/repositories"] = {"incomplete_results": True, "items": [repository(1)]}
    assert "only part" in scouted.collect()[0].error

    server.routes["/search/repositories"] = {
        "items": [repository(1, full_name="acme/renamed"), repository(2)]
    }
    scouted.collect()
    assert scouted.titles() == ["acme/store1", "acme/store2"]
    assert server.requests[0].query["q"] == (
        f'"compaction" OR "page cache" created:>={ago(30):%Y-%m-%d} stars:>=50'
    )


def test_a_feeds_older_pages_are_followed_on_its_own_server_only(tmp_path, server):
    server.routes["/feed"] = rss(post("New"), head='<atom:link rel="next" href="/older"/>')
    server.routes["/older"] = rss(post("Older"), head='<atom:link rel="next" href="http://other.invalid/"/>')
    [outcome] = Scouted(tmp_path, {"kind": "feed", "url": f"{server.url}/feed"}).collect()

    assert (outcome.entries, outcome.error) == (2, None)


@pytest.mark.parametrize(
    ("text", "zone", "utc"),
    [
        ("2020/1/10 14:33:00", "Asia/Shanghai", "2020-01-10 06:33"),
        ("2026年9月15日", "Asia/Shanghai", "2026-09-14 16:00"),
        ("2026年9月15日 10:30", "UTC", "2026-09-15 10:30"),
        ("2026-09-15 10:00:00", "Asia/Shanghai", "2026-09-15 02:00"),
        ("2026-09-15T10:00:00.000Z", "Asia/Shanghai", "2026-09-15 10:00"),
        ("2026-09-15T10:00:00-04:00", "UTC", "2026-09-15 14:00"),
        ("2026-09-15 10:00:00 CST", "Asia/Shanghai", "2026-09-15 02:00"),
        ("2026-09-15", "UTC", "2026-09-15 00:00"),
        ("Tue, 15 Sep 2026 10:00:00 CST", "Asia/Shanghai", "2026-09-15 02:00"),
        ("Tue, 15 Sep 2026 10:00:00 CST", "UTC", "2026-09-15 16:00"),
        ("Tue, 15 Sep 2026 10:00:00 GMT+8", "UTC", "2026-09-15 02:00"),
        ("Tue, 15 Sep 2026 10:00:00 -0000", "Asia/Shanghai", "2026-09-15 10:00"),
        ("15 Sep 2026", "UTC", "2026-09-15 00:00"),
        ("2026-02-30", "UTC", None),
        ("0001-01-01T00:00:00Z", "UTC", None),
        ("yesterday", "UTC", None),
        ("", "UTC", None),
    ],
)
def test_dates_are_read_right_or_not_at_all(text, zone, utc):
    assert parse_date(text, ZoneInfo(zone)) == (utc and dt.datetime.fromisoformat(f"{utc}Z"))


@pytest.mark.parametrize("words", ["Read more", "Weiterlesen"])
def test_a_teaser_is_weighed_as_a_snippet(tmp_path, server, words):
    opening = "<p>" + "Compaction was measured at length, and the results are surprising. " * 6 + "</p>"
    teaser = post("Paid post", text=f'{opening}<p><a href="/p/paid">{words}</a></p>')
    server.routes["/feed"] = rss(teaser, post("Free post", text=opening))
    added = 'cues = { teaser_link = ["weiterlesen"] }'
    scouted = Scouted(tmp_path, {"kind": "feed", "url": f"{server.url}/feed"}, top=added)
    scouted.collect()

    evidence = weigh_note(read_note(scouted.notes()[0].read_bytes(), NO_CUES), scouted.settings)
    assert [one.depth for one in evidence] == ["snippet", "abstract"]
    assert words not in scouted.notes()[0].read_text()
