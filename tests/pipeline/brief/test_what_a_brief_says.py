import datetime as dt
import re

import pytest
from markupsafe import Markup

from e1brief.pipeline.brief.render import brief_body, first_screen, to_html, to_markdown
from e1brief.pipeline.brief.render.detail import BUDGET
from e1brief.pipeline.text.display import clip
from e1brief.schemas.base import Cite
from e1brief.schemas.brief import Baseline, CardReport, ModelUsage, Notice, SourceReport
from tests.support.briefs import (
    DAY,
    DOCUMENT,
    NOTE,
    a_brief,
    a_carried,
    a_check,
    a_note,
    a_passed_over,
    a_point,
    an_increment,
)

SUMMARY, SOURCES, INCREMENTS, CHECKS, PAPERS, LEFTOVERS, HANDOFF = range(7)
SENTENCE = (
    "On eight drives under a write-heavy load, tail latency falls by 31% "
    "against the tuned baseline, at no cost in space."
)


def parts(count=3, **changes):
    return to_markdown(a_brief(count, **{"language": "en"} | changes)).split("\n## ")[1:]


def crowded(language):
    notes = [
        a_note(f"inbox/agent{n % 7}/2026-03-10-note-{n}.md", passed_over={"minor": 3}) for n in range(600)
    ]
    reasons = ("overflow", "known", "reported", "adjacent", "minor")
    return a_brief(
        language=language,
        increments=[an_increment(n, points=[a_point(SENTENCE)] * 3) for n in range(1, 9)],
        notes=[
            a_note(),
            *notes,
            a_note("inbox/x/bad.md", status="failed", error="binary"),
            a_note("inbox/x/slow.md", late=True),
        ],
        passed_over=[a_passed_over(n, reasons[n % 5]) for n in range(2000)],
        carried=[a_carried(n, days_ago=1 + n % 3) for n in range(24)],
        to_verify=[
            *(a_check(f"urgent{n}", "P0", raised=DAY - dt.timedelta(n)) for n in range(2)),
            *(a_check(f"older{n}", raised=DAY - dt.timedelta(1)) for n in range(30)),
            *(a_check(f"small{n}", "P2") for n in range(30)),
        ],
    )


@pytest.mark.parametrize("language", ["zh", "en"])
def test_a_crowded_day_fits_the_budget_and_still_names_what_matters(language):
    brief = crowded(language)
    markdown = to_markdown(brief)
    said = markdown.split("\n## ")[1:]
    assert len(markdown.encode()) <= BUDGET
    assert all(increment.title in said[INCREMENTS] for increment in brief.increments)
    assert said[INCREMENTS].count(SENTENCE) == 24
    assert "inbox/x/bad.md" in said[SOURCES]
    assert "inbox/x/slow.md" in said[SOURCES]
    assert all(f"`older{n}`" in said[CHECKS] for n in range(30))
    assert all(name in said[HANDOFF] for name in ["urgent0", "urgent1", *(f"Older{n}" for n in range(24))])


def test_the_first_screen_puts_a_p0_before_the_best_increment():
    brief = a_brief(language="en", to_verify=[a_check(priority="P0", action="Ask the authors")])
    (tonight,) = [line for line in first_screen(brief).split("\n") if line.startswith("Tonight")]
    assert tonight.index("Ask the authors") < tonight.index("Tier1") < tonight.index("Compaction")
    assert all(increment.title in first_screen(brief) for increment in brief.increments)


def test_an_increment_with_an_open_question_is_not_filed_blindly():
    said = parts(to_verify=[a_check("v1"), a_check("v2", "P2")])
    assert all("verify `v1`, then add" in said[part] for part in (SUMMARY, HANDOFF))


def test_a_thin_brief_says_so_in_every_form():
    for write in (to_markdown, to_html, first_screen):
        assert "不凑数" in write(a_brief(2))
        assert "不凑数" not in write(a_brief(3))
    assert "no note arrived" in parts(0, notes=[])[SUMMARY]


def test_carried_stories_are_uncounted_but_handed_over():
    said = parts(carried=[a_carried(1)])
    assert "3 (target 3–8); 1 carried over, not counted" in said[SUMMARY]
    assert "Older1" in said[HANDOFF]
    assert "Older1" not in said[INCREMENTS]


def test_it_says_what_it_was_compared_with_and_what_was_missing():
    bare = parts()[SUMMARY]
    assert all(
        words in bare for words in ("the current file", "no earlier brief", "paper_cards/", "work-queue.md")
    )
    card = CardReport(
        path="paper_cards/7-2603-00001.md", number=7, arxiv="2603.00001", title="Tier1", fate="new"
    )
    baseline = Baseline(
        document=DOCUMENT,
        origin="git",
        revision="abc123",
        version="v3.34",
        told=9,
        cards=[card],
        queue_entries=15,
    )
    full = parts(baseline=baseline)
    assert all(words in full[SUMMARY] for words in ("v3.34", "git, abc123", "9 told"))
    assert "Missing" not in full[SUMMARY]
    assert "7 · 2603.00001 Tier1 (new)" in full[SOURCES]
    assert "15, hits: 0" in full[SOURCES]


