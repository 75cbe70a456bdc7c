import datetime as dt

import pytest

from e1brief.pipeline.document.read import read_document
from e1brief.pipeline.document.waiting import waiting_entries
from e1brief.pipeline.filing.history import changes_between
from e1brief.pipeline.filing.revise import revise
from e1brief.pipeline.phrases import say, say_all
from e1brief.pipeline.text.cues import NO_CUES
from e1brief.schemas.base import Cite
from e1brief.schemas.brief import Target
from e1brief.schemas.filing import Filing
from e1brief.schemas.settings import Settings
from tests.support.briefs import DAY, DOCUMENT, a_check, a_point, an_increment
from tests.support.filing import HEAD, LINK, RECENT, SETTINGS, filed, order_for, snapshot

URL, CODE = "https://arxiv.org/abs/2603.00001", "https://github.com/example/tier"
OLD = "https://arxiv.org/abs/2501.00009"
SEEN, HIDDEN = "<!-- e1brief 2026-03-10 -->", "<!-- e1brief 2026-03-10 预备级 -->"
POINT = "It is 31% faster."
SAME_STORY = {"verdict": "update", "key": "arxiv:2603.00001", "keys": ("arxiv:2603.00001",), "url": URL}


def entries_of(text):
    return read_document(snapshot({DOCUMENT: text.encode()}), NO_CUES).entries


def with_topic(**changes):
    return Settings(timezone="Asia/Shanghai", topics={"storage": {"document": DOCUMENT} | changes})


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (f"* Old: {OLD}", f"* Tier1: {URL} {HIDDEN}"),
        (f"9. [Old]({OLD})", f"10. [Tier1]({URL}) {HIDDEN}"),
        (f"- [Old]({OLD}) - A slow store.", f"- [Tier1]({URL}) - {POINT} {HIDDEN}"),
        (f"- [Old]({OLD}) is a slow\n  store.", f"- [Tier1]({URL}) – {POINT} {HIDDEN}"),
        (f"- **[Old]({OLD})**\n  - Slow.", f"- **[Tier1]({URL})** {HIDDEN}\n  - {POINT}"),
        (
            f"- (FAST 2025) **Old** [[Paper]]({OLD}) [[Code]](https://github.com/a/b) ![stars](https://i.example/s)",
            f"- (arXiv 2026) **Tier1** [[Paper]]({URL}) [[Code]]({CODE}) {HIDDEN}",
        ),
        (
            f"- 🌟 [arXiv 2025.01]({OLD}), Old Stores, [website](https://old.example)",
            f"- [arXiv 2026.03]({URL}), Tier1 {HIDDEN}",
        ),
        (f"- [Jan 2025] [Old]({OLD})", f"- [Mar 2026] [Tier1]({URL}) {HIDDEN}"),
        (
            "- **Old**（arXiv:2501.00009，已锚入）：写入很慢，读取很快。",
            f"- **Tier1**（arXiv:2603.00001，预备级）：{POINT} {SEEN}",
        ),
        ("- One\n\n- Two", f"\n- {HEAD.replace(LINK, f'{LINK} · [example/tier]({CODE})')}\n  - {POINT}"),
        (
            f"|Date|Title|Paper|Code|\n|-|-|-|-|\n|2025.01|Old|[[pdf]]({OLD})|[[code]](https://github.com/a/b)|",
            f"|2026.03|Tier1 {HIDDEN}|[[pdf]]({URL})|[[code]]({CODE})|",
        ),
        (
            "| # | Paper | Link | Status | Date | Size | Notes |\n|-|-|-|-|-|-|-|\n| 7 |Old|x|y|z|1|n|",
            f"| 8 | Tier1 | {LINK} | 预备级 {SEEN} | 2026-03-10 | – | {POINT} |",
        ),
        (
            f"| Title | Venue | 时间 |\n|-|-|-|\n| **[Old]({OLD})** | FAST | 2025年1月 |",
            f"| **[Tier1]({URL})** {HIDDEN} | arXiv | 2026年3月 |",
        ),
        (f'- <a href="{OLD}">Old</a> - A slow store.', f"- [Tier1]({URL}) - {POINT} {HIDDEN}"),
        (f"- [x] [Old]({OLD})", f"- [ ] [Tier1]({URL}) {HIDDEN}"),
        (
            f"1. **Old**\n   *Ann Lee, Bo Wu.* FAST 2025. [[pdf]({OLD})]",
            f"2. **Tier1** arXiv 2026 [[pdf]({URL})] {HIDDEN}",
        ),
        (
            (
                f"|Title & Authors|Introduction|Links|\n|-|-|-|\n"
                f"|[![s](https://i.example)]({CODE})<br>[Old]({OLD})|It is slow.|[Paper]({OLD})|"
            ),
            f"|[Tier1]({URL}) {HIDDEN}|{POINT}|[Paper]({URL})|",
        ),
        ("| Title |\n|-|", f"| Tier1 {LINK} {HIDDEN} |"),
    ],
)
def test_an_item_or_a_row_is_shaped_like_its_neighbours_and_reads_back(old, new):
    rest = "\n[Back to top](#top)\n\n## Caches\n"
    after = filed(f"## Compaction\n{old}\n{rest}", urls=[CODE])
    assert after == f"## Compaction\n{old}\n{new}\n{rest}"
    [entry] = [one for one in entries_of(after) if one.filed]
    assert (entry.title, entry.keys[0], entry.standing) == ("Tier1", "arxiv:2603.00001", "preparatory")


