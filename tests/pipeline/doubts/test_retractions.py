import pytest

from e1brief.pipeline.document.read import read_document
from e1brief.pipeline.doubts import find_checks
from e1brief.pipeline.text.cues import NO_CUES
from tests.support.tellings import PAPER, checks_of, inputs_of, story, telling

DOCUMENT = """# Search

- Wombat (arXiv:2601.00077) is lossless, and twice as fast.
- Numbat 的压缩是无损的。

Sharding by key range always keeps tail latency flat.
"""


def raised(text, document=DOCUMENT, **item):
    return checks_of(story(telling(text, **item)), document=document)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("This reproduction refutes Wombat's lossless claim.", 3),
        ("复现实验推翻了 Wombat 的“无损”结论。", 3),
        ("We could not reproduce the results of arXiv:2601.00077.", 3),
        ("Wombat is not lossless in low precision.", 3),
        ("The study refutes the claim that Numbat loses nothing.", 4),
        ("Numbat 并非无损。", 4),
        ("It refutes the claim that sharding by key range keeps tail latency flat.", 6),
    ],
)
def test_a_refutation_cites_the_statement_that_it_is_aimed_at(text, line):
    (check,) = raised(text)
    assert (check.kind, check.priority) == ("refutation", "P0")
    assert [(side.path, side.lines[0]) for side in check.sides] == [("a.md", 2), ("doc.md", line)]


@pytest.mark.parametrize(
    "text",
    [
        "It builds on Wombat and confirms its results.",
        "This does not refute Wombat's claim.",
        "It refutes the claim that bigger pages help.",
        "We could not reproduce Bilby's results on Wombat.",
        "Wombat is not available yet.",
    ],
)
def test_a_mention_is_no_refutation(text):
    assert raised(text) == []


def test_a_word_of_a_title_in_capitals_is_no_name():
    document = "# Search\n\n- Can Query Expansion Improve Width of Strong Rankers?\n"
    assert (
        raised("The paper disproves a conjecture.", document, title="Width Can Increase Under Insertion")
        == []
    )


@pytest.mark.parametrize(
    "stated", ["Wombat gives the same output.", "## Wombat\n\nIt gives the same output."]
)
def test_a_refutation_of_plain_prose(stated):
    (check,) = raised("It refutes Wombat's claim.", f"# Search\n\n{stated}\n")
    assert check.sides[1].text.endswith("gives the same output.")


def test_a_refutation_in_the_title_alone():
    (check,) = raised("只有 45% 的输出相同。", title='Wombat"无损"被反驳性复现')
    assert check.sides[1].lines == (3, 3)


def test_a_refutation_that_the_document_records_is_not_raised_again():
    assert (
        raised("It refutes Wombat's claim.", "# Search\n\n- Wombat: its lossless claim was refuted.\n") == []
    )


def test_a_withdrawn_paper_cites_the_entry_that_relies_on_it():
    (check,) = raised("作者已撤稿。", title="Wombat", url="https://arxiv.org/abs/2601.00077v3")
    assert (check.kind, check.priority, check.sides[1].lines) == ("withdrawn", "P0", (3, 3))
    assert check.text == "Paper withdrawn, and still cited by the living document: Wombat"


@pytest.mark.parametrize(
    ("text", "url", "kinds"),
    [
        ("作者已撤稿。", "https://arxiv.org/abs/2601.00077", ["withdrawn"]),
        ("作者已撤稿。", PAPER, []),
        ("This reproduction refutes Wombat's lossless claim.", PAPER, ["refutation"]),
        ("This reproduction refutes Bilby's claim.", PAPER, []),
    ],
)
def test_a_story_off_the_topic_counts_only_where_it_contradicts_the_document(text, url, kinds):
    inputs, unrelated = inputs_of(DOCUMENT), [story(telling(text, url=url))]
    checks = find_checks([], [], inputs, read_document(inputs.document, NO_CUES), (), unrelated)
    assert [check.kind for check in checks] == kinds


@pytest.mark.parametrize(
    ("number", "flaw"),
    [
        ("2613.01234", "no such month"),
        ("2611.01234", "still to come"),
        ("2602.1234", "malformed"),
        ("2602.00000", "malformed"),
    ],
)
def test_an_id_that_cannot_exist(number, flaw):
    (check,) = raised("Text.", url=f"https://arxiv.org/abs/{number}")
    assert number in check.text
    assert flaw in check.text


@pytest.mark.parametrize("number", ["2603.00001", "1412.6980", "cs/0112017"])
def test_ids_of_every_age_are_accepted(number):
    assert raised("Text.", url=f"https://arxiv.org/abs/{number}") == []
