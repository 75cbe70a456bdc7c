import datetime as dt

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from e1brief.pipeline.document.read import read_document
from e1brief.pipeline.filing.corrections import without_resolved
from e1brief.pipeline.filing.diff import to_diff
from e1brief.pipeline.filing.history import changes_between, take_back
from e1brief.pipeline.filing.revise import revise
from e1brief.pipeline.filing.saved import as_read
from e1brief.pipeline.text.cues import NO_CUES
from e1brief.schemas.base import Cite
from e1brief.schemas.brief import Excerpt, Target
from e1brief.schemas.errors import E1briefError
from e1brief.schemas.filing import Filing
from e1brief.schemas.inputs import Correction
from tests.support.briefs import DAY, DOCUMENT, a_brief, a_check, a_point
from tests.support.filing import HEAD, PROSE, RECENT, SETTINGS, filed, order_for, snapshot


def test_in_prose_an_entry_is_a_paragraph_with_its_points_link_date_and_caveat():
    checks = [a_check(text="两份笔记的数字不一致"), a_check("other", story="arxiv:2603.00009")]
    assert filed(PROSE, brief={"to_verify": checks}) == PROSE.replace(
        "v3.34 · 2026-03-09 05:00", "v3.35 · 2026-03-10 22:00"
    ).replace(
        "带宽。\n", f"带宽。\n\n{RECENT}\n\n{HEAD}\nIt is 31% faster.\n待核实：两份笔记的数字不一致。\n"
    )


def test_a_caveat_that_is_a_point_is_filed_once():
    doubt = "Only tested on one disk."
    checks = [a_check(kind="caveat", text=f"Tier1: {doubt}")]
    assert filed(PROSE, points=[a_point(doubt)], brief={"to_verify": checks}).count(doubt) == 1


@pytest.mark.parametrize("body", ["Text.", "- Old", "| Title | Status |\n|-|-|\n| Old | x |"])
@pytest.mark.parametrize("standing", ["anchored", "preparatory"])
@pytest.mark.parametrize("language", ["zh", "en"])
def test_what_was_filed_reads_back_as_one_entry_and_is_not_filed_again(body, standing, language):
    files = {DOCUMENT: f"## Compaction\n\n{body}\n".encode()}
    points = [a_point("OtherDB (arXiv:2501.00009) 已锚入，另一项是预备级")]
    order = order_for(files, standing=standing, points=points, brief={"language": language})
    once = revise(files, order, SETTINGS)
    [entry] = [entry for entry in once.after.entries if entry.keys]
    assert (entry.title, entry.keys, entry.standing) == ("Tier1", ("arxiv:2603.00001",), standing)
    assert revise(once.files, order, SETTINGS).files == once.files


def test_a_story_without_a_link_is_known_again_by_its_key():
    files = {DOCUMENT: PROSE.encode()}
    order = order_for(files, url=None, key="text:合并 --> b")
    once = revise(files, order, SETTINGS)
    assert once.outcomes[0].entry.keys == ("text:合并 --> b",)
    assert revise(once.files, order, SETTINGS).outcomes[0].result == "present"


def test_a_story_that_the_editor_has_written_up_since_is_left_alone():
    now = PROSE + "\n见 arXiv:2603.00001。\n"
    assert filed(PROSE, now=now) == now


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "gb18030"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_encoding_and_line_ends_stay_even_without_a_last_one(encoding, ending):
    text = PROSE.rstrip()
    files = {DOCUMENT: text.replace("\n", ending).encode(encoding)}
    revised = revise(files, order_for(files, "Caches"), SETTINGS).files[DOCUMENT]
    assert revised == filed(text, "Caches").replace("\n", ending).encode(encoding)
    assert not revised.decode(encoding).endswith(ending)


def test_invalid_bytes_stray_nuls_and_mixed_line_ends_stay():
    before = "# 存储与合并\r\n\0\n## Compaction\r\n合并".encode() + b"\xff \r\n"
    files = {DOCUMENT: before + b"\n## Caches\n"}
    added = f"\r\n{RECENT}\r\n\r\n{HEAD}\r\nIt is 31% faster.\r\n".encode()
    assert revise(files, order_for(files), SETTINGS).files[DOCUMENT] == before + added + b"\n## Caches\n"


