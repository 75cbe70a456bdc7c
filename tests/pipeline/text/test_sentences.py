import pytest

from e1brief.pipeline.document.clauses import clauses_of
from e1brief.pipeline.markdown.inline import Text
from e1brief.pipeline.text.cues import NO_CUES
from e1brief.pipeline.text.sentences import holds_a_stop, sentence_around, sentences_in
from e1brief.pipeline.text.tex import without_tex

ONE = "It beats Foo vs. Bar, e.g. on H100."


@pytest.mark.parametrize(
    "sentences",
    [
        [ONE],
        ["See Fig. 3 of Li et al. (2024).", "It gains 1.5x.", "iOS is next!"],
        ["1. A list's entry is one sentence; so is this."],
        ["吞吐提高了三倍。", "他说“够了！”", "然后呢？"],
        ["Задержка ниже, см. рис. 2, т. к. кэш общий.", "Это важно."],
        ["यह तेज़ है।", "यह सस्ता है।"],
    ],
)
def test_a_text_parts_into_its_sentences(sentences):
    assert sentences_in(" ".join(sentences)) == sentences


def test_a_line_feed_always_ends_a_sentence_and_a_semicolon_if_asked():
    assert sentences_in("A title\nfast; cheap") == ["A title", "fast; cheap"]
    assert sentences_in("fast; cheap；好", semicolons=True) == ["fast;", "cheap；", "好"]


def test_a_document_reads_abbreviations_as_a_note_does():
    clauses = clauses_of(Text(f"{ONE} Moss (slow; old. Very.) is next.", 1), NO_CUES, commas=False)
    assert [clause.body.text.strip() for clause in clauses] == [ONE, "Moss (slow; old. Very.) is next."]


def test_the_sentence_around_a_word_is_found():
    text = f"First. {ONE} Last."
    start, end = sentence_around(text, text.index("Bar"), text.index("Bar") + 3)
    assert text[start:end].strip() == ONE


def test_a_title_holds_no_stop():
    assert not holds_a_stop("Foo vs. Bar in v1.2")
    assert holds_a_stop("Foo wins.")


def test_tex_becomes_plain_text():
    assert (
        without_tex(r"\textbf{1{,}200} runs, $2.5\times$ faster, 10--20\%")
        == "1,200 runs, 2.5× faster, 10–20%"
    )