def test_every_kind_of_note_and_source_is_accounted_for():
    said = parts(
        notes=[
            a_note(),
            a_note("inbox/a/bad.md", status="failed", error="it is a PDF file", items=0),
            a_note("inbox/a/blank.md", status="empty", items=0),
            a_note("inbox/a/undated.md", time_source="mtime", passed_over={"known": 2, "off_topic": 5}),
        ],
        sources=[
            SourceReport(name="calm", status="quiet"),
            SourceReport(name="down", status="failed", error="429"),
        ],
        notices=[Notice(code="role_down", text="The role flyp was down.")],
    )
    assert "2 read, 1 empty, 1 failed; items: 24" in said[SOURCES]
    assert "inbox/a/bad.md: it is a PDF file" in said[SOURCES]
    assert "**Dated by mtime**: inbox/a/undated.md" in said[SOURCES]
    assert "failed: down (429); quiet: calm" in said[SOURCES]
    assert "inbox/a/blank.md" in said[LEFTOVERS]
    assert "inbox/a/undated.md: 2 in the document, 5 off topic" in said[LEFTOVERS]
    assert "unreadable notes: 1 (part 1); failed sources: 1 (part 1); The role flyp was down" in said[SUMMARY]


def test_only_what_a_model_wrote_is_marked():
    increment = an_increment(
        points=[a_point("Condensed.", by="model"), a_point("Quoted.")], relation="Limits it"
    )
    said = parts(
        increments=[increment], to_verify=[a_check(by="model")], model_usage=ModelUsage(model="tiny")
    )
    assert re.findall(r"‹model› (\w+)", said[INCREMENTS] + said[CHECKS]) == ["Condensed", "Limits", "Two"]
    assert "is by tiny" in said[SUMMARY]


def test_each_cited_file_gets_a_name_of_its_own():
    paths = [
        NOTE,
        "inbox/tom/2026-03-10-digest.md",
        "inbox/jay/2026-03-09-digest.md",
        "inbox/1/2026-03-10.md",
    ]
    said = parts(increments=[an_increment(sources=[Cite(path=path, lines=(1, 2)) for path in paths])])
    names = dict(re.findall(r"^\| (\S+) \| (inbox/\S+)", said[SOURCES], re.MULTILINE))
    assert names == dict(zip(["digest", "tom-digest", "digest@03-09", "note.4"], paths, strict=True))
    assert all(f"{name}:1–2" in said[INCREMENTS] for name in names)


@pytest.mark.parametrize(
    ("text", "width", "clipped"),
    [
        ("short", 10, "short"),
        ("reaches 16,200 tok/s", 11, "reaches…"),
        ("吞吐提升到 16,200 之多", 13, "吞吐提升到…"),
    ],
)
def test_clipping_never_leaves_half_a_number(text, width, clipped):
    assert clip(text, width) == clipped


def test_the_page_needs_nothing_from_outside():
    page = to_html(crowded("zh"))
    assert not re.search(r"<(script|link|img|iframe)|@import|url\(|style=", page)


def test_a_caller_supplies_links_actions_and_language():
    body = brief_body(
        a_brief(1),
        language="en",
        link=lambda cite, _: f"/view?path={cite.path}&line={cite.lines[0]}",
        actions=lambda increment: Markup("<button>{}</button>").format(increment.key),
    )
    assert f'href="/view?path={NOTE}&amp;line=11"' in body
    assert f'href="/view?path={DOCUMENT}&amp;line=42"' in body
    assert "<button>arxiv:2603.00001</button>" in body
    assert "Things to verify" in body


def test_a_bundled_story_counts_as_told_in_every_part():
    other = "inbox/jay/2026-03-10-other.md"
    bundled = an_increment(
        9, sources=[Cite(path=other, lines=(1, 2))], points=[a_point("It is small.", path=other)]
    )
    said = parts(
        increments=[an_increment(bundled=[bundled])],
        notes=[a_note(), a_note(other)],
        to_verify=[a_check(story=bundled.key)],
    )
    assert "2 in increments" in said[SUMMARY]
    assert f"| {other} | 12 | ① |" in said[SOURCES]
    assert "| P1 | ① Two notes" in said[CHECKS]
    assert "| 2603.00009 | ① Tier9 |" in said[PAPERS]
    assert "verify `c0ffee`, then" in said[HANDOFF]
