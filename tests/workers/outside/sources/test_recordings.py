"""Real responses, for the oddities that nobody would invent. `test_formats.py` needs none of them."""

import pytest

from tests.support.services import assert_collected_once

pytestmark = pytest.mark.slow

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


@pytest.mark.parametrize("case", RECORDINGS, ids=lambda case: case[1])
@pytest.mark.parametrize("path", ["/", "/played?key=1"])
def test_each_entry_becomes_one_item_once(tmp_path, server, shared, case, path):
    kind, name, *expected = case
    server.routes[path.partition("?")[0]] = (shared / "recorded" / name).read_bytes()
    assert_collected_once(tmp_path, {"kind": kind, "url": server.url + path}, *expected)
