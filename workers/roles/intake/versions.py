"""Records that a note has arrived, returned or left. A note is known by its text, wherever it lies."""

import unicodedata
from contextlib import suppress

from e1brief.pipeline.text.decode import Unreadable, decode
from e1brief.schemas.settings import Settings
from e1brief.workers.days.admission import time_of
from e1brief.workers.days.progress import progress_of
from e1brief.workers.ledger import identities
from e1brief.workers.ledger.blobs import digest_of, get_blob
from e1brief.workers.ledger.connection import Ledger, Transaction
from e1brief.workers.ledger.notes import NoteVersion, add_note, last_version, remove_note, update_note

BATCH = 100


def record_arrival(db: Transaction, settings: Settings, version: NoteVersion, data: bytes) -> int | None:
    """Store the version, and return the id of the note to read, or None if its bytes have not changed."""
    last = last_version(db, version.path)
    # A file that vanishes and returns, as in a checkout, arrives anew only if a brief may have missed it.
    same = last and (last.digest, last.error) == (version.digest, version.error)
    if last and same and not (last.removed and identities.was_missed(db, last.id)):
        update_note(db, last.id, signature=version.signature, removed=None)
        return last.id if last.removed else None
    content = content_key(version, data)
    if last and not last.removed:
        first_seen = last.first_seen
        record_removal(db, settings, last.path)
    else:
        first_seen = identities.content_first_seen(db, content) or version.first_seen
    note = add_note(db, version._replace(first_seen=first_seen))
    identities.put_identity(db, note, content)
    return note


def record_removal(db: Transaction, settings: Settings, path: str) -> None:
    """Remember whether a brief was still to come for the note, so that it is told if it returns."""
    if (note := last_version(db, path)) and not note.removed:
        time, topics = time_of(note, settings), (progress_of(db, topic) for topic in settings.topics)
        if any(progress and progress.has_yet_to_take(note.id, time) for progress in topics):
            identities.mark_missed(db, note.id)
        remove_note(db, path)


def identify_stored_notes(ledger: Ledger) -> None:
    """Give an identity to the versions without one, such as those that an earlier release stored."""
    while True:
        with ledger.reading() as db:
            if not identities.unidentified(db, 1):
                return
        with ledger.writing() as db:
            for note, admitted in identities.unidentified(db, BATCH):
                data = get_blob(db, note.digest)
                content = note.digest if data is None else content_key(note, data)
                identities.put_identity(db, note.id, content, missed=bool(note.removed) and not admitted)


def content_key(note: NoteVersion, data: bytes) -> str:
    """Hash the text without its encoding, line ends and trailing space. Notes of one key have the same lines.

    A tidy UTF-8 file gets the digest of its bytes. A file without text is the same as no other.
    """
    with suppress(Unreadable):
        lines = unicodedata.normalize("NFC", decode(data).text).rstrip().split("\n")
        if any(lines):
            return digest_of("".join(f"{line.rstrip()}\n" for line in lines).encode(errors="replace"))
    return digest_of(ascii((note.path, note.digest, note.error)).encode())
