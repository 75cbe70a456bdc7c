import json
import plistlib

import pytest

from e1brief.pipeline.notes.note import read_note
from e1brief.pipeline.text.cues import NO_CUES
from e1brief.pipeline.text.decode import Unreadable
from e1brief.workers.workspace.formats import child
from e1brief.workers.workspace.formats.table import format_of, to_markdown
from tests.support.inbox_files import FINDING, crash, mail, page, pdf, spin

THINGS = [
    (f"{name} makes compaction cheaper", f"https://example.org/{name}") for name in ("Ash", "Elm", "Oak")
]
ABOUT = "It merges cold files at night, and so writes 40% less."


def convert(name, data):
    return format_of(name).convert(data.encode() if isinstance(data, str) else data)


def items(text):
    return [(item.title, item.url) for item in read_note(text.encode(), NO_CUES).items]


def test_a_page_keeps_its_title_address_author_and_date_but_not_its_surroundings():
    head = (
        "<title>Alder: a three-bit KV cache | Acme</title><meta name=author content='Mira Okafor'>"
        "<meta property=article:published_time content=2025-03-04><link rel=canonical href=https://a.example/b/c>"
    )
    body = (
        f"<div><a href=/>Home</a></div><div><h1>Alder: a three-bit KV cache</h1><p>{FINDING}</p>"
        "<p>We ran 10<sup>6</sup> requests of *mixed* length, as in <a href=d>our last post</a>.</p>"
        "<table><tr><th>Bits<th>Gain<tr><td>3|4<td>37%</table></div><div>Popular posts</div>"
    )
    text = convert("a.html", page(body, head))
    assert text.split("\n\n") == [
        "---\nurl: https://a.example/b/c\n---",
        "# Alder: a three-bit KV cache",
        "- Authors: Mira Okafor\n- Published: 2025-03-04",
        FINDING,
        r"We ran 10^6 requests of \*mixed\* length, as in [our last post](https://a.example/b/d).",
        "| Bits | Gain |\n| --- | --- |\n| 3\\|4 | 37% |",
    ]
    assert items(text) == [("Alder: a three-bit KV cache", "https://a.example/b/c")]
    assert read_note(text.encode(), NO_CUES).stamp is None


@pytest.mark.parametrize(
    "hidden",
    [
        "<!-- SECRET -->",
        "<script>SECRET</script>",
        "<template><p>SECRET</p></template>",
        "<p hidden>SECRET</p>",
        "<p style='DISPLAY : none !important'>SECRET</p>",
        "<p style='font-size:0'><b>SECRET</b></p>",
        "<p style='position:absolute;left:-9999px'>SECRET</p>",
        "<p style='color:#fff;background:#fff'>SECRET</p>",
        "<div style='max-height:0;overflow:hidden'>SECRET</div>",
        "<style>.a, p.b {visibility: hidden}</style><p class=b>SECRET</p>",
    ],
)
def test_hidden_text_reaches_nothing(hidden):
    html = page(f"<p>{FINDING}</p>{hidden}")
    for text in (convert("a.html", html), convert("a.eml", mail(html=html).as_bytes())):
        assert FINDING in text
        assert "SECRET" not in text


@pytest.mark.parametrize(
    "shown",
    [
        "<div style='font-size:0'><p style='font-size:14px'>{}</p></div>",
        "<style>@media print {{.a {{display:none}}}} body {{opacity:0}}</style><p class=a>{}</p>",
        "<style>.a.on {{display:block}} .a {{display:none}}</style><p class='a on'>{}</p>",
    ],
)
def test_text_that_only_seems_hidden_is_kept(shown):
    assert FINDING in convert("a.html", page(shown.format(FINDING)))


@pytest.mark.parametrize(
    "entry",
    [
        "<ul><li><a href={1}>{0}</a>: {2}</ul>",
        "<article><a href={1}><h2>{0}</h2><p>{2}</p></a></article>",
        "<table><tr><td><h2>{0}</h2></td></tr><tr><td>{2} <a href={1}?utm_source=x>Read more</a></table>",
    ],
)
def test_a_list_of_links_keeps_its_links_as_a_page_and_as_a_newsletter(entry):
    html = page("<h1>Week 8</h1>" + "".join(entry.format(*thing, ABOUT) for thing in THINGS))
    assert items(convert("a.html", html)) == THINGS
    assert items(convert("a.eml", mail("See the HTML.", html).as_bytes())) == THINGS


@pytest.mark.parametrize(
    ("charset", "words"), [("big5", "儲存引擎更快"), ("koi8-r", "Быстрее"), ("gbk", "存储引擎")]
)
def test_a_declared_charset_is_obeyed(charset, words):
    html = page(f"<p>{words}</p>", f"<meta charset={charset}>")
    assert words in convert("a.html", html.encode(charset))
    assert words in convert("a.html", html.encode())
    assert words in convert("a.eml", mail(words, charset=charset).as_bytes())


