"""A loopback server that plays arXiv, Hugging Face, GitHub and blogs, with small invented responses."""

import datetime as dt
import json
import os
import socket
import threading
import time
from contextlib import suppress
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape

import pytest

from e1brief.pipeline.notes.note import read_note
from e1brief.pipeline.text.cues import NO_CUES
from e1brief.workers.ledger.connection import open_ledger
from e1brief.workers.outside.sources import arxiv_api, pages
from e1brief.workers.outside.sources.collect import collect_all
from e1brief.workers.outside.sources.kinds import (
    arxiv,
    feed,
    github_releases,
    github_search,
    hacker_news,
    hf_papers,
)
from e1brief.workers.workspace.settings import open_workspace

BLOCK_PAGE = "<!DOCTYPE html><html><head><title>Just a moment...</title></head><body>Wait</body></html>"
ARTICLE_TEXT = (
    "Basalt now merges its runs in the background, which cut write stalls by 40% in our tests. " * 4
)
ARTICLE_PAGE = (
    "<html><head><title>Fewer stalls | Basalt</title></head><body><nav>Home and pricing</nav>"
    f"<article><h1>Fewer stalls</h1><p>{ARTICLE_TEXT}</p></article></body></html>"
)
TOPIC = '[topics.storage]\ndocument = "knowledge/storage.md"\nkeywords = ["compaction", "page cache"]\n'


class Answer(NamedTuple):
    body: object = b""
    """Bytes, text, a value for JSON, or an iterator of bytes that is sent piece by piece."""
    status: int = 200
    headers: dict | None = None