def test_a_row_without_code_says_so_as_its_neighbours_do_and_stays_short():
    table = f"|Title|Paper|Code|Notes|\n|-|-|-|-|\n|Old|[pdf]({OLD})|none|Slow.|"
    points = [a_point("It merges " + "very " * 40 + "lazily"), a_point("It is 31% faster")]
    after = filed(f"## Compaction\n{table}\n", points=points, brief={"to_verify": [a_check()]})
    assert after.endswith(f"|Tier1（待核实） {HIDDEN}|[pdf]({URL})|none|{POINT}|\n")


def test_a_post_is_not_labelled_a_paper():
    post = {"url": "https://blog.example/tiers", "key": "url:blog.example/tiers", "keys": ()}
    after = filed(f"## Compaction\n- **Old** [[Paper]]({OLD})\n", **post)
    assert "- **Tier1** [[blog.example]](https://blog.example/tiers)" in after


@pytest.mark.parametrize("frame", ["- {0} [Old]({1})\n", "|{0}|[Old]({1})|\n"])
def test_a_listing_with_the_newest_first_is_continued_at_its_top(frame):
    header = "|Date|Title|\n|-|-|\n" * frame.startswith("|")
    after = filed("## Compaction\n" + header + frame.format("2025.06", OLD) + frame.format("2024.01", OLD))
    assert after.index("2026.03") < after.index("2025.06")


@pytest.mark.parametrize(
    "body",
    [
        "| Kind | Cost |\n|-|-|\n| Leveled | high |",
        "1. Why merge?\n2. When?",
        "The cost is\n\n$$\nm\n=\n2 L d\n- 1\n$$\n\n!!! note\n    Sizes are per page.",
        f":::tip\nRead these.\n\n- [Old]({OLD})\n\n:::",
        f"<Links>\n\n- [Old]({OLD})\n\n</Links>",
        f"{{% hint %}}\n\n- [Old]({OLD})\n\n{{% endhint %}}",
        "Try it:\n\n<Calculator />",
    ],
)
def test_in_prose_an_entry_follows_all_of_the_argument_and_its_wrappers(body):
    after = filed(f"## Compaction\n\n{body}\n\n## Caches\n")
    assert after == f"## Compaction\n\n{body}\n\n{RECENT}\n\n{HEAD}\n{POINT}\n\n## Caches\n"


