"""Invented samples in each service's format, each served at a `url` and at nothing else."""

from xml.sax.saxutils import escape

import pytest

from tests.support.services import (
    Answer,
    Scouted,
    announced,
    assert_collected_once,
    listing,
    paper_number,
    post,
    release,
    repository,
    result,
    results,
    rss,
)

TEXT = "Basalt merges its runs in the background."
ESCAPED = escape(f"<p>{TEXT}</p>")
RELEASES = "https://github.com/acme/store/releases/tag"


def atom(*links):
    """Its entries have `updated` alone, and their text as HTML."""
    entries = "".join(
        f'<entry><id>tag:example,2024:{link}</id><title>Post {number}</title><link href="{link}"/>'
        f'<updated>2024-03-21T00:00:00Z</updated><content type="html">{ESCAPED}</content></entry>'
        for number, link in enumerate(links)
    )
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><title>Invented</title>{entries}</feed>'


CHINESE = (
    rss(
        post(
            "合并策略",
            text="写放大降低了四成，朱镕说。",
            link="https://bbs.example/1",
            date="2020/1/10 1:33:00",
        )
    )
    .replace("utf-8", "gb2312")
    .encode("gbk")
)
WITH_CONTENT = rss(
    "<item><title>Stalls</title><link>https://blog.example/stalls?source=rss-1</link>"
    "<description>A subtitle</description><pubDate>Thu, 21 Mar 2024 09:00:00 GMT</pubDate>"
    f'<content:encoded xmlns:content="http://purl.org/rss/1.0/modules/content/">{ESCAPED}</content:encoded>'
    "</item>"
)
BIORXIV = f"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"
 xmlns:dc="http://purl.org/dc/elements/1.1/">
<channel rdf:about="https://biorxiv.org"><title>Invented</title></channel>
<item rdf:about="https://www.biorxiv.org/content/10.1101/2026.03.01.900001v1?rss=1"><title><![CDATA[
Newts regrow tails ]]></title><link>
https://www.biorxiv.org/content/10.1101/2026.03.01.900001v1?rss=1
</link><description><![CDATA[ {TEXT} ]]></description><dc:creator><![CDATA[ One, A., Two, B. ]]></dc:creator>
<dc:date>2026-03-02</dc:date></item></rdf:RDF>"""
PUBMED = rss(
    post(
        "Newts regrow tails",
        text=f"<p>J Invent. 2026 Mar 2. Online ahead of print.</p><p><b>ABSTRACT</b></p><p>{TEXT}</p>",
        link="https://pubmed.ncbi.nlm.nih.gov/99000001/?utm_source=Other&utm_medium=rss",
    )
)
NEW = [paper_number(1), paper_number(2)]

SAMPLES = {
    "daily feed": ("arxiv", rss(*map(announced, NEW)), 2, f"/abs/{NEW[0]}", "way to compact"),
    "query": ("arxiv", results(*map(result, NEW)), 2, f"/abs/{NEW[0]}", "way to compact"),
    "title of a digit": ("arxiv", results(result("2104.90001", "0")), 1, "/abs/2104.90001", "compact"),
    "old-style id": ("arxiv", results(result("quant-ph/0201999")), 1, "/abs/quant-ph/0201999", "compact"),
    "daily papers": ("hf-papers", [listing(1), listing(2)], 2, f"/abs/{NEW[0]}", "We compact faster"),
    "releases": ("github-releases", [release(2), release(1, name=None)], 2, "/tag/v1.2", "2x faster"),
    "releases.atom": ("github-releases", atom(f"{RELEASES}/v2", f"{RELEASES}/v1"), 2, "/tag/v2", TEXT),
    "search": ("github-search", {"items": [repository(1), repository(2)]}, 2, "/store1", "log-structured"),
    "GBK labelled GB2312": ("feed", CHINESE, 1, "bbs.example/1", "朱镕"),
    "content:encoded": ("feed", WITH_CONTENT, 1, "blog.example/stalls", TEXT),
    "relative links": ("feed", atom("/2024/one/", "/2024/two/"), 2, "/2024/one/", TEXT),
    "bioRxiv": ("feed", BIORXIV, 1, "10.1101/2026.03.01.900001v1?rss=1", TEXT),
    "PubMed": ("feed", PUBMED, 1, "nih.gov/99000001/", TEXT),
}


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("path", ["/", "/played?key=1"])
def test_each_entry_becomes_one_item_once(tmp_path, server, name, path):
    kind, body, *expected = SAMPLES[name]
    server.routes[path.partition("?")[0]] = body
    assert_collected_once(tmp_path, {"kind": kind, "url": server.url + path}, *expected)


def test_the_error_entry_is_a_failure_and_no_paper(tmp_path, server):
    error = results(
        "<entry><id>https://arxiv.org/api/errors#incorrect_id_format_for_abc</id><title>Error</title>"
        "<summary>incorrect id format for abc</summary></entry>"
    )
    scouted = Scouted(tmp_path, {"kind": "arxiv", "url": f"{server.url}/api/query", "backfill_days": 20000})
    for status in (200, 400):
        server.routes["/api/query"] = Answer(error, status)
        assert scouted.collect()[0].error == "arXiv reports an error: incorrect id format for abc"
    assert scouted.notes() == []


@pytest.mark.parametrize(
    "answer", [rss(head="<pubDate>Sat, 07 Mar 2026 00:00:00 -0500</pubDate>"), results()]
)
def test_an_empty_answer_is_quiet(tmp_path, server, answer):
    server.routes["/played"] = answer
    scouted = Scouted(tmp_path, {"kind": "arxiv", "url": f"{server.url}/played"})

    assert [(outcome.error, outcome.entries) for outcome in scouted.collect()] == [(None, 0)]
    assert scouted.notes() == []


def test_the_api_is_paged_by_what_it_gave(tmp_path, server):
    def page(request):
        start = int(request.query.get("start", 0))
        return results(*(result(paper_number(start + at + 1)) for at in range(10)), total=20)

    server.routes["/api/query"] = page
    url = f"{server.url}/api/query?search_query=all:testing&max_results=10"
    [outcome] = Scouted(tmp_path, {"kind": "arxiv", "url": url}).collect()

    assert (outcome.error, outcome.entries, len(server.requests)) == (None, 20, 2)


def test_a_next_link_that_names_github_is_followed_on_the_configured_server(tmp_path, server):
    pages = "https://api.github.com/repositories/7/releases?page"
    link = {"Link": f'<{pages}=2>; rel="next", <{pages}=2>; rel="last"'}
    server.routes["/repos/acme/store/releases"] = Answer([release(3), release(2)], 200, link)
    server.routes["/repositories/7/releases"] = [release(1)]

    [outcome] = Scouted(
        tmp_path, {"kind": "github-releases", "url": server.url, "repo": "acme/store"}
    ).collect()

    assert (outcome.error, outcome.entries) == (None, 3)


def test_the_chinese_feeds_dates_are_read_in_its_zone(tmp_path, server):
    server.routes["/feed"] = CHINESE
    source = {"kind": "feed", "url": f"{server.url}/feed", "backfill_days": 20000}
    for zone, date in (("UTC", "2020-01-10"), ("Asia/Shanghai", "2020-01-09")):
        scouted = Scouted(tmp_path / date, source | {"timezone": zone}, top='timezone = "UTC"')
        scouted.collect()
        assert f"- Date: {date}" in scouted.notes()[0].read_text(encoding="utf-8")