class Server:
    """`routes[path]` is a body, an `Answer`, or a function from the request to either. Others give 404."""

    def __init__(self):
        self.routes, self.requests = {}, []
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.played = self
        self.port = self._http.server_port
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def paths(self):
        return [request.path for request in self.requests]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        target, played = urlsplit(self.path), self.server.played
        request = SimpleNamespace(
            path=target.path, query=dict(parse_qsl(target.query)), headers=self.headers, at=time.monotonic()
        )
        played.requests.append(request)
        answer = played.routes.get(target.path, Answer("not found", 404))
        answer = answer(request) if callable(answer) else answer
        with suppress(ConnectionError):
            self._send(*(answer if isinstance(answer, Answer) else Answer(answer)))

    def _send(self, body, status, headers):
        body = json.dumps(body) if isinstance(body, list | dict) else body
        body = body.encode() if isinstance(body, str) else body
        whole = isinstance(body, bytes)
        self.send_response(status)
        for name, value in (({"Content-Length": len(body)} if whole else {}) | (headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()
        for piece in [body] if whole else body:
            self.wfile.write(piece)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    """While it runs, this process resolves no other name, and the services' pauses are lifted."""
    look_up = socket.getaddrinfo

    def loopback_only(host, *others, **options):
        assert host in ("127.0.0.1", b"127.0.0.1"), f"a test tried to reach {host}"
        return look_up(host, *others, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    for module in (arxiv, arxiv_api, feed, github_releases, github_search, hacker_news, hf_papers, pages):
        monkeypatch.setattr(module, "GAP_SECONDS", 0)
    with Server() as running:
        yield running


class Scouted:
    """A workspace with these sources, each a dictionary of its settings."""

    def __init__(self, root, *sources, top=""):
        self.root = root
        root.mkdir(exist_ok=True)
        tables = (
            "[[sources]]\n" + "".join(f"{name} = {json.dumps(value)}\n" for name, value in source.items())
            for source in sources
        )
        (root / "e1brief.toml").write_text("\n".join((top, TOPIC, *tables)), encoding="utf-8")
        self.workspace = open_workspace(root)
        self.settings = self.workspace.settings

    def collect(self, **options):
        with open_ledger(self.root) as ledger:
            return collect_all(self.workspace, ledger, **options)

    def notes(self):
        return sorted((self.root / "inbox").glob("*/*.md"), key=lambda note: note.stem)

    def items(self):
        return [item for note in self.notes() for item in read_note(note.read_bytes(), NO_CUES).items]

    def titles(self):
        return [item.title for item in self.items()]


def assert_collected_once(root, source, count, link, words):
    """Each entry becomes one item with its own link, and the first has this link and these words."""
    scouted = Scouted(root, source | {"backfill_days": 20000})

    [first], [second] = scouted.collect(), scouted.collect()

    assert (first.error, first.entries, second.error, second.entries) == (None, count, None, 0)
    [note], items = scouted.notes(), scouted.items()
    headings = [line for line in note.read_text(encoding="utf-8").splitlines() if line.startswith("## ")]
    assert [f"({item.url})" for item in items] == [line[line.rindex("](") + 1 :] for line in headings]
    assert items[0].url.endswith(link)
    # A line that every release repeats is collected too, although it is no evidence.
    assert words in "\n".join(passage.text for passage in items[0].passages)


def ago(days):
    return dt.datetime.now(dt.UTC).replace(microsecond=0) - dt.timedelta(days=days)


def paper_number(number):
    return f"{ago(0):%y%m}.{number:05}"


def post(name, days=0.1, *, text="Compaction now stalls less.", link=None, date=None):
    date = format_datetime(ago(days)) if date is None else date
    link = link or f"https://blog.example/posts/{name.encode().hex()[:40]}"
    return (
        f"<item><title>{escape(name)}</title><link>{escape(link)}</link><pubDate>{date}</pubDate>"
        f"<description>{escape(text)}</description></item>"
    )


def rss(*items, head=""):
    return (
        '<?xml version="1.0" encoding="utf-8"?>'
        '<rss version="2.0" xmlns:arxiv="http://arxiv.org/schemas/atom" '
        'xmlns:atom="http://www.w3.org/2005/Atom" xmlns:dc="http://purl.org/dc/elements/1.1/">'
        f"<channel><title>Invented</title>{head}{''.join(items)}</channel></rss>"
    )


def announced(number, title=None, *, how="new", abstract="We propose a way to compact."):
    return (
        f"<item><title>{escape(title or f'Paper {number}')}</title><link>https://arxiv.org/abs/{number}</link>"
        f"<description>arXiv:{number}v1 Announce Type: {how} \nAbstract: {escape(abstract)}</description>"
        f'<guid isPermaLink="false">oai:arXiv.org:{number}v1</guid>'
        f"<pubDate>{format_datetime(ago(0.2))}</pubDate>"
        f"<arxiv:announce_type>{how}</arxiv:announce_type><dc:creator>A. One, B. Two</dc:creator></item>"
    )


def result(number, title=None, *, days=1, abstract="We propose a way to compact.", comment=""):
    return (
        f"<entry><id>http://arxiv.org/abs/{number}v2</id><title>{escape(title or f'Paper {number}')}</title>"
        f"<published>{ago(days).isoformat()}</published><summary>{escape(abstract)}</summary>"
        f"<author><name>A. One</name></author><author><name>B. Two</name></author>"
        f"<arxiv:comment>{escape(comment)}</arxiv:comment></entry>"
    )


def refused_category(reason):
    """The daily feed's answer to a bad query."""
    return Answer(rss(head=f"<description>{escape(reason)}</description>"), 400)


def results(*entries, total=None):
    return (
        '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom" '
        'xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/"><opensearch:totalResults>'
        f"{len(entries) if total is None else total}</opensearch:totalResults>{''.join(entries)}</feed>"
    )


def listing(number, *, votes=5, days=0.5):
    paper = {"id": paper_number(number), "title": f"Listed {number}", "summary": "We compact faster."}
    dates = {"submittedOnDailyAt": ago(days).isoformat(), "publishedAt": ago(13).isoformat()}
    return {"paper": paper | dates | {"upvotes": votes}}


def release(number, days=0.5, **changes):
    return {
        "id": number,
        "name": f"v1.{number}",
        "html_url": f"https://github.com/acme/store/releases/tag/v1.{number}",
        "published_at": ago(days).isoformat(),
        "body": "## Highlights\n\n* Compaction is **2x** faster",
    } | changes


def repository(number, **changes):
    return {
        "id": number,
        "full_name": f"acme/store{number}",
        "html_url": f"https://github.com/acme/store{number}",
        "description": "A log-structured store",
        "stargazers_count": 120,
        "pushed_at": ago(0.5).isoformat(),
    } | changes