def test_a_component_that_wraps_the_next_heading_is_not_entered_but_details_around_the_section_are():
    wrapped = f"<Links>\n\n## More\n\n- [Old]({OLD})\n\n</Links>\n"
    assert filed(f"## Compaction\n\nText.\n\n{wrapped}").endswith(f"{POINT}\n\n{wrapped}")
    assert filed("<details>\n\n## Compaction\n\nText.\n\n</details>\n").endswith(f"{POINT}\n\n</details>\n")


def test_a_section_has_one_place_for_recent_work_even_with_text_after_it():
    twice = filed(filed("## Compaction\n\nText.\n") + "\nMy conclusion.\n", days=1)
    assert twice.count(RECENT) == 1
    assert twice.index("Tier1") < twice.index("Tier2") < twice.index("My conclusion")


@pytest.mark.parametrize(
    ("most", "changes", "said"),
    [(0, {}, ""), (2, {}, "AC"), (3, {}, "ABC"), (1, {"edited": {"points": "editor"}}, "ABCD")],
)
def test_the_setting_bounds_the_points_unless_the_editor_chose_them(most, changes, said):
    points = [a_point(text) for text in ("A merges lazily", "B is simple", "C is 31% faster", "D is small")]
    after = filed("## Compaction\n", points=points, settings=with_topic(filed_points=most), **changes)
    assert "".join(line[0] for line in after.splitlines()[3:]) == said


def test_the_marks_are_in_the_documents_language():
    after = filed("## Compaction\n\n" + "Merging competes with writes. " * 10 + "\n")
    assert "*Recent work*" in after
    assert "(preparatory · 2026-03-10)" in after


@pytest.mark.parametrize(
    ("old", "update"),
    [
        (
            f"- [Tier1]({URL})",
            f"  - 2026-03-10 更新：已撤稿。{POINT} <!-- e1brief 2026-03-10 update 预备级 -->",
        ),
        (
            f"**Tier1** ({URL}) merges lazily.",
            f"\n2026-03-10 更新： <!-- e1brief 2026-03-10 update 预备级 -->\n已撤稿。\n{POINT}",
        ),
    ],
)
def test_an_update_joins_the_storys_entry_wherever_that_is(old, update):
    change = say_all("zh", [say("zh", "picking.withdrawn"), say("zh", "picking.new_figures", figures="31%")])
    frame = f"## Earlier\n\n{{}}\n\n- [Old]({OLD})\n\n## Compaction\n"
    after = filed(frame.format(old), verdict="update", change=change)
    assert after == frame.format(f"{old}\n{update}")
    assert [one.keys for one in entries_of(after) if one.filed] == [("arxiv:2603.00001",)]


@pytest.mark.parametrize(
    "old", [f"| Title |\n|-|\n| [Tier1]({URL}) |", f"Some stores, as in {URL}, do merge lazily:"]
)
def test_an_update_of_a_row_or_a_mention_is_recent_work_without_the_link_again(old):
    after = filed(f"## Compaction\n\n{old}\n", verdict="update")
    assert after.count(URL) == 1
    assert f"{old}\n\n{RECENT}\n\n**Tier1**（" in after


def test_a_later_release_follows_its_projects_row():
    rows = f"| Name | Version |\n|-|-|\n| [Tier]({CODE}) | v1.0 |\n| [Old]({OLD}) | v3 |\n"
    release = {"url": f"{CODE}/releases/tag/v2.0", "key": "github:example/tier@v2.0", "keys": ()}
    after = filed(
        f"## Compaction\n{rows}", verdict="update", known_at=Cite(path=DOCUMENT, lines=(4, 4)), **release
    )
    assert [row.split("|")[2].strip() for row in after.splitlines()[3:]] == ["v1.0", "v2.0", "v3"]


def refiled(files, history, order):
    revision = revise(files, order, SETTINGS, history)
    history.append(Filing(order.brief.date, order.revision, (1,), changes_between(files, revision.files)))
    return revision


