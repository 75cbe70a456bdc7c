"""What is quoted of a note, and how it is shown and filed."""

import datetime as dt
from pathlib import Path

import pyromark
import pytest

from e1brief.pipeline.brief.render.html import brief_body
from e1brief.pipeline.brief.render.markdown import to_markdown
from e1brief.pipeline.brief_parser.parse import parse_brief
from e1brief.pipeline.evidence.weigh import weigh_note
from e1brief.pipeline.notes.note import read_note
from e1brief.pipeline.picking.writing.byline import authors_of, older_month, published_of
from e1brief.pipeline.picking.writing.points import key_points
from e1brief.pipeline.text.cues import NO_CUES
from e1brief.pipeline.text.tex import without_tex
from e1brief.schemas.brief import Excerpt
from e1brief.schemas.stories import Telling
from tests.support.briefs import a_brief, a_point, an_increment
from tests.support.days import Days, paper
from tests.support.tellings import DAY, ENGLISH, story

HEAD = "# Notes\n\n## Quokka: a faster index for logs\nURL: https://example.org/quokka\n\n"
OTHER = (
    "\n\n## Wombat merges\nURL: https://example.org/wombat\n\nWombat merges sorted runs in the background.\n"
)
INTRO = "Quokka is an index that keeps log segments sorted by time.\n\n"


def stories(text):
    reading = read_note(text.encode(), NO_CUES)
    pairs = zip(reading.items, weigh_note(reading, ENGLISH), strict=True)
    return [story(Telling(path="a.md", day=DAY, item=item, evidence=evidence)) for item, evidence in pairs]


def entry(body):
    return stories(HEAD + body + OTHER)[0]


def points(one):
    return key_points(one, ENGLISH, (), lambda _: 1.0)


def said(one):
    return " ".join(point.text for point in points(one))


def figures(one):
    return [figure.text for figure in one.tellings[0].evidence.figures]


@pytest.mark.parametrize(
    "aside",
    [
        "### 消融\n\n#### 去掉批量上传\n- 每个请求的延迟增加 **19×**，写入也更慢",
        "### Ablation on batching\n\nLatency per request is 19× worse than before.",
        "**Related work**:\n- Numbat reaches 19× the speed of a full scan.",
        "### Prior approaches\n\nNumbat speeds up scans by 19× on one disk.",
        "In our ablation, removing the filter slows lookups by 19×.",
        "### Baseline\n\nThe old index is 19× slower than a scan of the cache.",
        "The first version made lookups 19× slower on cold disks.\n\nTo fix this, segments are now cached.",
    ],
)
def test_a_side_result_is_neither_a_point_nor_a_figure_of_the_story(aside):
    one = entry(f"{INTRO}### Results\n\nQuokka makes lookups 2.8× faster.\n\n### More\n\n{aside}")
    assert "2.8×" in said(one)
    assert "19×" not in said(one)
    assert figures(one) == ["2.8×"]


def test_an_ablation_that_is_all_there_is_stands_under_its_headings():
    one = entry("### Ablations\n\n#### No batching\n\nLatency per request rises 19× on one disk.")
    assert [point.under for point in points(one) if "19×" in point.text] == [("Ablations", "No batching")]


def test_a_figure_keeps_the_heading_that_gives_its_conditions():
    one = entry(f"{INTRO}### Results\n\n#### On spinning disks\n\nLookups are 2.8× faster.")
    assert [point.under for point in points(one)] == [(), ("On spinning disks",)]


def test_a_lead_in_governs_only_its_own_list():
    one = entry("**New terms**:\n- A segment is an hour of logs.\n\n**Results**:\n- Lookups are 2.8× faster.")
    assert [point.under for point in points(one) if "2.8×" in point.text] == [()]


