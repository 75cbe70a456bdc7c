"""Sound briefs pass, and each error planted in them gives its own finding and no other."""

import re
from pathlib import Path
from textwrap import indent

import pytest

from e1brief.pipeline.brief.audit import AuditedWorkspace, audit
from e1brief.pipeline.brief.render import to_markdown
from e1brief.pipeline.brief_parser.parse import parse_brief
from e1brief.pipeline.notes.note import read_note
from e1brief.pipeline.text.cues import NO_CUES
from e1brief.schemas.settings.cues import Cues
from tests.support.briefs import a_brief, a_carried, a_check, a_passed_over

FOLDER = Path(__file__).parent / "briefs"
EXTRAS = {"to_verify": [a_check()], "carried": [a_carried(1)], "passed_over": [a_passed_over(1, "overflow")]}
BRIEFS = {
    "en": (FOLDER / "english.md").read_text(encoding="utf-8"),
    "zh": (FOLDER / "chinese.txt").read_text(encoding="utf-8"),
    "our-en": to_markdown(a_brief(language="en", **EXTRAS)),
    "our-zh": to_markdown(a_brief(**EXTRAS)),
}
WINDOW = "2026-03-09 22:00 to 2026-03-10 22:00 (24 hours)"
OUR_ROW = "| digest | inbox/jay/2026-03-10T0930-jay-digest.md | 12 | ①②③ |\n"
PLANTED = [
    ("count_mismatch", "en", "**: 3 (target", "**: 4 (target"),
    ("count_mismatch", "en", "· 3 increments", "· five main increments"),
    ("count_mismatch", "en", "- **Increments**: 3 (target 3–8)", "Tonight there are 4 increments."),
    ("count_mismatch", "en", "## Increments", "## Increments (5)"),
    ("count_mismatch", "zh", "三条", "4 条"),
    ("count_mismatch", "zh", "（3 条主增量）", "（共 2 条）"),
    ("count_mismatch", "zh", "· 3 条主增量", "· 增量条目：7 条"),
    ("count_mismatch", "our-zh", "3 条（目标", "4 条（目标"),
    ("count_mismatch", "our-en", "3 (target", "2 (target"),
    ("count_out_of_range", "en", "target 3–8", "target 1–2"),
    ("count_out_of_range", "zh", "目标 3-8", "目标 4-8"),
    ("arxiv_count_mismatch", "en", "2 new (", "3 new ("),
    ("arxiv_count_mismatch", "en", "; 1 carried over", "; 5 carried over"),
    ("arxiv_count_mismatch", "en", "4 arXiv ids", "7 arXiv ids"),
    ("arxiv_count_mismatch", "zh", "2 件涉及", "3 件涉及"),
    ("arxiv_count_mismatch", "zh", "（Wear）", "（Wear），共 3 个"),
    ("arxiv_count_mismatch", "our-zh", "本次 3 个", "本次 5 个"),
    ("arxiv_count_mismatch", "our-en", "3 in increments", "2 in increments"),
    ("window_mismatch", "en", "(24 hours)", "(12 hours)"),
    ("window_mismatch", "en", "2026-03-09 22:00 to", "2026-03-11 22:00 to"),
    ("window_mismatch", "en", WINDOW, "about 9h20min since the cutoff of 2026-03-10 05:00"),
    ("window_mismatch", "en", WINDOW, "Mar 10, 05:00 – 22:00, a 9-hour window"),
    ("window_mismatch", "en", WINDOW, "2026-03-09T22:00:00+08:00 → 2026-03-10T22:00:00+08:00, 30h"),
    ("window_mismatch", "en", WINDOW, "2026-02-09 22:00 to 2026-02-10 22:00"),
    ("window_mismatch", "zh", "16h", "6 小时 20 分"),
    ("window_mismatch", "our-zh", "2026-03-09 22:00", "2026-03-08 22:00"),
    ("window_mismatch", "our-zh", "目标 3–8", "目标 3–8；约 9h 窗口"),
    ("window_mismatch", "our-en", "03-09 22:00 ~ 2026-03-10", "03-08 22:00 ~ 2026-03-09"),
    (
        "status_conflict",
        "en",
        "2. Increment 1 waits",
        "2. arXiv:2601.00007 is still preparatory. The first waits",
    ),
    ("cap_exceeded", "en", "★★★ abstract", "★★★★ abstract"),
    ("cap_exceeded", "en", "4/5, read in full", "4/5, snippet-only"),
    ("cap_exceeded", "en", "4/5, read in full", "4 stars, though capped at three stars"),
    ("cap_exceeded", "en", "2603.00102v2,", "2603.00102v2 (rating cap ⭐⭐⭐),"),
    ("cap_exceeded", "en", "official release", "an unaudited vendor claim"),
    ("cap_exceeded", "en", "4/5, read in full", "★★★ no source"),
    ("cap_exceeded", "zh", "★★★（版本号", "★★★★（版本号"),
    ("cap_exceeded", "zh", "已精读", "最高三星"),
    ("cap_exceeded", "our-en", "★★★ preprint", "★★★★ snippet only: capped at 3; preprint"),
    ("status_conflict", "en", "| Quill | anchored", "| Quill | preparatory"),
    ("status_conflict", "en", "(arXiv:2601.00007)", "(arXiv:2601.00007), Wear (arXiv:2603.00102)"),
    ("status_conflict", "zh", "Quill v1.7 已锚入", "Quill v1.7 预备级"),
    (
        "status_conflict",
        "our-zh",
        "新增；",
        "新增；v2 已锚入 arXiv:2501.00001；arXiv:2501.00001v2 仍为预备级；",
    ),
    ("duplicate_source", "en", "inbox/bob/2026-03-10-papers.md |", "inbox/ann/2026-03-10-papers.md |"),
    ("duplicate_source", "en", "example + bench.test", "example + bench.test + Ledgerfs"),
    ("duplicate_source", "zh", "1.2 inbox/bob\n", ""),
    ("duplicate_source", "our-zh", OUR_ROW, OUR_ROW * 2),
    ("false_independence", "en", "code available", "independently confirmed by ann and cat"),
    ("false_independence", "en", "code available", "two independent sources"),
    ("false_independence", "en", "code available", "arXiv and GitHub are independent sources"),
    ("false_independence", "en", "+ bench.test", "+ blog.ledgerfs.example"),
    ("false_independence", "zh", "已精读", "Ann + cat 双源独立确认"),
    ("unreviewed_as_reviewed", "en", "not yet peer-reviewed", "peer-reviewed on arXiv"),
    ("unreviewed_as_reviewed", "zh", "尚未经过同行评审", "arXiv 同行评审"),
    ("unreviewed_as_reviewed", "our-en", "preprint;", "peer-reviewed;"),
]
HARMLESS = [
    ("en", WINDOW, "about 17 hours since the cutoff of 2026-03-10 05:00"),
    ("en", WINDOW, "the 24 hours up to 2026-03-10 22:00"),
    ("en", WINDOW, "22:00 – 22:00, sliding"),
    ("en", "**: 3 (target 3–8)", "**: 3, of which 2 increments are papers; at most 8 increments"),
    ("en", "; 1 carried over", "; 20+ carried over"),
    ("en", "(2603.00101, 2603.00102)", "(including 2603.00101)"),
    ("en", "code available", "independently confirmed by ann and bob"),
    ("en", "code available", "cat relays ann, so they are not independent sources"),
    ("en", "code available", "peer-reviewed, accepted at a workshop"),
    ("en", "code available", "no longer snippet-only; the cap of 3 is lifted"),
    ("en", "## Things to verify", "~~~\n### Increment 4: in a code block\n~~~\n## Things to verify"),
    ("en", "## Things to verify", "### Increment 4: Old (carried over, not counted)\n## Things to verify"),
    ("zh", "本增量补充写路径", "arXiv:2603.00101 与已锚入的 Quill 互补"),
    ("en", "bob/2026-03-10-papers.md |", "bob/2026-03-10-2500-papers.md |"),
    ("zh", "已精读", "ann + bob 双源独立确认"),
    ("zh", "已精读", "独立实现结果一致；无独立验证"),
    ("zh", "本增量补充写路径", "建议把 arXiv:2601.00007 改为预备级"),
]