@pytest.mark.parametrize("body", ["Text.", f"- [Old]({OLD})", f"- [Old]({OLD})\n  - Slow."])
def test_an_entry_with_an_update_stays_and_otherwise_dropping_both_leaves_no_trace(body):
    original, history = {DOCUMENT: f"## Compaction\n\n{body}\n".encode()}, []
    first = order_for(original)
    files = refiled(original, history, first).files
    second = order_for(files, days=1, **SAME_STORY)
    files = refiled(files, history, second).files
    assert files[DOCUMENT].decode().count(URL) == 1
    dropped = {"dropped": {"arxiv:2603.00001"}}
    assert revise(files, first._replace(**dropped), SETTINGS, history).files == files
    for order in (second, first):
        files = refiled(files, history, order._replace(**dropped)).files
    assert files == original


@pytest.mark.parametrize(
    ("text", "heading"),
    [
        ("# Writing\n\n## 1.1 Logs\n\nText.\n\n## References\n\nNone.\n", "## 1.2 Tiers"),
        ("Writing\n=======\n\nLogs\n----\n\nText.\n\nReferences\n----------\n\nNone.\n", "Tiers\n-----"),
    ],
)
def test_a_new_section_is_headed_like_its_siblings_and_stands_before_the_references(text, heading):
    target = Target(path=DOCUMENT, line=1, title="Writing", new="Tiers")
    twice = filed(filed(text, "Writing", section=target), "Writing", days=1, section=target)
    assert f"Text.\n\n{heading}\n\n{HEAD}" in twice
    assert twice.count("Tiers") == 1
    assert twice.index("Tier2") < twice.index("References")


def test_an_empty_section_of_a_document_of_tables_gets_such_a_table():
    header = "|Title|Paper|\n|-|-|\n"
    after = filed(f"## Caches\n\n{header}|Old|[pdf]({OLD})|\n\n## Compaction\n")
    assert after.endswith(f"## Compaction\n\n{header}|Tier1 {HIDDEN}|[pdf]({URL})|\n")


@pytest.mark.parametrize("text", ["", "# Storage\n\nWhat we know.\n"])
def test_an_empty_document_grows_an_outline(text):
    titles = ["Lazy compaction", "A bloom filter for ranges", "Zoned flash wears", "On zoned flash", "Tern 2"]
    stories = [an_increment(n, title=title, section=None, points=()) for n, title in enumerate(titles, 1)]
    files = {DOCUMENT: text.encode()}
    order = order_for(files, None)
    order = order._replace(brief=order.brief.model_copy(update={"increments": stories}), numbers=range(1, 6))
    settings = with_topic(
        description="Storage engines: compaction, caches", keywords=["storage", "bloom filter"]
    )
    sections = revise(files, order, settings).after.sections
    assert [one.title for one in sections if one.level == 2] == [
        "Compaction",
        "Bloom filter",
        "Zoned flash",
        "研究与方法",
    ]


def test_preparatory_entries_wait_from_their_last_news():
    text = (
        "- **Late** arXiv:2601.00002 <!-- e1brief 2026-01-20 preparatory -->\n"
        "- **Mine** (preparatory, 2026-01-05)\n"
        "- **Undated** (preparatory)\n"
        "- **Firm** arXiv:2601.00003 <!-- e1brief 2026-01-02 anchored -->\n"
        "- **Tonight** arXiv:2601.00004 <!-- e1brief 2026-01-02 preparatory -->\n"
        "- **Lively** arXiv:2601.00005 <!-- e1brief 2026-01-02 preparatory -->\n"
        "  - Update. <!-- e1brief 2026-03-01 update preparatory -->\n"
    )
    document = read_document(snapshot({DOCUMENT: text.encode()}), NO_CUES)
    waiting = waiting_entries(document, DAY - dt.timedelta(30), {"arxiv:2601.00004"})
    assert [(one.title, str(one.since)) for one in waiting] == [
        ("Mine", "2026-01-05"),
        ("Late", "2026-01-20"),
    ]


def test_the_sources_own_voice_stands_in_quotation_marks():
    assert filed("## Compaction\n", points=[a_point("We propose Tier1.")]).endswith("\n“We propose Tier1.”\n")


