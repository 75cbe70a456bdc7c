"""A changed document is read only where it changed, and the result is that of a fresh reading."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from e1brief.pipeline.document import read, reuse
from e1brief.pipeline.document.entries import EntryReader
from e1brief.pipeline.markdown import preprocess
from e1brief.pipeline.text import limits
from e1brief.pipeline.text.cues import NO_CUES, Cues
from e1brief.schemas.document import Document, DocumentFile, Snapshot
from e1brief.schemas.errors import E1briefError

DOCUMENT = """\
# Storage

v1.2 · 2026-03-01 05:00

## Compaction

- **TierMerge** merges runs lazily: https://arxiv.org/abs/2501.00100
- **RunFold** (预备级): https://arxiv.org/abs/2501.00200

### Leveling

[LevelDB][level] and PebbleDB[1] compact by level.

```sh
# Not a heading
```

### Tiering

| Name | Paper |
|---|---|
| TierDB | https://arxiv.org/abs/2501.00300 |

## Logs

- [WalShip](https://example.org/walship) copies the log <!-- e1brief 2026-03-02 -->

### Replicas

- It now compresses too <!-- e1brief 2026-03-03 update -->

## Filters

BloomDB spares a lookup.
""".splitlines()
LINES = [
    *DOCUMENT,
    *(
        "```",
        "~~~",
        "<!--",
        "-->",
        "%%",
        "$$",
        "---",
        "===",
        "<div>",
        "</div>",
        "<pre>",
        "</pre>",
        "<ul><li>",
    ),
    *(
        "<details>",
        "</details>",
        "<h2>InlineDB</h2>",
        "# TagDB <h2>TwiceDB</h2>",
        "##TightDB",
        "> ## QuotedDB",
    ),
    *("## Preparatory", "# 预备级", "    ## IndentedDB", "title: x", "Preparatory:", "==Marked== [[WikiDB]]"),
    *("[level]: https://example.org/level", "> [level]:", "https://example.org/other"),
    *("[1] https://example.org/one", "• [1] https://example.org/uno", "[^a]: https://example.org/a"),
    *("## CitedDB[1]", "NoteDB[^a] is cited.", "- Recent <!-- e1brief recent -->"),
    "- [RunFold](https://arxiv.org/abs/2501.00200) holds up <!-- e1brief 2026-03-04 -->",
]
EDITS = st.tuples(
    st.integers(0, len(DOCUMENT)), st.integers(0, 2), st.lists(st.sampled_from(LINES), max_size=3)
)
"""A place, the number of lines to take out there, and the lines to put in."""


def reading(*texts, stored=None, cues=NO_CUES):
    """Read the files in a process that has read nothing else."""
    read._LATELY_READ.clear()
    files = [DocumentFile(path=f"knowledge/{number}.md", text=text) for number, text in enumerate(texts)]
    return read.read_document(Snapshot(path="knowledge", files=files), cues, stored)


def text_of(lines):
    return "\n".join(lines) + "\n"


@pytest.fixture
def headings_read(monkeypatch):
    """The headings of the sections whose entries have been looked for."""

    def spying(self, blocks, standing):
        headings.extend(block.text for block in blocks if block.kind == "heading")
        return original(self, blocks, standing)

    headings, original = [], EntryReader.read
    monkeypatch.setattr(EntryReader, "read", spying)
    return headings


@settings(max_examples=50, deadline=None)
@given(st.lists(st.lists(EDITS, min_size=1, max_size=3), min_size=1, max_size=4))
def test_any_series_of_edits_reads_as_it_would_afresh(versions):
    lines = list(DOCUMENT)
    document = reading(text_of(lines), text_of(DOCUMENT))
    for edits in versions:
        for place, removed, added in edits:
            lines[place : place + removed] = added
        stored = Document.model_validate_json(document.model_dump_json())
        document = reading(text_of(lines), text_of(DOCUMENT), stored=stored)
        assert document == reading(text_of(lines), text_of(DOCUMENT))


@pytest.mark.parametrize(
    ("after", "line", "expected"),
    [
        (0, "A line at the top.", []),
        (7, "- **NewDB** is new", ["Compaction"]),
        (7, "### Merging", ["Compaction", "Merging"]),
        (
            len(DOCUMENT),
            "- [RunFold](https://arxiv.org/abs/2501.00200) <!-- e1brief 2026-03-04 -->",
            ["Filters"],
        ),
    ],
)
def test_only_the_changed_sections_are_read(headings_read, after, line, expected):
    stored, text = reading(text_of(DOCUMENT)), text_of([*DOCUMENT[:after], line, *DOCUMENT[after:]])
    headings_read.clear()
    document = reading(text, stored=stored)
    assert headings_read == expected
    assert document == reading(text) != stored


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("## A\n\n## B\n\n[FooDB][a]\n", "## A\n\n[a]: https://example.org/a\n\n## B\n\n[FooDB][a]\n"),
        (
            "## A\n\n## B\n\nFooDB[1]\n\n## C\n",
            "## A\n\n## B\n\nFooDB[1]\n\n## C\n[1] https://example.org/a\n",
        ),
        ("## A\n\n## B\n\nFooDB\n", "## A\n\n<pre>\n## B\n\nFooDB\n"),
        ("## A\n\n<pre>\n", "## A\n\n<pre>\n## B\n\nFooDB\n"),
        ("# A\n\n## B\n\nFooDB\n", "# 预备级\n\n## B\n\nFooDB\n"),
        (
            "## A\n<pre>\n## B\n\n[a]: https://example.org/a\n\n## C\n</pre>\n\n## D\n\n[FooDB][a]\n",
            "## A\n## B\n\n[a]: https://example.org/a\n\n## C\n</pre>\n\n## D\n\n[FooDB][a]\n",
        ),
    ],
    ids=["a definition", "a source", "a tag", "a tag at the end", "a standing", "a definition in a tag"],
)
def test_a_change_reaches_the_sections_whose_meaning_it_changes(before, after):
    assert reading(after, stored=reading(before)) == reading(after)
    assert reading(before, stored=reading(after)) == reading(before)


def test_equal_sections_keep_the_standings_that_they_inherit(headings_read):
    text = "# Settled\n## Papers\nFooDB\n# 预备级\n## Papers\nFooDB\n# End\n"
    stored = reading(text)
    headings_read.clear()
    document = reading(f"{text}and some more words.\n", stored=stored)
    assert [entry.standing for entry in document.entries] == ["anchored", "preparatory"]
    assert headings_read == ["End"]


def test_the_limit_on_citations_counts_those_of_unchanged_sections(monkeypatch):
    for module in (reuse, preprocess):
        monkeypatch.setattr(module, "MOST_CITATIONS", 2)
    before = "## A\n\nFooDB[1] and BarDB[1]\n\n## B\n\n## C\n\n[1] https://example.org/a\n"
    after = before.replace("## B\n", "## B\n\nBazDB[1]\n")
    assert reading(after, stored=reading(before)) == reading(after)


def test_the_limit_on_blocks_counts_those_of_unchanged_sections(monkeypatch):
    monkeypatch.setattr(limits, "MOST_BLOCKS", 8)
    before = "## A\n\n- FooDB\n- BarDB\n\n## B\n\nBazDB\n"
    stored = reading(before)
    with pytest.raises(E1briefError, match=r"0\.md: it has more than 8 paragraphs"):
        reading(f"{before}\nQuxDB\n", stored=stored)


def test_a_process_reuses_its_own_readings_with_the_same_cues(headings_read):
    def again(text, cues):
        headings_read.clear()
        file = DocumentFile(path="knowledge/0.md", text=text)
        return read.read_document(Snapshot(path="knowledge", files=[file]), cues)

    reading("## A\n\nFooDB is shaky\n\n## B\n")
    again("## A\n\nFooDB is shaky\n\n## C\n", NO_CUES)
    assert headings_read == ["C"]
    document = again("## A\n\nFooDB is shaky\n\n## C\n", Cues(standing_preparatory=("shaky",)))
    assert [entry.standing for entry in document.entries] == ["preparatory"]