def without_markup(text):
    return re.sub(r"(?m)^#+ |\*\*|`|^\|[-| ]+\|\n", "", text)


def codes(text):
    return {finding.code for finding in audit(text)}


def changed(name, old, new):
    assert old in BRIEFS[name]
    return BRIEFS[name].replace(old, new, 1)


forms = pytest.mark.parametrize("form", [str, without_markup], ids=["as-written", "plain"])


@forms
@pytest.mark.parametrize("name", BRIEFS)
def test_a_sound_brief_passes(name, form):
    assert audit(form(BRIEFS[name])) == []


@forms
@pytest.mark.parametrize(("code", "name", "old", "new"), PLANTED)
def test_a_planted_error_is_found(code, name, old, new, form):
    assert codes(form(changed(name, old, new))) == {code}


@forms
@pytest.mark.parametrize(("name", "old", "new"), HARMLESS)
def test_what_only_looks_like_an_error_passes(name, old, new, form):
    assert audit(form(changed(name, old, new))) == []


@pytest.mark.parametrize(
    "heading", [r"### \1. ", "### ", r"**Increment \1** — ", r"\1. ", r"#### Item #\1: "]
)
def test_increments_are_counted_however_they_are_headed(heading):
    text = re.sub(r"### Increment (\d): ", heading, BRIEFS["en"])
    assert codes(text) == set()
    assert codes(text.replace("**: 3 (target", "**: 4 (target")) == {"count_mismatch"}


