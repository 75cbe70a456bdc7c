"""Real responses of the services, each served at a `url` and at nothing else."""

import json

import pytest

from tests.support.services import Answer, Scouted

RECORDINGS = [
    (
        "arxiv",
        "arxiv_rss/multi_category.xml",
        2,
        "https://arxiv.org/abs/2609.26811",
        "Local learning trains each",
    ),
    ("arxiv", "arxiv_api/search_100.xml", 100, "https://arxiv.org/abs/2202.12139", "Deep Learning"),
    ("arxiv", "arxiv_api/title_zero.xml", 1, "https://arxiv.org/abs/2104.12255", "for all x, x*0 = 0"),
    ("arxiv", "arxiv_api/old_style_id.xml", 1, "https://arxiv.org/abs/quant-ph/0201082", "Quantum"),
    ("hf-papers", "huggingface/daily_papers.json", 5, "https://arxiv.org/abs/2607.23193", "3.53x prefill"),
    ("github-releases", "github/releases_full.json", 30, "/hub/releases/tag/v2.12.8", "upstream branch"),
    (
        "github-releases",
        "github/releases_brave_trimmed.json",
        40,
        "/releases/tag/v1.95.78",
        "NOT the release",
    ),
    ("github-releases", "github/releases_brave.atom", 10, "/releases/tag/v1.95.79", "v1.95.79"),
    ("github-releases", "github/releases_cpython.atom", 10, "/releases/tag/v3.12.14", "Python 3.12.14"),
    ("github-search", "github/search_repositories.json", 14, "/notifyme", ""),
    ("feed", "feeds/chinese_gb2312.rss.xml", 3, "BoardID=10&ID=25164257&Page=1", "华表60一个"),
    ("feed", "feeds/cloudflare_blog.rss.xml", 1, "compromised-credential-checking/", "public demo"),
    ("feed", "feeds/medium.rss.xml", 10, "ui-automation-screenshots-c44a41af38d1", "partial collection"),
    ("feed", "feeds/openai_news.rss.xml", 5, "/index/ten-advances-in-mathematics", "open problems"),
    ("feed", "feeds/qemu_relative_links.atom.xml", 10, "/2025/08/26/qemu-10-1-0/", "2700+ commits"),
    ("feed", "feeds/rust_blog.atom.xml", 4, "enabling-polonius-alpha-on-nightly/", "borrow checker"),
    ("feed", "feeds/substack_paywalled.rss.xml", 1, "a-conversation-about-keystone-xl", "good news"),
    ("feed", "feeds/updated_only.atom.xml", 20, "/2024/03/21/retrospective.html", "short retrospective"),
]


@pytest.fixture
def recorded(shared):
    return lambda name: (shared / "recorded" / name).read_bytes()


@pytest.mark.parametrize("case", RECORDINGS, ids=lambda case: case[1])
@pytest.mark.parametrize("path", ["/", "/played?key=1"])
def test_each_entry_becomes_one_item_once(tmp_path, server, recorded, case, path):
    kind, name, count, link, words = case
    server.routes[path.partition("?")[0]] = recorded(name)
    scouted = Scouted(tmp_path, {"kind": kind, "url": server.url + path, "backfill_days": 20000})

    [first], [second] = scouted.collect(), scouted.collect()

    assert (first.error, first.entries, second.error, second.entries) == (None, count, None, 0)
    [note], items = scouted.notes(), scouted.items()
    headings = [line for line in note.read_text().splitlines() if line.startswith("## ")]
    assert [f"({item.url})" for item in items] == [line[line.rindex("](") + 1 :] for line in headings]
    assert items[0].url.endswith(link)
    # A line that every release repeats is collected too, although it is no evidence.
    assert words in "\n".join(passage.text for passage in items[0].passages)


@pytest.mark.parametrize("name", ["arxiv_rss/weekend_empty.xml", "arxiv_api/empty.xml"])
def test_an_empty_answer_is_quiet(tmp_path, server, recorded, name):
    server.routes["/played"] = recorded(name)
    scouted = Scouted(tmp_path, {"kind": "arxiv", "url": f"{server.url}/played"})

    assert [(outcome.error, outcome.entries) for outcome in scouted.collect()] == [(None, 0)]
    assert scouted.notes() == []


@pytest.mark.parametrize("status", [200, 400])
def test_the_error_entry_is_a_failure_and_no_paper(tmp_path, server, recorded, status):
    server.routes["/api/query"] = Answer(recorded("arxiv_api/error_400.xml"), status)
    scouted = Scouted(tmp_path, {"kind": "arxiv", "url": f"{server.url}/api/query", "backfill_days": 20000})

    assert scouted.collect()[0].error == "arXiv reports an error: incorrect id format for abc"
    assert scouted.notes() == []


def test_the_api_is_paged_by_what_it_gave(tmp_path, server, recorded):
    pages = {"0": "search_page1.xml", "10": "search_page2.xml"}
    server.routes["/api/query"] = lambda request: recorded(
        "arxiv_api/" + pages.get(request.query.get("start", "0"), "empty.xml")
    )
    url = f"{server.url}/api/query?search_query=all:testing&max_results=10"
    [outcome] = Scouted(tmp_path, {"kind": "arxiv", "url": url, "backfill_days": 20000}).collect()

    assert (outcome.error, outcome.entries) == (None, 20)


def test_a_next_link_that_names_github_is_followed_on_the_configured_server(tmp_path, server, recorded):
    headers = json.loads(recorded("github/releases_full.headers.json"))["headers"]
    server.routes["/repos/github/hub/releases"] = Answer(recorded("github/releases_full.json"), 200, headers)
    server.routes["/repositories/401025/releases"] = recorded("github/releases_brave_trimmed.json")
    source = {"kind": "github-releases", "url": server.url, "repo": "github/hub", "backfill_days": 20000}

    [outcome] = Scouted(tmp_path, source).collect()

    assert (outcome.error, outcome.entries) == (None, 70)


def test_the_chinese_feeds_dates_are_read_in_its_zone(tmp_path, server, recorded):
    server.routes["/feed"] = recorded("feeds/chinese_gb2312.rss.xml")
    scouted = Scouted(tmp_path, {"kind": "feed", "url": f"{server.url}/feed", "backfill_days": 20000})
    scouted.collect()

    assert "- Date: 2020-01-10" in scouted.notes()[0].read_text()