def test_a_table_is_one_point_with_its_header_and_empty_cells():
    table = "| Metric | Quokka | Scan |\n|---|---|---|\n| Lookup | | 90 ms |\n| Load | 4 s | 9 s |"
    point = points(entry(f"{INTRO}On one disk:\n\n{table}"))[1]
    rows = (("Metric", "Quokka", "Scan"), ("Lookup", "", "90 ms"), ("Load", "4 s", "9 s"))
    assert point.excerpt == Excerpt(form="table", lead="On one disk:", rows=rows)
    assert point.lines == (8, 13)


def test_a_long_table_says_how_many_rows_it_leaves_out():
    rows = "".join(f"| Disk {n} | {n}0 ms |\n" for n in range(1, 15))
    point = points(entry(f"{INTRO}| Disk | Lookup |\n|---|---|\n{rows}"))[1]
    assert (len(point.excerpt.rows), point.excerpt.more, point.lines) == (11, 4, (8, 19))


@pytest.mark.parametrize("formula", ["```\npeak = rate * size\n```", "$$\npeak = rate * size\n$$"])
def test_a_formula_follows_its_lead_in(formula):
    found = points(entry(f"{INTRO}The peak is given by:\n\n{formula}\n\nSizing so cut loading by 40%."))
    assert found[1].excerpt == Excerpt(
        form="formula", lead="The peak is given by:", rows=(("peak = rate * size",),)
    )
    assert "40%" in found[2].text


def test_a_program_is_no_formula():
    assert "client" not in said(entry(f'{INTRO}Try it:\n\n```\nclient = quokka.open("logs")\n```'))


def test_numbered_steps_are_quoted_whole():
    steps = "To size it:\n1. Count the lines\n1. **Divide** by 4 GB\n   - round up\n1. Add a spare"
    excerpt = points(entry(INTRO + steps))[1].excerpt
    assert excerpt.rows == (("Count the lines",), ("Divide by 4 GB round up",), ("Add a spare",))


def test_a_step_keeps_its_command():
    steps = "1. Stop the writer.\n2. Convert:\n   ```\n   quokka convert --all\n   ```\n3. Start it again."
    assert points(entry(INTRO + steps))[1].excerpt.rows[1] == ("Convert: quokka convert --all",)


def test_a_result_too_short_to_cite_joins_the_sentence_before_it():
    one = entry("### 方案\n\nQuokka 按时间排序日志段。\n\n### 效果\n\n延迟降低 60%。")
    assert said(one) == "Quokka 按时间排序日志段。延迟降低 60%。"


def test_a_sentence_that_points_back_comes_with_its_antecedent():
    found = points(
        entry(
            "Indexes assume that logs arrive in order. We show that this assumption fails for 40% of lines. "
            "We propose Quokka, an index that sorts late lines into place."
        )
    )
    assert [point.text[:20] for point in found] == ["We propose Quokka, a", "Indexes assume that "]
    assert found[1].text.endswith("40% of lines.")


def test_praise_the_title_and_a_footer_are_no_points():
    text = (
        "Quokka: a faster index for logs. Quokka keeps segments sorted by time. The work is very promising."
    )
    (one,) = stories(f"{HEAD}{text}\n\n---\n\nMade by Digestor, which reads 40% more feeds than others.\n")
    assert said(one) == "Quokka keeps segments sorted by time."


def test_a_summary_in_another_language_does_not_repeat_the_abstract():
    one = entry(
        "- 结论: 系统的安装时间少于5分钟，查询也更快。\n"
        "- Abstract: Logs grow every day. We propose Quokka, a sorted index. "
        "Results show a setup in under five minutes."
    )
    assert said(one) == "We propose Quokka, a sorted index. Results show a setup in under five minutes."


def digest(line):
    return "# Radar\n\n" + "".join(
        f"## {name}: an index\n\n- {line.format(name=name, gain=gain, speed=gain * 7)}\n"
        f"- We propose {name}, which {how} and cuts memory by {gain}%.\n- Link: https://example.org/{name}\n\n"
        for name, how, gain in [("Alder", "evicts", 40), ("Birch", "projects", 50), ("Cedar", "spills", 60)]
    )