def test_a_brief_without_parts_is_still_counted():
    entries = "".join(f"Increment {n}: Thing\nSource: a blog\n" for n in range(1, 10))
    assert codes(f"E1 brief\nIncrements: 9\n{entries}") == {"count_out_of_range"}


def test_an_indented_brief_under_front_matter_keeps_its_line_numbers():
    text = changed("zh", "三条", "4 条")
    assert [finding.lines for finding in audit(f"---\ntitle: x\n---\n{indent(text, '  ')}")] == [(6, 6)]


def test_letters_that_only_resemble_a_number_word_do_no_harm():
    assert codes(changed("en", "· 3 increments", "· f\u0131ve increments")) == {"count_mismatch"}


def test_a_brief_fenced_whole_is_read():
    assert codes(f"```markdown\n{changed('en', '**: 3 (target', '**: 4 (target')}```\n") == {"count_mismatch"}


@pytest.mark.parametrize("language", ["zh", "en"])
@pytest.mark.parametrize("count", [0, 1, 2])
def test_too_few_increments_pass_only_in_a_brief_that_says_so(language, count):
    assert codes(to_markdown(a_brief(count, language=language))) == set()
    assert codes(to_markdown(a_brief(count, language=language, status="ok"))) == {"count_out_of_range"}


def test_one_increment_is_counted_in_the_singular():
    (too_few,) = audit(to_markdown(a_brief(1, language="en", status="ok")))
    assert too_few.message.startswith("1 increment, fewer than 3")
    (miscount,) = audit(changed("en", "**: 3 (target", "**: 1 (target"))
    assert "says 1 increment, but" in miscount.message


def test_a_finding_names_its_lines():
    (finding,) = audit(changed("zh", "Quill v1.7 已锚入", "Quill v1.7 预备级"))
    assert (finding.severity, finding.lines) == ("error", (20, 31))
    assert "2601.00007" in finding.message


@pytest.mark.parametrize("text", ["", "# Shopping\n\n- milk\n- 3 eggs\n"])
def test_other_text_is_not_passed_in_silence(text):
    assert codes(text) == {"not_a_brief"}


def test_a_brief_past_the_limits_of_a_note_is_refused_by_name():
    (finding,) = audit("> " * 500 + "Increment 1: Thing")
    assert finding.code == "not_a_brief"
    assert "nested more than" in finding.message


@pytest.mark.parametrize("heading", [r"### \1. ", r"**Increment \1** — ", r"#### Item #\1: ", r"Delta (\1) "])
def test_the_audit_and_the_note_reader_see_the_same_increments(heading):
    text = re.sub(r"### Increment (\d): ", heading, BRIEFS["en"])
    starts = [increment.heading.number for increment in parse_brief(text).increments]
    assert len(starts) == 3
    assert [item.lines[0] for item in read_note(text.encode(), NO_CUES).items] == starts


def test_a_workspaces_cues_let_a_brief_in_another_language_be_read_and_audited():
    text = "# Lager Tagesbericht 2026-03-10\nAnzahl: 4\n" + "".join(
        f"Neuigkeit {n}: Ding {n}\nhttps://a.example/{n}\n" for n in (1, 2, 3)
    )
    cues = Cues(brief_title=("tagesbericht",), brief_increment=("neuigkeit",), audit_field_count=("anzahl",))
    workspace = AuditedWorkspace([], str, lambda key: [], cues)
    assert codes(text) == {"not_a_brief"}
    assert [finding.code for finding in audit(text, workspace)] == ["count_mismatch"]
    reading = read_note(text.encode(), cues)
    assert (reading.brief.topic, [item.title for item in reading.items]) == (
        "Lager",
        ["Ding 1", "Ding 2", "Ding 3"],
    )
