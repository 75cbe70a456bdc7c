import pytest
from hypothesis import given
from hypothesis import strategies as st

from e1brief.pipeline.picking.keywords import keyword
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.terms import count_terms, fold, terms_of, words_in


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("embedded", "We compare embeddings"),
        ("PDF", "Two PDFs"),
        ("quantized memory", "Quantization memories"),
        ("сжатие памяти", "О сжатии памятью"),
        ("압축", "캐시를 압축합니다"),
        ("キャッシュ", "キャッシュを圧縮する"),
        ("réseau électrique", "Les Réseau Électriques"),
        ("Größe", "Die Größe zählt"),
        ("μνήμη", "Η μνήμη είναι"),
        ("स्मृति", "यह स्मृति है"),
        ("หน่วยความจำ", "ใช้หน่วยความจำน้อย"),
    ],
)
def test_words_of_any_script_give_terms_and_match_as_keywords(words, text):
    assert frozenset() < terms_of(words) <= terms_of(text)
    assert keyword(words).pattern.search(fold(text))


@pytest.mark.parametrize(
    ("word", "text", "found"),
    [
        ("отозван*", "статья отозвана.", "отозвана"),
        ("отозван", "статья отозвана", None),
        ("рост", "просто", None),
        ("retir*", "article retiré.", "retiré"),
        ("caf", "café", None),
        ("철회", "논문이 철회되었다", "철회"),
    ],
)
def test_a_cue_matches_whole_words_in_any_script_with_spaces(word, text, found):
    match = cue("domain", Cues(domain=(word,))).search(text)
    assert (match and match[0]) == found


@given(st.text("abz019 -_.，—×éя"))
def test_the_quick_split_of_ascii_finds_the_same_words_as_the_pattern(text):
    by_pattern = count_terms(" ".join([*words_in(text), "é"]))
    assert count_terms(text) == by_pattern
