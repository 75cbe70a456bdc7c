"""Words that the settings add to a cue reach the code that uses the cue."""

from e1brief.pipeline.document.read import read_document
from e1brief.pipeline.notes.note import read_note
from e1brief.pipeline.picking.story_text import text_of
from e1brief.pipeline.stories.gather import tellings_of
from e1brief.pipeline.stories.join import join_stories
from e1brief.pipeline.text import cues
from e1brief.pipeline.text.cues import NO_CUES, Cues, built_in_cues
from e1brief.schemas.document import DocumentFile, Snapshot
from e1brief.workers.days.stages import Stages
from e1brief.workers.ledger.connection import open_ledger
from tests.support.days import Days, paper

NOTE = b"# Notes\n\n- Pflicht: Moss halves the write stalls of a log https://arxiv.org/abs/2609.90001\n"
MARK = Cues(title_mark=("pflicht",))


def test_deciding_a_day_uses_no_cue_without_its_added_words(monkeypatch):
    used = {}

    def noting(look_up):
        def noted(name, added):
            used.setdefault(name, set()).add(added)
            return look_up(name, added)

        return noted

    for function in ("_compile", "_words"):
        monkeypatch.setattr(cues, function, noting(getattr(cues, function)))
    days = Days(cues={name: ["zzyzx"] for name in built_in_cues()})
    for _ in range(2):
        days(
            paper("WardRun", 1, "Compaction for a Storage Engine"),
            "- **Kiln 2.0 is out**: it is 40% faster. https://kiln.example/blog/two\n",
        )
    ignoring = {name for name, added in used.items() if not all("zzyzx" in words for words in added)}
    assert {"label_link", "standing_preparatory", "stamp_version", "gain", "apparatus"} <= used.keys()
    assert ignoring == set()


def test_a_note_is_read_with_added_cues_whatever_was_read_before():
    titles = [read_note(NOTE, added).items[0].title for added in (NO_CUES, MARK, NO_CUES)]
    assert [title.startswith("Pflicht") for title in titles] == [True, False, True]


def test_a_document_is_read_with_added_cues_whatever_was_read_before():
    file = DocumentFile(path="a.md", text="# Logs\n\n- **MossDB** (vorläufig) arXiv:2609.90001\n")
    plain, extended = (
        read_document(Snapshot(path="a.md", files=(file,)), added)
        for added in (NO_CUES, Cues(standing_preparatory=("vorläufig",)))
    )
    assert [one.entries[0].standing for one in (plain, extended)] == ["anchored", "preparatory"]
    assert plain.digest != extended.digest


def test_added_filler_is_no_term_of_a_story():
    days = Days()
    notes = days.inputs(paper("WardRun", 1, "Compaction ohne Pausen")).notes
    [story] = join_stories(tellings_of(notes, days.settings), NO_CUES)
    lost = text_of(story, NO_CUES).counts.keys() - text_of(story, Cues(filler=("ohne",))).counts.keys()
    assert lost == {"ohn"}


def test_a_stored_reading_is_not_used_once_the_cues_have_changed(tmp_path):
    titles = []
    with open_ledger(tmp_path) as ledger:
        for days in (Days(), Days(cues=MARK)):
            stages = Stages(ledger, days.settings)
            titles.append(stages.reading_of(NOTE, days.settings.cues).items[0].title)
            stages.save()
    assert [title.startswith("Pflicht") for title in titles] == [True, False]
