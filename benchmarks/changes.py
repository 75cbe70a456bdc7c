"""What a small change to a long note or document costs: `python -m benchmarks.changes`.

Each step runs in a new process, as the workers of `serve` do. Exits 1 if a step stores too much.
"""

import logging
import multiprocessing
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.always_on import drop, stretched_notes
from benchmarks.stretched import ORIGINAL, empty_workspace, enlarged
from e1brief.workers.garbage import collect_garbage_rarely
from e1brief.workers.jobs.runner import drain
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.ledger.connection import open_ledger
from e1brief.workers.ledger.work import jobs, make_due
from e1brief.workers.logs import configure_logging
from e1brief.workers.roles.intake.scanner import Scanner
from e1brief.workers.roles.tasks import handlers_of
from e1brief.workers.workspace.settings import open_workspace
from tests.support.nights import ENTRY, papers_of, stored_bytes

NOTE_BYTES = 800_000
DOCUMENT_BYTES = 5_000_000
MOST_ADDED_BYTES = 30_000


def work_off(root: Path, drafts: bool) -> tuple[float, int]:
    """Give the processor time of a scan and the notes' stages, or of the drafts, and the bytes added."""
    configure_logging(logging.WARNING)
    collect_garbage_rarely()
    with open_ledger(root) as ledger:
        runtime, before = Runtime(root, ledger, handlers_of, alone=True), stored_bytes(ledger)
        handlers_of("stephen")  # The workers of `serve` inherit their modules.
        start = time.process_time()
        Scanner().scan(runtime)
        with ledger.writing() as db:
            make_due(db)
        drain(runtime, on_notes=not drafts)
        seconds = time.process_time() - start
        with ledger.reading() as db:
            assert not [job for job in jobs(db) if job.error]
        return seconds, stored_bytes(ledger) - before


def step(root: Path, name: str) -> int:
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        (stages, added), (drafts, more) = (pool.apply(work_off, (root, each)) for each in (False, True))
    print(
        f"{name}: {(added + more) / 1e3:,.0f} kB, rated in {stages:.2f} s, drafts {drafts:.2f} s", flush=True
    )
    return added + more


def with_a_long_note(root: Path) -> int:
    text, night = "# Log\n\n", 0
    while len(text) < NOTE_BYTES:
        text += papers_of(night := night + 1)
    drop(root, 1, text)
    step(root, f"A new note of {len(text) / 1e3:.0f} kB")
    drop(root, 1, text + ENTRY)
    return step(root, "One entry appended to it")


def with_a_long_document(root: Path) -> int:
    documents = (root / topic.document for topic in open_workspace(root).settings.topics.values())
    file = next(filter(Path.is_file, documents))
    text = enlarged(file.read_text(encoding="utf-8"), DOCUMENT_BYTES // file.stat().st_size)
    file.write_text(text, encoding="utf-8")
    step(root, f"A new document of {file.stat().st_size / 1e6:.1f} MB")
    drop(root, 1, f"# Log\n\n{papers_of(0)}")
    step(root, "A small note beside it")
    file.write_text(f"{text}\n- One more line.\n", encoding="utf-8")
    appended = step(root, "One line appended to the document")
    file.write_text(f"One more line.\n\n{text}\n- One more line.\n", encoding="utf-8")
    return max(appended, step(root, "One line put at its top"))


def main() -> int:
    print(f"The workspace is {ORIGINAL}. Times are processor time.")
    added = []
    for part in (with_a_long_note, with_a_long_document):
        with tempfile.TemporaryDirectory() as folder:
            root = empty_workspace(Path(folder), settle_seconds=0)
            drop(root, 0, next(stretched_notes()))
            step(root, "A first start with one small note")
            added.append(part(root))
    return int(max(added) > MOST_ADDED_BYTES)


if __name__ == "__main__":
    sys.exit(main())
