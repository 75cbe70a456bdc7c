import random

import pytest

from e1brief.pipeline.text.decode import Unreadable, decode

TEXT = "# 今日论文\r\n\r\n无锁日志把吞吐提高了三倍，尾延迟没有变化。\r\n"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030"]
)
def test_a_file_is_read_and_can_be_saved_as_it_was(encoding):
    data = TEXT.encode(encoding)
    decoded = decode(data)
    assert decoded.text == TEXT.replace("\r", "")
    assert decoded.encode(decoded.raw) == data


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("It is 3× faster — on one node.", "gb18030"),
        ("BM25 wins, as +AGE- and ~{ab~} show.", "utf-8"),
        ("Café naïve — it’s “fine”, déjà vu.", "cp1252"),
    ],
)
def test_a_text_with_few_signs_of_its_encoding_is_read(text, encoding):
    assert decode(text.encode(encoding)).text == text


@pytest.mark.parametrize("encoding", ["utf-16-be", "utf-32-be", "gb18030"])
def test_a_byte_order_mark_is_saved_as_it_was(encoding):
    data = f"\ufeff{TEXT}".encode(encoding)
    decoded = decode(data)
    assert (decoded.raw, decoded.encode(TEXT)) == (TEXT, data)


def test_colour_codes_and_padding_change_nothing():
    assert decode(b"\x1b[31mred\x1b[0m text\n" + bytes(64)).text == "red text\n"


def test_one_damaged_byte_garbles_nothing_else():
    decoded = decode(TEXT.encode() + b"\xff" + TEXT.encode())
    assert (decoded.raw, decoded.damaged) == (f"{TEXT}\ufffd{TEXT}", True)


def test_a_file_cut_off_within_a_character_is_read_but_marked():
    decoded = decode(TEXT.encode()[:-4])
    assert decoded.text.startswith("# 今日论文\n")
    assert decoded.damaged


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.7\n", "PDF"),
        (b"\x89PNG\r\n\x1a\n", "PNG"),
        (random.Random(0).randbytes(4096), "binary"),
        (bytes(range(256)) * 8, "binary"),
        (bytes(512), "binary"),
    ],
    ids=["pdf", "png", "random", "every byte", "zeros"],
)
def test_what_is_not_text_is_refused_with_the_cause(data, cause):
    with pytest.raises(Unreadable, match=cause):
        decode(data)
