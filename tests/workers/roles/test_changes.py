"""A change to a long note or document costs what changed, and gives the same results as a fresh start."""

import time

import pytest

from e1brief.pipeline.document import read
from e1brief.pipeline.evidence import reweigh
from e1brief.pipeline.evidence.weigh import weigh_note
from e1brief.pipeline.notes.note import read_note
from e1brief.pipeline.text.cues import NO_CUES
from e1brief.schemas.settings.service import ServiceSettings
from e1brief.workers.days import stages
from e1brief.workers.days.gather import draft_brief
from e1brief.workers.days.stages import Stages
from e1brief.workers.ledger.documents import document_at
from e1brief.workers.ledger.notes import current_notes
from e1brief.workers.ledger.work import jobs
from e1brief.workers.roles.intake.watch import rescan_pause
from tests.support.nights import ENTRY, papers_of, stored_bytes
from tests.support.tonight import TOPIC, take


@pytest.fixture
def new_process():
    """Call it to forget the documents that this process has read."""
    read._LATELY_READ.clear()
    return read._LATELY_READ.clear


def test_an_appended_entry_is_all_that_is_stored_and_weighed(tonight, site, monkeypatch):
    def counting(reading, settings):
        weighed.append(len(reading.items))
        return weigh_note(reading, settings)

    weighed = []
    monkeypatch.setattr(reweigh, "weigh_note", counting)
    path, text = f"inbox/jay/{tonight.day}-log.md", "# Log\n\n" + "".join(map(papers_of, range(30)))
    tonight.write(path, text)
    take(site)
    before = stored_bytes(site.ledger)
    tonight.write(path, text + ENTRY)
    take(site)

    assert stored_bytes(site.ledger) - before < len(text) / 10
    assert weighed == [3]
    with site.ledger.reading() as db:
        [note] = current_notes(db)
    cached, fresh = Stages(site.ledger, site.settings()), read_note((text + ENTRY).encode(), NO_CUES)
    assert len(fresh.items) == 301
    assert cached.reading(note).items == fresh.items
    assert cached.evidence(note, fresh) == weigh_note(fresh, site.settings())


def test_a_new_remark_about_all_items_has_them_all_weighed_again(site):
    text, settings = papers_of(0), site.workspace().settings
    earlier, later = (
        read_note(f"# Log\n\n{remark}\n\n{text}".encode(), NO_CUES)
        for remark in ("", "Note: all pages returned 403, so none could be fetched.")
    )
    later = later.model_copy(update={"items": earlier.items})
    evidence = weigh_note(earlier, settings)
    assert reweigh.reweigh_note(later, settings, earlier, evidence) == weigh_note(later, settings) != evidence


@pytest.mark.parametrize("window", ["sliding", "since-document"])
def test_each_version_of_a_document_is_read_once_for_all_processes(
    tonight, site, monkeypatch, new_process, window
):
    def counting(file, plain):
        parsed.append(file.path)
        return pieces_of(file, plain)

    parsed, pieces_of = [], read.pieces_of
    monkeypatch.setattr(read, "pieces_of", counting)
    tonight.top = f'window = "{window}"'
    tonight.save()
    tonight.drop(0, 1)
    take(site)
    [path], first = parsed, draft_brief(site.ledger, TOPIC, tonight.day)
    with site.ledger.reading() as db:
        snapshot = document_at(db, TOPIC)
    original = read.read_document(snapshot, NO_CUES)

    new_process()
    assert draft_brief(site.ledger, TOPIC, tonight.day) == first
    assert (read.read_document(snapshot, NO_CUES), parsed) == (original, [path])

    tonight.write(path, f"{snapshot.files[0].text}\n- {first.increments[0].url}\n")
    new_process()
    take(site)
    passed_over = draft_brief(site.ledger, TOPIC, tonight.day).passed_over
    assert (first.increments[0].url, "known") in [(one.url, one.reason) for one in passed_over]
    assert parsed == [path, path]


def test_a_new_process_reads_only_the_section_that_has_changed(tonight, site, monkeypatch, new_process):
    def counting(section, *rest):
        titles.append(section.title)
        return filled(section, *rest)

    tonight.drop(0)
    take(site)
    with site.ledger.reading() as db:
        [file] = document_at(db, TOPIC).files
    titles, filled = [], read._filled
    monkeypatch.setattr(read, "_filled", counting)
    for number in (1, 2):
        tonight.write(file.path, f"# Preface {number}\n\n{file.text}")
        new_process()
        take(site)
    assert titles == ["Preface 1", "Preface 2"]


def test_a_slow_document_does_not_use_up_the_time_of_a_note(tonight, site, monkeypatch, new_process):
    def slowly(*arguments):
        time.sleep(1.2)
        return read.read_document(*arguments)

    monkeypatch.setattr(stages, "read_document", slowly)
    tonight.tables += "task_seconds = 1\n"
    tonight.save()
    tonight.drop(0)
    take(site)
    with site.ledger.reading() as db:
        assert [(job.state, job.attempts) for job in jobs(db, task="match")] == [("done", 1)]


@pytest.mark.parametrize(
    ("file_events", "scan_seconds", "pause"),
    [(True, 0.005, 5), (True, 0.1, 25), (True, 9, 60), (False, 9, 5)],
)
def test_costly_rescans_are_spaced_out_unless_they_are_all_that_there_is(file_events, scan_seconds, pause):
    assert rescan_pause(ServiceSettings(file_events=file_events), scan_seconds) == pause