def test_a_plain_newsletter_gives_its_entries_and_time_but_not_its_link_to_unsubscribe():
    body = "\n\n".join(f"{title}\n{url}\n{ABOUT}" for title, url in THINGS)
    message = mail(f"{body}\n\nUnsubscribe: https://example.org/SECRET")
    message.add_attachment(b"%PDF-", "application", "pdf", filename="slides.pdf")
    text = convert("a.eml", message.as_bytes())
    assert items(text) == THINGS
    assert "SECRET" not in text
    assert "slides.pdf" in text
    stamp = read_note(text.encode(), NO_CUES).stamp
    assert stamp == format_of("a.eml").time(message.as_bytes()) == "2026-12-20T08:00:00-05:00"


def test_a_subheading_is_not_the_title_of_a_page():
    html = page(f"<p>{FINDING}</p><h2>Downloads</h2><p>{ABOUT}</p><h2>Usage</h2>", "<title>Alder</title>")
    assert convert("a.html", html).startswith("---\nurl: unknown\n---\n\n# Alder\n")


def test_a_web_archive_is_a_page_with_its_address():
    archive = f"Content-Type: text/html\nContent-Location: https://a.example/b\n\n{page()}"
    assert items(convert("a.mhtml", archive)) == [("Alder: a three-bit KV cache", "https://a.example/b")]


def test_a_paper_in_two_columns_is_one_item_with_whole_sentences():
    first = [
        ("arXiv:2612.90777v1 [cs.DB] 18 Dec 2026", 200, 780, 8),
        ("Harbor: Flushing Pages", 150, 700, 17),
        ("by Their Age", 200, 680, 17),
        ("Abstract", 50, 640, 12),
        ("Harbor spreads the writes of a check-", 50, 620, 10),
        ("point, and so it cuts the commit latency", 50, 608, 10),
        ("from 610 ms to 130 ms on one large", 320, 640, 10),
        ("1", 300, 50, 10),
    ]
    text = convert("a.pdf", pdf(first, [("host with sixty-four cores and disks.", 50, 700, 10)]))
    assert items(text) == [("Harbor: Flushing Pages by Their Age", "https://arxiv.org/abs/2612.90777")]
    assert text.endswith(
        "## Abstract\n\nHarbor spreads the writes of a checkpoint, and so it cuts the commit latency "
        "from 610 ms to 130 ms on one large host with sixty-four cores and disks."
    )


ENTRIES = [{"title": title, "url": url, "summary": ABOUT} for title, url in THINGS]


@pytest.mark.parametrize(
    "value",
    [
        ENTRIES,
        {"title": "Scan", "url": "https://example.org/scan", "summary": "Three today.", "items": ENTRIES},
        {"date": "2026-12-20", "links": ENTRIES},
        {"data": {"groups": [{"name": "A", "found": ENTRIES[:1]}, {"name": "B", "found": ENTRIES[1:]}]}},
        {"title": "Scan", "items": {str(number): entry for number, entry in enumerate(ENTRIES)}},
        {url: {"headline": title, "abstract": ABOUT} for title, url in THINGS},
        [{"paper": entry, "votes": 3} for entry in ENTRIES],
        [{"标题": title, "原文链接": url, "要点": [ABOUT]} for title, url in THINGS],
        [{"what": title, "where": url, "why_it_matters": ABOUT} for title, url in THINGS],
        [entry | {"authors": [{"name": "A", "url": "https://a.example/"}]} for entry in ENTRIES],
        [entry | {"results": [{"name": "JOB", "gain": 2}], "tags": [{"name": "x"}]} for entry in ENTRIES],
        [entry | {"summary": f"{ABOUT}\n\n## Notes\n\n```\nleft open"} for entry in ENTRIES],
    ],
)
def test_json_of_any_shape_gives_the_same_entries(value):
    text = convert("a.json", json.dumps(value))
    assert items(text) == THINGS
    assert text.count(ABOUT) == 3


@pytest.mark.parametrize("bad", ['{"title": "cut off', "Traceback: the agent failed"])
@pytest.mark.parametrize("at", [0, 1, 3])
def test_an_invalid_line_of_json_lines_is_named_and_the_others_are_read(bad, at):
    lines = list(map(json.dumps, ENTRIES))
    text = convert("a.jsonl", "\n".join([*lines[:at], bad, *lines[at:]]))
    assert items(text) == THINGS
    assert read_note(text.encode(), NO_CUES).unread == ((2, 2),)
    assert f"invalid JSON in line {at + 1} of" in text.split("\n")[1]


@pytest.mark.parametrize(
    "body",
    [
        f"<p>{FINDING} It beats <a href=https://arxiv.org/abs/2601.00001>Birch</a>.</p>",
        (
            f"<h2>Cold files</h2><p>{FINDING}</p><h2>Warm files</h2><p>{ABOUT}</p>"
            "<h2>Hot files</h2><p><a href=https://github.com/a/birch>Birch</a> keeps these in memory.</p>"
        ),
    ],
)
def test_a_page_without_an_address_is_one_item_and_borrows_no_link(body):
    text = convert("a.html", page(f"<h1>Alder merges files</h1>{body}", "<title>Alder merges files</title>"))
    assert items(text) == [("Alder merges files", None)]


