import datetime as dt
import gzip
import itertools
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from e1brief.workers.http.fetcher import Fetcher, rate_limit_of
from e1brief.workers.http.rate_limits import seconds_to_wait
from e1brief.workers.http.response import FetchError, Response
from e1brief.workers.ledger.connection import open_ledger
from e1brief.workers.outside.sources.hosts import KNOWN_HOSTS
from tests.support.services import Answer, Scouted, Server, post, release, rss

NOW = dt.datetime(2026, 3, 10, 8, tzinfo=dt.UTC)


@pytest.fixture
def ledger(tmp_path):
    with open_ledger(tmp_path) as opened:
        yield opened


@pytest.mark.parametrize(
    ("host", "status", "headers", "seconds"),
    [
        ("blog.example", 429, {"retry-after": "120"}, 120),
        ("blog.example", 503, {"retry-after": "Tue, 10 Mar 2026 08:10:00 GMT"}, 600),
        ("blog.example", 429, {"retry-after": "9" * 400}, 86400),
        ("blog.example", 429, {"retry-after": "soon"}, 0),
        ("export.arxiv.org", 429, {}, 1800),
        ("huggingface.co", 429, {"ratelimit": '"api";r=0;t=55'}, 55),
        ("huggingface.co", 200, {"ratelimit": '"api";r=499;t=55'}, 0),
        ("api.github.com", 403, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1773130500"}, 900),
        ("api.github.com", 200, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1773130500"}, 900),
        ("api.github.com", 403, {"x-ratelimit-remaining": "7", "x-ratelimit-reset": "1773130500"}, 0),
        ("api.github.com", 429, {}, 60),
    ],
)
def test_each_services_back_off_is_understood(host, status, headers, seconds):
    response = Response(f"https://{host}/", status, headers)
    _, rules = rate_limit_of(response.url, KNOWN_HOSTS)
    assert seconds_to_wait(response, NOW, rules.unstated_wait) == seconds


def test_a_back_off_outlasts_the_process_and_holds_up_no_other_feed(tmp_path, server):
    server.routes = {"/a": Answer("", 429, {"Retry-After": 3600}), "/b": rss(post("B"))}
    scouted = Scouted(tmp_path, *({"kind": "feed", "url": server.url + path} for path in server.routes))
    scouted.collect()

    assert [outcome.error for outcome in scouted.collect()] == [
        "the service asked us to wait: 60 min to go",
        None,
    ]
    assert server.paths() == ["/a", "/b", "/b"]


def test_a_short_back_off_is_waited_out(ledger, server):
    server.routes["/"] = Answer("", 429, {"Retry-After": 1})
    for _ in range(2):
        Fetcher(ledger, {}, "feed", 0).get(server.url, {})
    assert server.requests[1].at - server.requests[0].at >= 1


def test_workers_share_one_rate_limit_for_a_host(tmp_path, ledger, server):
    def ask(number):
        with open_ledger(tmp_path) as own:
            Fetcher(own, {}, f"service {number}", 0.3).get(server.url, {})

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(ask, range(3)))
    gaps = [later.at - earlier.at for earlier, later in itertools.pairwise(server.requests)]
    assert len(gaps) == 2
    assert min(gaps) >= 0.3
    arxiv = "https://rss.arxiv.org/rss/cs", "https://export.arxiv.org/api/query"
    assert {rate_limit_of(url, KNOWN_HOSTS)[0] for url in arxiv} == {"arxiv.org"}


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        (Answer(itertools.repeat(b"x" * 65536)), "larger than the limit of 1 MB"),
        (
            Answer(gzip.compress(bytes(20_000_000)), 200, {"Content-Encoding": "gzip"}),
            "larger than the limit",
        ),
        (Answer(gzip.compress(b"text" * 99)[:-9], 200, {"Content-Encoding": "gzip"}), "cut off"),
        (Answer("", 302, {"Location": "/"}), "more than 5 redirects"),
        (Answer("", 302, {"Location": "file:///nothing"}), "not http"),
        (Answer("", 302, {"Location": "http://[broken"}), "malformed"),
    ],
)
def test_size_and_redirects_are_limited(ledger, server, answer, error):
    server.routes["/"] = answer
    with pytest.raises(FetchError, match=error):
        Fetcher(ledger, {}, "feed", 0, max_bytes=1_000_000).get(server.url, {})


def test_a_compressed_answer_is_unpacked(ledger, server):
    server.routes["/"] = Answer(gzip.compress(b"text"), 200, {"Content-Encoding": "gzip"})
    assert Fetcher(ledger, {}, "feed", 0).get(server.url, {}).body == b"text"


def test_an_answer_that_drips_for_ever_is_given_up(ledger, server):
    server.routes["/"] = Answer(time.sleep(0.05) or b"x" for _ in itertools.count())
    with pytest.raises(FetchError, match=r"no complete answer|no time was left"):
        Fetcher(ledger, {}, "feed", 0, deadline=time.monotonic() + 1).get(server.url, {})


def test_the_environments_proxy_is_used(tmp_path, server, monkeypatch):
    with Server() as proxy:
        proxy.routes["/feed"] = rss(post("Through the proxy"))
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        scouted = Scouted(tmp_path, {"kind": "feed", "url": f"{server.url}/feed"})
        scouted.collect()

    assert (scouted.titles(), server.requests) == (["Through the proxy"], [])


def test_a_proxy_of_an_unknown_kind_is_named_as_the_cause(ledger, server, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"socks4://127.0.0.1:{server.port}")
    with pytest.raises(FetchError, match="ALL_PROXY or NO_PROXY is unusable"):
        Fetcher(ledger, {}, "feed", 0).get(server.url, {})


def test_the_github_token_stays_with_its_server(tmp_path, server, monkeypatch):
    monkeypatch.setenv("E1BRIEF_GITHUB_TOKEN", "t0ken")
    with Server() as other:
        other.routes["/moved"] = [release(1)]
        server.routes = {"/releases": Answer("", 301, {"Location": f"{other.url}/moved"}), "/feed": rss()}
        releases = {"kind": "github-releases", "url": f"{server.url}/releases"}
        outcomes = Scouted(tmp_path, releases, {"kind": "feed", "url": f"{server.url}/feed"}).collect()

    assert outcomes[0].entries == 1
    sent = [request.headers["Authorization"] for request in server.requests + other.requests]
    assert sent == ["Bearer t0ken", None, None]
