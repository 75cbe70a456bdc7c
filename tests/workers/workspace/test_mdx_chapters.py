from e1brief.pipeline.document.marks import filed_on
from e1brief.pipeline.document.read import read_document
from e1brief.pipeline.filing.saved import SavedFile
from e1brief.pipeline.text.cues import NO_CUES
from e1brief.workers.workspace.documents import read_snapshot
from e1brief.workers.workspace.settings import open_workspace

CHAPTER = """import Tabs from '@theme/Tabs'

# KV cache
<Tabs>
- [AlderKV](https://arxiv.org/abs/2610.81001): three-bit KV cache
</Tabs>

{/* [Later](https://arxiv.org/abs/2610.81002) */}
"""


def test_an_mdx_file_is_a_chapter_without_its_code_and_comments(tmp_path):
    (folder := tmp_path / "knowledge/inference").mkdir(parents=True)
    (folder / "2-kv.mdx").write_text(CHAPTER)
    document = read_document(read_snapshot(open_workspace(tmp_path), "inference"), NO_CUES)
    assert [(section.title, section.line) for section in document.sections] == [("KV cache", 3)]
    assert [(entry.keys, entry.lines) for entry in document.entries] == [(("arxiv:2610.81001",), (5, 5))]


def test_what_is_filed_in_mdx_is_no_code_and_is_still_known_as_filed():
    file = SavedFile("a.mdx", b"# A\n")
    file.insert({1: ["B <!-- e1brief 2026-03-10 -->", "export {x} in <5 ms, as `{y}`"]})
    assert [file.line(2), file.line(3)] == [
        "B {/* e1brief 2026-03-10 */}",
        "&#101;xport &#123;x&#125; in &#60;5 ms, as `{y}`",
    ]
    assert filed_on(file.line(2), NO_CUES).date == "2026-03-10"