def test_a_table_with_a_name_and_a_title_gets_both():
    table = f"|Method|Paper|\n|-|-|\n|Old|[Old: A Slow Store]({OLD})|"
    after = filed(f"## Compaction\n{table}\n", title="Tier: A Lazy Store")
    assert after.endswith(f"|Tier|[Tier: A Lazy Store]({URL}) {HIDDEN}|\n")


def test_a_list_of_reference_links_is_continued_and_a_list_of_groups_is_not():
    assert f"- [Tier1]({URL}) {HIDDEN}" in filed(f"## Compaction\n- [Old][1]\n\n[1]: {OLD}\n")
    assert RECENT in filed(f"## Compaction\n- 2025\n  - [An Old Slow Store]({OLD})\n")


@pytest.mark.parametrize(
    "body", [f"- [Old]({OLD})", f"- [Old]({OLD}) - A slow store.", "|Title|Notes|\n|-|-|"]
)
def test_the_editors_own_points_are_filed_however_short_the_neighbours_are(body):
    points = [a_point("It merges " + "very " * 30 + "lazily"), a_point("My verdict", by="editor")]
    assert "My verdict." in filed(f"## Compaction\n{body}\n", points=points, edited={"points": "editor"})


@pytest.mark.parametrize("body", [f"- [Old]({OLD})", f"|Title|\n|-|\n|[Old]({OLD})|"])
def test_taking_an_entry_out_leaves_the_authors_quotation_below_it(body):
    original, history = {DOCUMENT: f"## Compaction\n\n{body}\n\n> Mine:\n>\n> True.\n".encode()}, []
    order = order_for(original)
    files = refiled(original, history, order).files
    assert refiled(files, history, order._replace(dropped={"arxiv:2603.00001"})).files == original


def test_an_entry_under_a_renamed_heading_still_follows_its_brief():
    original, history = {DOCUMENT: b"## Compaction\n\nOne.\n\nTwo.\n\nThree.\n"}, []
    files = refiled(original, history, order_for(original)).files
    renamed = {DOCUMENT: files[DOCUMENT].replace(b"## Compaction", b"## Merging")}
    revision = refiled(renamed, history, order_for(original, title="Better")._replace(revision=2))
    assert [(one.result, one.entry.title) for one in revision.outcomes] == [("rewritten", "Better")]


def test_a_flat_list_and_bare_headings_are_outlines_of_their_own():
    assert filed(f"# Compaction\n\n- [Old]({OLD})\n").endswith(f"({OLD})\n- [Tier1]({URL}) {HIDDEN}\n")
    assert filed("# Compaction\n\n# Caches\n") == f"# Compaction\n\n{HEAD}\n{POINT}\n\n# Caches\n"


def test_an_update_of_the_next_item_does_not_hold_an_entry_in_place():
    original, history = (
        {DOCUMENT: f"## Compaction\n\n- 2025.06 [Old]({OLD})\n- 2024.01 [Older]({CODE})\n".encode()},
        [],
    )
    first = order_for(original)
    files = refiled(original, history, first).files
    second = order_for(files, days=1, verdict="update", key="arxiv:2501.00009", keys=(), url=OLD)
    files = refiled(files, history, second).files
    revision = refiled(files, history, first._replace(dropped={"arxiv:2603.00001"}))
    assert ([one.title for one in revision.removed], revision.kept) == (["Tier1"], [])
    assert "更新" in revision.files[DOCUMENT].decode()


@pytest.mark.parametrize(("number", "month"), [("2511", "2025.11"), ("2613", "2026.03"), ("2709", "2026.03")])
def test_an_entry_is_dated_by_its_arxiv_id_only_if_that_can_exist(number, month):
    paper = {"key": f"arxiv:{number}.00001", "keys": (), "url": f"https://arxiv.org/abs/{number}.00001"}
    assert f"- {month} [Tier1]" in filed(f"## Compaction\n- 2025.01 [Old]({OLD})\n", **paper)
