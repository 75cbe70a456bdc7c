"""A new user's first night, through the command line. Every link leads to the loopback server or arXiv's
stand-in on it, so checking the primary sources stays there too."""

import json

import pytest

from tests.support.services import Answer, ago, announced, paper_number, post, result, results, rss

pytestmark = pytest.mark.slow

PAPERS = {
    paper_number(1): (
        "Marmot: Tiered KV Cache Offloading for Long-Context LLM Serving",
        (
            "We propose Marmot, a KV cache manager for LLM serving that offloads cold blocks to host memory. "
            "On eight H100 GPUs, Marmot raises throughput by 2.7x over vLLM and cuts latency by 43%. "
            "The gain shrinks for prompts under 2k tokens."
        ),
    ),
    paper_number(2): (
        "Tern: Speculative Decoding with Self-Drafting Heads for LLM Inference",
        (
            "We present Tern, a speculative decoding method for LLM inference that needs no draft model. "
            "Tern lowers decoding latency by 58% on an A100 at batch size 8, and reaches 310 tokens/s. "
            "Its output is identical to that of the target model."
        ),
    ),
    paper_number(3): (
        "Soil Moisture in Alpine Meadows",
        "We survey soil moisture in twelve alpine meadows over three summers. Wetter plots had more sedges.",
    ),
}
POST = "We rebuilt the prefill scheduler of our LLM serving engine around chunked prefill. "
RELAYED = POST + "LLM inference throughput rose by 64% on H200 GPUs, and p99 latency fell to 180 ms."
ORIGINAL = POST + "LLM inference throughput rose by 46% on H200 GPUs, and p99 latency fell to 180 ms."


def files_of(root):
    return {
        file: file.read_bytes()
        for file in root.rglob("*")
        if file.is_file() and (".e1brief" not in file.parts or "briefs" in file.parts)
    }


def test_init_and_run_give_a_checked_brief_with_cards_that_names_the_failed_source(tmp_path, server, e1brief):
    title = "Chunked prefill makes our LLM serving engine faster"
    server.routes = {
        "/rss/cs.DC": rss(*(announced(n, name, abstract=text) for n, (name, text) in PAPERS.items())),
        "/api/query": lambda request: results(
            *(result(n, PAPERS[n][0], abstract=PAPERS[n][1]) for n in request.query["id_list"].split(","))
        ),
        "/feed": rss(post(title, text=RELAYED, link=f"{server.url}/2026/chunked-prefill")),
        "/2026/chunked-prefill": f"<html><article><h1>{title}</h1><p>{ORIGINAL}</p><p>{POST}</p></article>",
        "/down": Answer("", 429),
    }
    root = tmp_path / "workspace"
    feeds = ("--feed", f"{server.url}/feed", "--feed", f"{server.url}/down?key=hunter2")
    assert e1brief("init", root, "--language", "en", "--timezone", "UTC", *feeds).returncode == 0
    settings = root / "e1brief.toml"
    far_from_now = f'cutoff = "{ago(0.5):%H:%M}"'
    arxiv = f'\n[[sources]]\nkind = "arxiv"\nurl = "{server.url}/rss/cs.DC"\n'
    settings.write_text(settings.read_text().replace('cutoff = "22:00"', far_from_now) + arxiv)
    e1brief("pin", root, f"{server.url}/2026/chunked-prefill")

    first = e1brief("run", root)

    [published] = (root / "inbox/tom").glob("*-e1prep.md")
    brief = json.loads((root / ".e1brief/briefs" / published.with_suffix(".json").name).read_text())
    assert sorted(one["title"].split()[0] for one in brief["increments"]) == ["Chunked", "Marmot:", "Tern:"]
    assert [source["status"] for source in brief["sources"]] == ["ok", "failed", "ok"]
    assert f"{server.url}/down" in published.read_text()
    assert "hunter2" not in published.read_text() + first.stdout + first.stderr
    assert [check["kind"] for check in brief["to_verify"] if "64%" in check["text"]] == ["figure_not_found"]
    cards = sorted(card.name[2:] for card in (root / "paper_cards").iterdir())
    assert cards == [f"{number.replace('.', '-')}.md" for number in list(PAPERS)[:2]]
    assert "Marmot" in (root / "work-queue.md").read_text()

    before = files_of(root)
    e1brief("run", root)
    assert files_of(root) == before

    server.requests.clear()
    e1brief("replay", root, "--date", brief["date"], "--out", tmp_path / "out")
    assert (tmp_path / "out" / published.name).read_bytes() == published.read_bytes()
    assert server.requests == []


def test_collect_reports_each_source_and_exits_1_if_one_failed(tmp_path, server, e1brief):
    server.routes["/feed"] = rss(post("A post"))
    outlines = (f'<outline xmlUrl="{server.url}{path}"/>' for path in ("/feed", "/gone?key=hunter2"))
    (tmp_path / "feeds.opml").write_text(f"<opml><body>{''.join(outlines)}</body></opml>")
    e1brief("init", tmp_path)
    assert "Added 2 feeds" in e1brief("import-opml", tmp_path, tmp_path / "feeds.opml").stdout

    first, second = e1brief("collect", tmp_path), e1brief("collect", tmp_path)

    assert first.stdout.startswith(f"ok     {server.url}/feed - 1 new entry in inbox/jay/")
    assert (second.returncode, second.stdout.splitlines()) == (
        1,
        [f"quiet  {server.url}/feed - nothing new", f"failed {server.url}/gone - HTTP 404 Not Found"],
    )
