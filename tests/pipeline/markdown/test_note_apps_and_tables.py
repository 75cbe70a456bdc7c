import pytest

from e1brief.pipeline.markdown.blocks import parse
from e1brief.pipeline.markdown.tables import with_whole_rows


def words(text):
    return [(block.first, block.text) for block in parse(text).walk() if block.text]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("An [[LSM tree|LSM]], [[Slate]] and [[Reed#Value log]].", "An LSM, Slate and Reed > Value log."),
        ("见[[日志结构#^a1b2c3]]，吞吐==提升 3 倍==。![[图 3.png]]", "见日志结构，吞吐提升 3 倍。"),
        ("It is ==4× [[Slate|its]] speed==. ^res1", "It is 4× its speed."),
        ("As ((6651e92e-0000-4d24-a386-000000000001))said.", "As said."),
        ("> [!tip]+ Range scans are slower.", "Range scans are slower."),
        ("[[Paper]](https://a.example/p/1) of `[[a]]` and [[1, 2]]", "[Paper] of [[a]] and [[1, 2]]"),
        ("If a == b and c==d or e==f, then 2 ^ 10", "If a == b and c==d or e==f, then 2 ^ 10"),
    ],
)
def test_the_syntax_of_note_apps_reads_as_its_words(written, read):
    assert words(written) == [(1, read)]


def test_a_callouts_title_heads_its_text_and_a_logbook_says_nothing():
    text = "> [!success]- Result\n> It is fast.\n\n- Quill\n  :LOGBOOK:\n  CLOCK: [9:00]\n  :END:\n  - Reed"
    assert words(text) == [(1, "Result"), (2, "It is fast."), (4, "Quill"), (8, "Reed")]


HEAD = "| Title | Summary | Link |\n|---|:-:|---|\n"


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("Bounds of $|q-k|<0.1$", "Bounds of $|q-k|<0.1$"),
        ("估计 $P(a | b)$ 的方法", "估计 $P(a | b)$ 的方法"),
        ("Pipe `a | b` safely", "Pipe a | b safely"),
        ("[Quill | Acme Blog](https://a.example/p/1)", "Quill | Acme Blog"),
        ("Bounds of |x| and a|b", "Bounds of |x| and a|b"),
    ],
)
def test_a_bar_within_a_cell_does_not_end_it(written, read):
    text, doubtful = with_whole_rows(f"{HEAD}| {written} | From $5 | To $9 |\n")
    assert (words(text)[3:], doubtful) == ([(3, read), (3, "From $5"), (3, "To $9")], [])


def test_a_row_with_too_many_cells_keeps_them_and_is_named():
    text, doubtful = with_whole_rows(f"{HEAD}| a | b | c |\n\n| d | e | f | g |\n\n{HEAD}| h | i | j | k |")
    assert [cell for line, cell in words(text) if line == 5] == ["d", "e", "f | g"]
    assert doubtful == [5, 9]