@pytest.mark.parametrize(
    "line",
    [
        "中文结论: 结论部分还没有译文，文中出现的数字有：{gain}%。",
        "No reviewer has looked at {name} so far, so it has no rating.",
    ],
)
def test_a_line_that_every_entry_repeats_is_no_evidence(line):
    assert [[point.text[:10] for point in points(one)] for one in stories(digest(line))] == [
        ["We propose"]
    ] * 3


def test_a_measurement_in_the_same_words_for_every_entry_is_evidence():
    assert "280 ms" in said(stories(digest("A lookup on our test machine takes {speed} ms."))[0])


@pytest.mark.parametrize(
    ("fields", "authors", "published"),
    [
        ("Author: Example Lab\nPublished: 2026-03-04", "Example Lab", "2026-03-04"),
        ("- **作者**：A Li, B Wu, C Xu, D Ma\n- **发布时间**：2025-10", "A Li, B Wu, C Xu et al.", "2025-10"),
        ("\nBy Jane Roe · March 4, 2026", "Jane Roe", "2026-03-04"),
        ("Author: Example Lab\nPublished: March 2026", "Example Lab", "2026-03"),
        ("Updated: 2026-03-04", None, None),
        ("Authors: Smith, J., Wang, L., Okafor, C.", "Smith, J.; Wang, L.; Okafor, C.", None),
        ("Authors: Roe, J.-P., Wu, É., Xu, C. D., & Ma, D.", "Roe, J.-P.; Wu, É.; Xu, C. D. et al.", None),
        ("Authors: Roe, Jane; Wu, Bo; Example Lab; Ma, Di", "Roe, Jane; Wu, Bo; Example Lab et al.", None),
        ("Authors: Roe, Jane and Wu, Bo and Xu, Cy", "Roe, Jane; Wu, Bo; Xu, Cy", None),
        ("Authors: Roe J; Wu B; Xu CD; Ma D", "Roe J, Wu B, Xu CD et al.", None),
        ("Authors: A Li, B Wu, C Xu, D Ma; Example Lab", "A Li, B Wu, C Xu et al.", None),
        ("Authors: A Li (Lab, Oslo), B Roe, Jr., C Xu", "A Li (Lab, Oslo); B Roe, Jr.; C Xu", None),
        ("Authors: Li, Wu, IBM", "Li, Wu, IBM", None),
        ("作者：张三；李四；王五；赵六", "张三, 李四, 王五 et al.", None),
    ],
)
def test_authors_and_date_come_from_the_notes_fields(fields, authors, published):
    one = entry(f"{fields}\n\n{INTRO}")
    assert (authors_of(one, NO_CUES), published_of(one, NO_CUES)) == (authors, published)


def test_a_clipping_has_its_author_and_date_in_its_front_matter():
    front = (
        '---\ntitle: Quokka\nauthor: "[[A Li]]"\npublished: 2026-03-04\nsource: https://example.org/q\n---\n'
    )
    (one,) = stories(front + INTRO)
    assert (authors_of(one, NO_CUES), published_of(one, NO_CUES)) == ("A Li", "2026-03-04")


def test_a_paper_is_dated_by_its_id_where_no_note_dates_it():
    (one,) = stories(f"# Quokka\nURL: https://arxiv.org/abs/2510.01234\n\n{INTRO}")
    assert older_month(one, None, dt.date(2026, 3, 10)) == "2025-10"
    assert older_month(one, None, dt.date(2025, 11, 10)) is None


@pytest.mark.parametrize(
    ("tex", "plain"),
    [
        (r"\textbf{\underline{M}ixed} costs $k{+}1$ passes~\cite{a}", "Mixed costs k+1 passes"),
        (r"at $p < 0.05$ and $\frac{n+1}{2}$ in $\mathcal{O}(n^{2})$", "at p < 0.05 and (n+1)/2 in O(n^2)"),
        (r"a ``copilot'' with $\alpha \le 1$", "a “copilot” with alpha ≤ 1"),
        (r"about $\sim$3M weights", "about ~3M weights"),
        ("from $5 to $10, or US$ 3 and US$ 4", "from $5 to $10, or US$ 3 and US$ 4"),
    ],
)
def test_tex_becomes_plain_text(tex, plain):
    assert without_tex(tex) == plain


