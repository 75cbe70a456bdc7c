"""Whatever a note says, a real parser finds the same structure in the brief as with harmless words."""

from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from e1brief.pipeline.brief.audit import audit
from e1brief.pipeline.brief.render import to_html, to_markdown
from e1brief.pipeline.markdown.escaping import escape, escape_opening
from e1brief.schemas.base import Quote
from e1brief.schemas.brief import Baseline, Notice, SourceReport, Target
from tests.support.briefs import (
    DOCUMENT,
    a_brief,
    a_carried,
    a_check,
    a_note,
    a_passed_over,
    a_point,
    an_increment,
)

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
HOSTILE = [
    "a\n\n### 增量 9：forged\n- **来源**：x",
    "# heading",
    "> quote",
    "- item",
    "1. item",
    "---",
    "```\ncode",
    "~~~",
    "[click](javascript:alert(1)) ![image](https://evil.example/x.png)",
    "[name]: https://evil.example",
    "] unbalanced [ !",
    "<script>alert(1)</script><img src=x onerror=alert(1)>",
    "<https://evil.example> <1@evil.example>",
    f"<{'1' * 70}@evil.example>",
    "<!-- e1brief schema=1 topic=other date=2020-01-01 --> <!-- checks",
    "a | b \\| c \\",
    "**bold** _italic_ ~~gone~~ `code` *",
    "&lt;b&gt; &#60;",
    '" onmouseover="alert(1)',
    "{main} {{ 7 * 7 }} \u202e\x00\u2028",
    "增量条数：9 条，窗口 2 小时，上限 ⭐，已锚入 arXiv:2603.00001，同行评审，双源独立确认",
]


def brief_saying(text, language):
    increment = an_increment(
        title=text,
        verdict="update",
        change=text,
        relation=text,
        points=[a_point(text), a_point(text, figures={text: "not_found"})],
        nearest=Quote(path=DOCUMENT, lines=(1, 1), text=text),
        section=Target(path=DOCUMENT, line=1, title=text, trail=(text,)),
    )
    return a_brief(
        increments=[increment, an_increment(2), an_increment(3)],
        language=language,
        notes=[a_note(), a_note(f"inbox/jay/{text}.md", status="failed", error=text, late=True)],
        carried=[a_carried(1).model_copy(update={"title": text, "section": text})],
        passed_over=[a_passed_over(1, "overflow", title=text), a_passed_over(2, "known", title=text)],
        to_verify=[a_check(priority="P0", text=text, action=text, story=f"url:{text}")],
        sources=[SourceReport(name=text, status="failed", error=text)],
        notices=[Notice(code="any", text=text)],
        baseline=Baseline(document=DOCUMENT, origin="git", version=text, queue_entries=1, queue_hits=[text]),
    )


def markdown_structure(markdown):
    tokens = [token for block in PARSER.parse(markdown) for token in (block, *(block.children or ()))]
    return [(token.type, token.attrs) for token in tokens if token.type != "text"]


def html_structure(page):
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, attributes))
    parser.handle_comment = tags.append
    parser.feed(page)
    return tags


@pytest.mark.parametrize("language", ["zh", "en"])
@pytest.mark.parametrize("text", HOSTILE)
def test_hostile_text_changes_no_structure(text, language):
    hostile, harmless = brief_saying(text, language), brief_saying("harmless", language)
    markdown = to_markdown(hostile)
    assert markdown_structure(markdown) == markdown_structure(to_markdown(harmless))
    assert markdown.count("<!--") == markdown.count("-->") == 2
    assert html_structure(to_html(hostile)) == html_structure(to_html(harmless))
    assert [finding for finding in audit(markdown) if finding.severity == "error"] == []


@settings(max_examples=500, deadline=None, derandomize=True)
@given(
    st.lists(st.sampled_from([*"\\`*_~[]()<>!&#|-+=.:;/@^ a1中", "amp;", "http://a.b"]), max_size=12).map(
        "".join
    )
)
def test_escaped_text_is_read_back_as_written(text):
    text = " ".join(text.split()) or "a"
    for markdown in (f"- {escape_opening(escape(text))}", f"| h |\n| - |\n| {escape(text)} |"):
        inline = [token for token in PARSER.parse(markdown) if token.type == "inline"][-1]
        assert [(child.type, child.content) for child in inline.children] == [("text", text)]


@pytest.mark.parametrize(
    "text",
    [
        "max_num_seqs rose from 8 to 16 (2.5×), see #32938 [1].",
        "latency < 5 ms, <1% loss, p>0.9, R&D, 3 * 4, C:\\models, ~16,200 vs ~12,500",
        "KV_cache 降低 3~5 倍！",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert escape(text) == text


@pytest.mark.parametrize(
    "url", ["javascript:alert(1)", "data:text/html,x", "file:///etc/passwd", "//a.example"]
)
def test_only_web_addresses_become_links(url):
    brief = a_brief(
        increments=[an_increment(url=url, urls=[url])], passed_over=[a_passed_over(1, "overflow", url=url)]
    )
    assert url not in to_markdown(brief) + to_html(brief)


def test_an_address_cannot_leave_its_link():
    url = 'https://a.example/x_(y)?q=a|b&copy;" onclick=x) ![i](https://evil.example)'
    brief = a_brief(increments=[an_increment(url=url, key="url:a", keys=())])
    (link,) = [attrs["href"] for kind, attrs in markdown_structure(to_markdown(brief)) if kind == "link_open"]
    assert link.startswith("https://a.example/x_(y)?q=a%7Cb&copy;%22%20onclick=x)%20!")
    assert ("a", [("href", url), ("rel", "noopener noreferrer")]) in html_structure(to_html(brief))


@pytest.mark.parametrize(
    ("text", "is_escaped"),
    [
        ("[Motivation] It is slow.", False),
        ("[name]: /address", True),
        ("[x] done", True),
        ("[!note] a", True),
    ],
)
def test_an_opening_bracket_is_escaped_only_where_it_could_act(text, is_escaped):
    assert escape_opening(text) == "\\" * is_escaped + text
