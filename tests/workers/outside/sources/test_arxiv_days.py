"""A week with an arXiv whose feed is empty or stale on some days, and whose API lags or refuses."""

import datetime as dt
import re

import pytest

from e1brief.workers.outside.sources import hosts, poller
from tests.support.services import Answer, Scouted, ago, announced, refused_category, result, results, rss

MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY, SATURDAY = range(6)
LAST_MONDAY = ago(7 + ago(0).weekday()).replace(hour=16, minute=0, second=0)


def noon(day):
    """It is about noon at arXiv."""
    return LAST_MONDAY + dt.timedelta(days=day)


def number(day):
    """Each day's batch is one paper."""
    return f"{LAST_MONDAY:%y%m}.{day + 1:05}"


class Arxiv:
    def __init__(self, server, scouted, monkeypatch):
        self.server, self.scouted, self.monkeypatch = server, scouted, monkeypatch

    def poll(self, day, *, feed, api=None):
        """`feed` is the day whose batch the feed shows, and `api` the last day that the API knows."""
        self.monkeypatch.setattr(poller, "now", lambda: noon(day))
        self.server.routes = {
            "/rss/cs.DB": lambda request: self._feed(request, feed),
            "/api/query": api if isinstance(api, Answer) else lambda request: self._api(request, api),
        }
        self.server.requests.clear()
        [outcome] = self.scouted.collect()
        return outcome.entries, outcome.error

    def _feed(self, request, day):
        tag = f'"{day}"'
        if request.headers["If-None-Match"] == tag:
            return Answer(status=304)
        return Answer(rss() if day is None else rss(announced(number(day))), 200, {"ETag": tag})

    def _api(self, request, last_day):
        start = re.search(r"\[(\d{12})", request.query["search_query"])[1]
        # Monday's and Tuesday's papers were submitted before the weekend.
        submitted = {day: noon(day - (3.8 if day <= TUESDAY else 1.8)) for day in range(last_day + 1)}
        return results(
            *(
                result(number(day), days=(ago(0) - time) / dt.timedelta(days=1))
                for day, time in submitted.items()
                if f"{time:%Y%m%d%H%M}" >= start
            )
        )

    def days_collected(self):
        return sorted(int(title[-5:]) - 1 for title in self.scouted.titles())


@pytest.fixture
def arxiv(tmp_path, server, monkeypatch):
    return Arxiv(server, Scouted(tmp_path, {"kind": "arxiv", "url": f"{server.url}/rss/cs.DB"}), monkeypatch)


@pytest.mark.parametrize("shown", [None, MONDAY], ids=["empty", "stale"])
def test_the_api_gives_the_day_that_the_feed_lacks(arxiv, shown):
    arxiv.poll(MONDAY, feed=MONDAY)
    assert arxiv.poll(TUESDAY, feed=shown, api=TUESDAY) == (1, None)
    assert arxiv.poll(TUESDAY + 0.2, feed=TUESDAY, api=TUESDAY) == (0, None)
    assert arxiv.days_collected() == [MONDAY, TUESDAY]


def test_so_it_does_on_a_first_poll_though_the_papers_were_submitted_before_the_backfill(arxiv):
    assert arxiv.poll(MONDAY, feed=None, api=MONDAY) == (1, None)


def test_a_second_poll_of_the_day_and_a_weekend_are_quiet(arxiv):
    arxiv.poll(FRIDAY, feed=FRIDAY)
    for day, shown in ((FRIDAY + 0.2, FRIDAY), (SATURDAY, None)):
        assert arxiv.poll(day, feed=shown) == (0, None)
        assert arxiv.server.paths() == ["/rss/cs.DB"]


@pytest.mark.parametrize(("api", "error"), [(MONDAY, "a delay, or a holiday"), (Answer("", 503), "HTTP 503")])
def test_a_day_that_neither_has_is_a_failure_and_is_asked_for_until_the_api_catches_up(arxiv, api, error):
    arxiv.poll(MONDAY, feed=MONDAY)
    assert error in arxiv.poll(TUESDAY, feed=MONDAY, api=api)[1]
    assert arxiv.poll(WEDNESDAY, feed=WEDNESDAY, api=MONDAY) == (1, None)
    assert arxiv.poll(THURSDAY, feed=THURSDAY, api=THURSDAY) == (2, None)
    assert arxiv.poll(FRIDAY, feed=FRIDAY) == (1, None)

    assert arxiv.server.paths() == ["/rss/cs.DB"]
    assert arxiv.days_collected() == [MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY]


def test_a_mirror_without_an_api_is_not_quiet_either(arxiv):
    arxiv.poll(MONDAY, feed=MONDAY)
    assert "empty or stale" in arxiv.poll(TUESDAY, feed=None, api=Answer("", 404))[1]
    assert arxiv.poll(WEDNESDAY, feed=WEDNESDAY, api=Answer("", 404)) == (1, None)


def test_days_that_nobody_polled_are_asked_for_until_the_api_catches_up(arxiv):
    arxiv.poll(WEDNESDAY, feed=WEDNESDAY)
    arxiv.poll(SATURDAY, feed=None, api=WEDNESDAY)
    arxiv.poll(SATURDAY + 1, feed=None, api=FRIDAY)
    assert arxiv.days_collected()[-2:] == [THURSDAY, FRIDAY]


def test_a_day_of_replacements_alone_is_quiet(arxiv, server, monkeypatch):
    arxiv.poll(MONDAY, feed=MONDAY)
    monkeypatch.setattr(poller, "now", lambda: noon(TUESDAY))
    server.routes = {"/rss/cs.DB": rss(announced("1905.00001", how="replace"))}
    assert arxiv.scouted.collect()[0][1::2] == (0, None)


def test_a_refusing_api_does_not_silence_the_feed_but_both_keep_one_spacing(arxiv, server, monkeypatch):
    rules = hosts.KNOWN_HOSTS["arxiv.org"]._replace(shared_gap=0.3)
    monkeypatch.setitem(hosts.KNOWN_HOSTS, "127.0.0.1", rules)
    assert arxiv.poll(TUESDAY, feed=None, api=Answer("Rate exceeded.", 429))[1].startswith("HTTP 429")
    feed, api = server.requests
    assert arxiv.poll(TUESDAY, feed=TUESDAY) == (1, "the service asked us to wait: 30 min to go")

    [again] = server.requests
    assert min(api.at - feed.at, again.at - api.at) >= 0.3


def test_arxivs_reason_for_a_bad_category_is_passed_on(arxiv, server):
    server.routes["/rss/cs.DB"] = refused_category("Bad subject class 'DB'.")
    assert arxiv.scouted.collect()[0].error == "arXiv reports an error: Bad subject class 'DB'."