@pytest.mark.parametrize(("form", "tag"), [("table", "<table>"), ("steps", "<ol>"), ("formula", "<pre>")])
def test_an_excerpt_renders_as_a_block_in_which_text_stays_text(form, tag):
    rows = (("<img src=x> | a",), ("```",), ("# [b](https://example.org/c) <!-- d",))
    point = a_point("flat", under=("<b>Cold</b>",), excerpt=Excerpt(form=form, lead="See:", rows=rows))
    brief = a_brief(increments=(an_increment(points=(point,), authors="<i>Li</i>"), an_increment(2)))
    markdown = to_markdown(brief)
    assert len(parse_brief(markdown).increments) == 2
    for page in (pyromark.html(markdown, options=pyromark.Options.ENABLE_TABLES), str(brief_body(brief))):
        block = page.partition("&lt;b&gt;Cold&lt;/b&gt;")[2].partition("&lt;img src=x&gt; | a")[0]
        assert tag in block
        assert "&lt;i&gt;Li" in page
        assert not any(markup in page for markup in ("<img", 'href="https://example.org/c"', "<!-- d"))


@pytest.mark.parametrize(
    ("name", "quoted"),
    [
        ("ablation-as-result", [["EdgeDraft 让投机解码的吞吐提升 2.8×。"]]),
        ("template-lines", [["We propose AlderKV"], ["We present BirchKV"], ["We introduce CedarKV"]]),
        (
            "table-and-formula",
            [
                ["Metric on H100 | Tern | vLLM | Gap; Throughput | 16,200 tok/s"],
                ["is given by this formula: peak = new_sessions_per_second", "cut prefill time by 40%"],
            ],
        ),
    ],
)
def test_whole_notes_give_these_points_and_no_others(name, quoted):
    note = (Path(__file__).parents[2] / "samples" / "evidence" / f"{name}.md").read_text(encoding="utf-8")
    for one, expected in zip(stories(note), quoted, strict=True):
        assert all(words in point.text for point, words in zip(points(one), expected, strict=True))


def test_the_brief_gives_authors_and_date_and_calls_no_old_paper_new():
    fields = "Authors: A Li, B Wu\n\nPublished: 2025-06-04"
    note = paper("SwiftRun", 1, more=f"\n\n{fields}").replace("2603.", "2506.")
    brief = Days()(note)
    (told,) = brief.increments
    assert (told.authors, told.published) == ("A Li, B Wu", "2025-06-04")
    assert "- **Authors**: A Li, B Wu\n- **Published**: 2025-06-04" in to_markdown(brief)
    assert "research from 2025-06 that the document lacks" in told.importance_reasons
    assert "new research" not in told.importance_reasons


@pytest.mark.parametrize("month", ["2025-10", "2025年10月", "2025年 10月", "2025 年 10 月", "October 2025"])
def test_a_month_of_publication_is_read_however_it_is_spelt(month):
    (told,) = Days()(paper("SwiftRun", 1, more=f"\n\nPublished: {month}")).increments
    assert told.published == "2025-10"


def test_a_sentence_about_another_ticket_is_not_the_first_point():
    (one,) = stories(
        "# Warm start\nURL: https://github.com/a/quokka/pull/901\n\n"
        "Numbat streams its tables from disk (#777). Quokka keeps segments in memory between runs (#901).\n"
    )
    assert said(one) == "Quokka keeps segments in memory between runs"


@pytest.mark.parametrize(
    "scrap", ["It rained all week. We stayed in and measured things.", "See Join ordering."]
)
def test_a_scrap_is_no_point_where_better_ones_exist(scrap):
    points = key_points(entry(f"{scrap} {INTRO}"), ENGLISH, (), lambda term: 0.0)
    assert [point.text for point in points] == [INTRO.strip()]