def test_a_digest_without_an_address_keeps_its_entries():
    body = "".join(f"<h2><a href={url}>{title}</a></h2><p>{title}. {ABOUT}</p>" for title, url in THINGS)
    assert items(convert("a.html", page(f"<h1>Storage</h1>{body}", "<title>Storage</title>"))) == THINGS


def test_json_lines_one_object_and_an_empty_list():
    assert items(convert("a.jsonl", "\r\n".join(map(json.dumps, ENTRIES)))) == THINGS
    assert items(convert("a.json", json.dumps(ENTRIES[0]).encode("utf-16"))) == THINGS[:1]
    assert convert("a.json", "[]") == convert("a.json", '{"items": []}') == ""


def test_json_keeps_numbers_as_written_and_text_as_text():
    text = convert(
        "a.json", '{"title": "A [b]", "version": 1.10, "text": "vector<T> <!-- SECRET -->is fast"}'
    )
    assert text == "## A [b]\n\n- Version: 1.10\n\nvector&lt;T> is fast"


def test_markup_in_a_title_or_field_is_left_out():
    entry = {"title": "\x1b[32m<b>Ash</b> &amp; Elm\x1b[0m", "state": "new<!-- SECRET -->"}
    assert convert("a.json", json.dumps(entry)) == "## Ash & Elm\n\n- State: new"


def test_a_shortcut_is_its_address():
    url = "https://example.org/a%20b"
    assert (
        convert("a.URL", f"[DEFAULT]\r\nBASEURL=x\r\n[InternetShortcut]\r\nURL={url}\r\nIDList=\r\n") == url
    )
    assert convert("a.webloc", plistlib.dumps({"URL": url})) == url


def test_mdx_keeps_its_lines_and_loses_its_code():
    source = (
        "import {\n  Tabs } from 'a'\n\n# Title\n\n{/* SECRET\n*/}\n<Tabs\n  on={() => 1}>\nWords of `<T>`\n"
        "import duties.\n</Tabs>\n\n```\n\nimport x\n```"
    )
    expected = "\n\n\n# Title\n\n\n\n\n\nWords of `<T>`\nimport duties.\n\n\n```\n\nimport x\n```"
    assert convert("a.mdx", source) == expected


def test_a_flaw_beside_the_text_does_not_cost_the_file():
    assert "*cut* ?" in convert("a.json", r'{"title": "A", "text": "*cut* \ud83d"}')
    assert "Authors: 周报\n" in convert("a.eml", f"From: =?utf-8?b?5ZGo5oql?= <\nDate: x\n\n{FINDING}") + "\n"
    assert convert("a.url", "junk\n more\n=x\nurl = https://example.org/a") == "https://example.org/a"


def test_pages_without_text_are_listed():
    assert convert("a.pdf", pdf([(FINDING, 50, 600, 10)], [])).endswith("- Pages without text: 2")


LINE = [(FINDING, 50, 700, 10)]
REFUSED = {
    "no text layer": ("a.pdf", pdf([], [])),
    "as after a scan": ("a.pdf", pdf(*[[("Scanned with the office's own scanner", 50, 40, 8)]] * 2)),
    "encrypted": ("a.pdf", pdf(LINE, password="x")),
    "damaged or cut off": ("a.pdf", pdf(LINE)[:300]),
    "201 pages: the limit is 200": ("a.pdf", pdf(*[[]] * 201)),
    "not a PDF": ("a.pdf", page().encode()),
    "has no text": ("a.html", page("<script>draw()</script>").encode()),
    "more than 60,000": ("a.html", b"<p>a" * 60_001),
    "not an e-mail": ("a.eml", b"Just some words"),
    "not valid JSON at line 2": ("a.json", b'[{"title": "a"},\n{"title": '),
    "no object in it has a title": ("a.json", b'{"width": 3}'),
    "nested too deeply": ("a.json", b"[" * 100_000),
    r"no http\(s\) address": ("a.url", b"[InternetShortcut]\nURL=file:///notes"),
    r"\.docx files are not read": ("a.docx", b""),
    "copy of a brief": ("2026-12-20-storage-e1prep.json", b"{}"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(cause):
    name, data = REFUSED[cause]
    with pytest.raises(Unreadable, match=cause):
        to_markdown(format_of(name).convert, data)


@pytest.mark.parametrize(("converter", "cause"), [(spin, "within 1 s"), (crash, "crashed")])
def test_a_converter_that_hangs_or_crashes_costs_only_its_file(monkeypatch, request, converter, cause):
    monkeypatch.setenv("PYTHONPATH", str(request.config.rootpath))
    monkeypatch.setattr(child, "PROCESSOR_SECONDS", 1)
    child.end_idle_children()
    with pytest.raises(Unreadable, match=cause):
        to_markdown(converter, b"")
    assert to_markdown(bytes.decode, b"next") == b"next\n"