def test_rare_characters_do_not_disguise_the_encoding():
    files = {DOCUMENT: "# 标题".encode("gb18030")}
    revised = revise(files, order_for(files, "标题", title="艁舺" * 10), SETTINGS).files[DOCUMENT]
    assert "艁舺" * 10 in as_read(DOCUMENT, revised).text


def test_utf16_that_passes_for_utf8_is_left_alone():
    files = {DOCUMENT: "## Compaction\n\nA log.\n".encode("utf-16-le")}
    with pytest.raises(E1briefError, match="save it as UTF-8"):
        revise(files, order_for(files), SETTINGS)


def test_what_an_encoding_lacks_is_written_as_references():
    files = {DOCUMENT: "## Compaction\n\nA café's log.\n".encode("cp1252")}
    revision = revise(files, order_for(files, title="合并"), SETTINGS)
    assert revision.files[DOCUMENT].startswith(files[DOCUMENT])
    assert (revision.outcomes[0].entry.title, revision.outcomes[0].entry.standing) == ("合并", "preparatory")


@pytest.mark.parametrize(
    "body",
    ["Text.", "- Old", "| Title | Notes |\n|-|-|\n| Old | x |", "- Old: https://old.example - Quite slow."],
)
@pytest.mark.parametrize(
    "text",
    [
        "<script>x</script>",
        "a\n# b",
        "![i](https://e.example/i)",
        "[x](javascript:y)",
        "a | b",
        "```",
        "===",
        "<!-- a",
        "*a* `b`",
        "> c",
        "##d",
    ],
)
def test_the_notes_text_stays_text(body, text):
    def tags(words):
        after = filed(
            f"## Compaction\n\n{body}\n", title=words, points=[a_point(words)], urls=["javascript:y"]
        )
        tokens = MarkdownIt().enable("table").parse(after)
        return [
            token.type
            for block in tokens
            for token in (block, *(block.children or ()))
            if token.type != "text"
        ]

    assert tags(text) == tags("plain")


@pytest.mark.parametrize(
    ("stamp", "raised"),
    [
        ("v3.9 · 2026-03-09 05:00", "v3.10 · 2026-03-10 22:00"),
        ("V1.2.09 (2026/03/09 05:00:30)", "V1.2.10 (2026/03/10 22:00:00)"),
        ("版本：7，截止：2026年3月9日 5:00", "版本：8，截止：2026年3月10日 22:00"),
        (
            "---\nversion: 3\ncutoff: 2026-03-09T05:00Z\n---\nv3",
            "---\nversion: 4\ncutoff: 2026-03-10T14:00Z\n---\nv4",
        ),
        ("v3.34 · 2026-04-01 05:00", "v3.35 · 2026-04-01 05:00"),
        ("v3.34\n\nv3.33 · 2026-03-08 05:00", "v3.35\n\nv3.33 · 2026-03-08 05:00"),
    ],
)
def test_version_and_cutoff_are_raised_in_their_own_spelling_and_never_lowered(stamp, raised):
    assert filed(f"{stamp}\n\n## Compaction\n").startswith(f"{raised}\n\n## Compaction\n")


def test_a_stamp_that_closes_the_document_stays_last():
    after = filed("# S\n\n## Compaction\n\nText.\n\n---\nv1.0 · 2026-03-09 05:00\n")
    assert after.endswith("faster.\n\n---\nv1.1 · 2026-03-10 22:00\n")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "- Tier1 arXiv:2603.00001（预备级）\n- Other（预备级）",
            "- Tier1 arXiv:2603.00001（已锚入）\n- Other（预备级）",
        ),
        (
            "AaDB（预备级） + Tier1（预备级） + BbDB（预备级）",
            "AaDB（预备级） + Tier1（已锚入） + BbDB（预备级）",
        ),
        ("- **Tier1** 2603.00001\n  - Status: Preparatory", "- **Tier1** 2603.00001\n  - Status: Anchored"),
        (f"{HEAD}\nOld point.", f"{HEAD.replace('预备级', '已锚入')}\nOld point."),
        ("预备级：Tier1 (2603.00001)、AaDB、BbDB", "预备级：Tier1 (2603.00001)、AaDB、BbDB"),
    ],
    ids=["by id", "by name", "in a field", "filed earlier", "a shared mark stays"],
)
def test_a_promotion_changes_only_its_own_mark(old, new):
    text = "## Earlier\n{}\n\n## Compaction\n".format(old.replace("03-10", "03-01"))
    after = filed(text, verdict="promotion", standing="anchored", known_at=Cite(path=DOCUMENT, lines=(2, 2)))
    others = "\n".join(line for line in after.split("\n") if "e1brief 2026-03-10 update" not in line)
    assert others.startswith("## Earlier\n" + new.replace("03-10", "03-01"))
    entries = read_document(snapshot({DOCUMENT: after.encode()}), NO_CUES).entries
    assert {entry.standing for entry in entries if entry.title == "Tier1"} == {"anchored"}


