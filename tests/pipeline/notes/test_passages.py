from e1brief.pipeline.notes.note import read_note
from e1brief.pipeline.text.cues import NO_CUES
from e1brief.pipeline.text.sentences import sentences
from e1brief.schemas.notes import Passage

HEAD = "## [Quill](https://arxiv.org/abs/2401.00001)\n\n"


def item_of(body):
    (item,) = read_note((HEAD + body).encode(), NO_CUES).items
    return item


def texts(body):
    return [passage.text for passage in item_of(body).passages]


def test_labels_and_roles_stand_apart_from_the_text():
    body = (
        "*Ann Li,Bo Wu*\n\n- Score: 27/30\n\nAbstract: Locks are slow.\n\n**背景**: 日志只追加。\n\n"
        "### Results\n\nThroughput triples.\n\n```\ncode\n```\n"
    )
    assert [(passage.label, passage.role, passage.text) for passage in item_of(body).passages] == [
        ("", "field", "Ann Li,Bo Wu"),
        ("Score", "field", "27/30"),
        ("Abstract", "body", "Locks are slow."),
        ("背景", "background", "日志只追加。"),
        ("Results", "body", "Throughput triples."),
    ]


def test_hard_wraps_join_and_each_sentence_knows_its_lines():
    body = "作者在一台六十四核的机器上测量了日志的吞吐，结果提升\n"
    body += "到三倍。这些数字没有计入崩溃之后恢复所需要的时间和\nCPU 开销。\n"
    (passage,) = item_of(body).passages
    assert sentences(passage) == [
        ("作者在一台六十四核的机器上测量了日志的吞吐，结果提升到三倍。", (3, 4)),
        ("这些数字没有计入崩溃之后恢复所需要的时间和 CPU 开销。", (4, 5)),
    ]


def test_a_sentence_does_not_end_at_a_decimal_or_an_abbreviation():
    passage = Passage("It is 3.5× faster vs. Slate (Li et al. 2023). Is it? Yes.", 1)
    assert [text for text, _ in sentences(passage)] == [
        "It is 3.5× faster vs. Slate (Li et al. 2023).",
        "Is it?",
        "Yes.",
    ]


def test_markup_and_addresses_go_and_the_words_stay():
    body = "It *calls* `flush()` &amp; emits <think> tags (https://docs.example/a/b), 10<sup>3</sup> times.\n"
    assert texts(body) == ["It calls flush() & emits <think> tags, 10^3 times."]


def test_a_local_address_is_text_and_no_source():
    item = item_of("It listens on http://localhost:8000/v1 by default.\n")
    assert item.passages[0].text == "It listens on http://localhost:8000/v1 by default."
    assert item.background == ()


def test_a_trailing_link_takes_its_label_along():
    assert texts("吞吐提升三倍。链接: https://arxiv.org/abs/2401.00001\n") == ["吞吐提升三倍。"]


def test_a_table_within_an_item_is_quoted_by_rows():
    assert texts("| Cores | MB/s |\n|---|---|\n| 64 cores | 900 |\n") == ["64 cores | 900"]


def test_links_in_prose_and_references_are_background_and_a_thread_is_not():
    item = item_of(
        "It beats [Slate](https://arxiv.org/abs/2301.00009). [HN](https://news.ycombinator.com/item?id=7)\n\n"
        '<details><summary>References</summary>\n<ul><li><a href="https://docs.example/a/b">Fences</a></li></ul>\n'
        "</details>\n"
    )
    assert item.urls == ("https://arxiv.org/abs/2401.00001", "https://news.ycombinator.com/item?id=7")
    assert set(item.background) == {"https://arxiv.org/abs/2301.00009", "https://docs.example/a/b"}


def test_a_clause_has_its_own_words_and_the_lead_as_context():
    note = "## Store\n\n- **Backups**: snapshots are incremental (acme/store#11); "
    note += "restores are parallel (acme/store#12).\n"
    first, second = read_note(
        f"# Daily\n{note}- Compaction is lazy (acme/store#13).\n".encode(), NO_CUES
    ).items[:2]
    assert (first.shape, first.context[-1]) == ("clause", "Backups")
    assert [passage.text for passage in second.passages] == ["restores are parallel"]


def test_things_that_cannot_be_told_apart_are_a_roundup_with_one_key():
    (item,) = read_note(
        b"- Three crashes were reported (acme/store#11, acme/store#12, acme/store#13).", NO_CUES
    ).items
    assert item.roundup
    assert item.keys == ("github:acme/store#11",)


def test_a_leading_decimal_is_a_figure_and_no_numbering():
    assert texts("3.2 倍的吞吐\n\n- 1.2 万 tok/s 是峰值。\n") == ["3.2 倍的吞吐", "1.2 万 tok/s 是峰值。"]