TWINS = "# One\n\n## Compaction\n\nFirst text.\n\n# Two\n\n## Compaction\n\nSecond text.\n\n# Three\n"


@pytest.mark.parametrize(
    "now",
    [
        "# Zero\n\n## Compaction\n\nNew.\n\n" + TWINS,
        TWINS.replace("# Two", "# Renamed"),
        TWINS.replace("## Compaction\n\nSecond", "### Merging\n\nSecond"),
    ],
    ids=["moved", "chapter renamed", "renamed"],
)
def test_the_section_is_found_again_after_an_edit(now):
    assert f"Second text.\n\n{RECENT}\n\n{HEAD}" in filed(TWINS, nth=1, now=now)


def test_a_deleted_section_is_not_mistaken_for_its_namesake():
    with pytest.raises(E1briefError, match=r'increment 1 .* "Compaction" is gone from knowledge/storage\.md'):
        filed(TWINS, nth=1, now=TWINS.replace("## Compaction\n\nSecond text.\n\n", ""))


def test_an_open_code_fence_stops_the_filing():
    with pytest.raises(E1briefError, match="code fence"):
        filed("## Compaction\n\n```\nnever closed\n")


def test_stories_without_a_section_gather_under_one_new_heading():
    twice = filed(filed(PROSE, None), None, days=1)
    assert twice.count("\n## 待归类（需要新章节）\n") == 1
    assert twice.index("缓存很快") < twice.index("待归类") < twice.index("Tier1") < twice.index("Tier2")


def test_the_diff_shows_what_changes():
    diff = to_diff(
        changes_between({DOCUMENT: PROSE.encode("utf-16")}, {DOCUMENT: filed(PROSE).encode("utf-16")})
    )
    assert [line for line in diff.splitlines() if line[0] == "-"] == [
        f"--- a/{DOCUMENT}",
        "-v3.34 · 2026-03-09 05:00",
    ]
    assert f"\n+{HEAD}\n" in diff


LINES = st.sampled_from(
    [
        *(
            "",
            "",
            "# 标题",
            "## Compaction",
            "#### Deep",
            "Text\t ",
            "合并与写入争用带宽。",
            "---",
            "===",
            "> quote",
        ),
        *("- [Old](https://old.example/a)", "  - nested", "1) step", "| Title | Link |\n|-|-|", "| a | b |"),
        *("```\n# code\n```", "    indented", "<details>", "</details>", "<div>", "<!-- note -->", "[r]: /x"),
    ]
)


@settings(max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    lines=st.lists(LINES, max_size=14),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gb18030"]),
    ending=st.sampled_from(["\n", "\r\n"]),
    words=st.text(max_size=30),
    days=st.permutations(range(3)),
    data=st.data(),
)
def test_apply_only_inserts_and_undo_in_any_order_is_the_identity(lines, encoding, ending, words, days, data):
    # ASCII alone does not show that a file is GB18030, nor a byte order mark alone that it is UTF-16.
    text = "\n".join(["合并与写入争用带宽。"] * (encoding in ("gb18030", "utf-16")) + lines)
    files = original = {DOCUMENT: text.replace("\n", ending).encode(encoding)}
    headings = [
        None,
        *(section.title for section in read_document(snapshot(original), NO_CUES).sections if section.level),
    ]
    orders, filings = {}, []
    for day in range(3):
        heading = data.draw(st.sampled_from(headings))
        order = order_for(files, heading, days=day, title=words, points=[a_point(words)])
        revised = revise(files, order, SETTINGS).files
        orders[order.brief.date] = order
        filings.append(Filing(order.brief.date, 1, (1,), changes_between(files, revised)))
        files = revised
    remaining = iter(as_read(DOCUMENT, files[DOCUMENT]).text.split("\n"))
    assert all(line in remaining for line in text.splitlines())
    for day in days:
        first = [filing.date for filing in filings].index(DAY + dt.timedelta(day))
        files, filings[first:] = take_back(files, filings[first:], lambda one: orders[one.date], SETTINGS)
        kept = {entry.filed for entry in read_document(snapshot(files), NO_CUES).entries if entry.filed}
        assert kept == {str(filing.date) for filing in filings}
    assert files == original


@pytest.mark.parametrize(
    ("form", "block", "in_a_cell"),
    [
        ("table", "<th>Disk | 1</th>", "Disk | 1: 4 s"),
        ("steps", "<ol>", "(2) 4 s"),
        ("formula", "<pre>", "4 s"),
    ],
)
@pytest.mark.parametrize(
    "body",
    ["Some prose.", "- [Old](https://old.example/a)\n  - Slow.", "| Title | Notes |\n|-|-|\n| Old | – |"],
)
def test_a_table_steps_or_a_formula_is_filed_whole_and_can_be_taken_back(body, form, block, in_a_cell):
    text = f"# Storage\n\n## Compaction\n\n{body}\n\n## Caches\n\nFast.\n"
    excerpt = Excerpt(form=form, lead="Loading:", rows=(("Disk | 1",), ("4 s",)))
    points = [a_point("flat", under=("Cold",), excerpt=excerpt), a_point("It is 31% faster")]
    once = filed(text, points=points)
    twice = filed(once, days=1)
    page = MarkdownIt().enable("table").render(twice)
    entry, _, later = page.partition("Tier2")
    assert (in_a_cell if body.startswith("|") else block) in entry.partition("Cold")[2]
    assert "It is 31% faster" in MarkdownIt().render(once)
    assert entry.count("<blockquote>") == entry.count("</blockquote>")
    assert "<h2>Caches</h2>" in later
    before, after = {DOCUMENT: text.encode()}, {DOCUMENT: once.encode()}
    filing = Filing(DAY, 1, (1,), changes_between(before, after))
    assert take_back(after, [filing], lambda _: order_for(before, points=points), SETTINGS)[0] == before


def test_an_entry_is_not_filed_inside_a_comment():
    text = PROSE.replace("带宽。\n", "带宽。%% 待改\n\n再想想 %%\n")
    assert f"再想想 %%\n\n{RECENT}\n\n{HEAD}\n" in filed(text)


def test_a_proposed_section_is_created_once_at_the_end_of_its_chapter():
    files = {DOCUMENT: b"# Writing\n\n## Logs\n\nOne fsync each.\n\n# Reading\n\nIt is fast.\n"}
    target = Target(path=DOCUMENT, line=1, title="Writing", new="Tiers")
    for days in (0, 1):
        files = revise(files, order_for(files, "Writing", days=days, section=target), SETTINGS).files
    document = read_document(snapshot(files), NO_CUES)
    headings = [(section.level, section.title) for section in document.sections]
    assert headings == [(1, "Writing"), (2, "Logs"), (2, "Tiers"), (1, "Reading")]
    tiers = document.sections[2]
    assert [tiers.line < one.lines[0] <= tiers.end for one in document.entries if one.filed] == [True, True]


@pytest.mark.parametrize(
    ("resolution", "is_filed"),
    [({"target": "C0FFEE"}, False), ({"date": DAY + dt.timedelta(3)}, False), ({"topic": "other"}, True)],
)
def test_a_doubt_is_not_filed_once_it_is_resolved_for_this_topic(resolution, is_filed):
    correction = Correction(**{"action": "resolve", "target": "c0ffee"} | resolution)
    assert bool(without_resolved(a_brief(to_verify=[a_check()]), [correction]).to_verify) == is_filed
