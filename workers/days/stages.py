"""Runs the stages of one note, and caches each result in the ledger by a hash of its inputs and the code."""

import datetime as dt
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from e1brief.pipeline.document.read import is_reading_of, read_document, recall_document
from e1brief.pipeline.evidence.reweigh import reweigh_note
from e1brief.pipeline.evidence.weigh import weigh_note
from e1brief.pipeline.notes.note import read_note
from e1brief.pipeline.phrases import say
from e1brief.pipeline.stories.known import index_of, match_note
from e1brief.pipeline.text.cues import Cues
from e1brief.schemas.document import Document, Match, Snapshot
from e1brief.schemas.evidence import Evidence
from e1brief.schemas.inputs import Note
from e1brief.schemas.notes import Reading
from e1brief.schemas.settings import Settings
from e1brief.schemas.stories import State
from e1brief.workers.code_version import code_version
from e1brief.workers.days.notes import make_note
from e1brief.workers.ledger.blobs import digest_of, get_blob
from e1brief.workers.ledger.connection import Ledger
from e1brief.workers.ledger.documents import document_digest, get_snapshot
from e1brief.workers.ledger.frozen import NOT_FROZEN
from e1brief.workers.ledger.notes import NoteVersion, version_before
from e1brief.workers.ledger.results import get_result, put_result

T = TypeVar("T")
READING = TypeAdapter(Reading)
MATCHES = TypeAdapter(tuple[Match | None, ...])
STATE = TypeAdapter(State)
EVIDENCE = TypeAdapter(tuple[Evidence, ...])
DOCUMENT = TypeAdapter(Document)


def as_note(version: NoteVersion, reading: Reading, settings: Settings) -> Note:
    return make_note(
        version.path,
        version.digest,
        version.size,
        reading,
        settings,
        first_seen=version.first_seen,
        modified=version.modified,
    )


class Stages:
    """Gives a stage's result from the cache, or computes it. `save` caches what was computed."""

    def __init__(self, ledger: Ledger, settings: Settings) -> None:
        self._ledger = ledger
        self._settings = settings
        self._computed: dict[str, Callable[[], bytes]] = {}
        self._replacing: set[str] = set()

    def reading(self, note: NoteVersion) -> Reading:
        if note.error:
            return Reading(status="failed", error=note.error)
        return self._cached(READING, ("read", note.digest), lambda: self._read(note))

    def reading_of(self, data: bytes, cues: Cues) -> Reading:
        """Read a published day's note with the cues that were frozen with that day."""
        if cues != self._settings.cues:
            return read_note(data, cues)
        return self._cached(READING, ("read", digest_of(data)), lambda: read_note(data, cues))

    def matches(self, note: NoteVersion, reading: Reading, document: str) -> tuple[Match | None, ...]:
        """Match the note's items against the version of a document that has this digest."""
        inputs = ("match", note.digest, document)
        return self._cached(MATCHES, inputs, lambda: match_note(reading, self.document(document)))

    def evidence(self, note: NoteVersion, reading: Reading) -> tuple[Evidence, ...]:
        inputs = ("weigh", note.digest, self._settings_json)
        return self._cached(EVIDENCE, inputs, lambda: self._weigh(note, reading))

    def document(self, digest: str) -> Document:
        """Read the version of a document that has this digest, as far as no process has done so lately."""
        snapshot, cues = self._snapshot(digest), self._settings.cues
        if document := recall_document(snapshot, cues):
            return document
        stored = self._stored(DOCUMENT, "document", snapshot.path)
        document = read_document(snapshot, cues, stored)
        if document is not stored:
            # One version of each is kept: an inserted line moves all that follows, so they share little.
            self._replacing.add(key := self._key("document", snapshot.path))
            self._computed[key] = partial(DOCUMENT.dump_json, document)
        return document

    def prepare_matching(self) -> None:
        """Load and index the documents that have been read already. Reading one is left to a job."""
        for snapshot in map(self._snapshot, self.document_digests().values()):
            stored = self._stored(DOCUMENT, "document", snapshot.path)
            if stored and is_reading_of(stored, snapshot):
                index_of(read_document(snapshot, self._settings.cues, stored))

    def state(self, topic: str, day: dt.date, history: str, compute: Callable[[], State]) -> State:
        """Cache a topic's state for the morning of `day`. `history` identifies what it is computed from."""
        return self._cached(STATE, ("state", topic, str(day), self._settings_json, history), compute)

    def document_digests(self) -> dict[str, str]:
        with self._ledger.reading() as db:
            return {topic: found for topic in self._settings.topics if (found := document_digest(db, topic))}

    def save(self) -> None:
        if results := {key: dump() for key, dump in self._computed.items()}:
            with self._ledger.writing() as db:
                for key, data in results.items():
                    put_result(db, key, data, in_chunks=key not in self._replacing)
        self._computed.clear()

    @cached_property
    def _settings_json(self) -> str:
        return self._settings.model_dump_json(exclude=NOT_FROZEN["settings"])

    def _key(self, *inputs: str) -> str:
        # Every stage reads words, so the added cues are part of every key.
        cues = repr(sorted(self._settings.cues.items()))
        return digest_of("\n".join((code_version(), cues, *inputs)).encode())

    def _stored(self, kind: TypeAdapter[T], *inputs: str) -> T | None:
        with self._ledger.reading() as db:
            data = get_result(db, self._key(*inputs))
        with suppress(ValidationError):
            return None if data is None else kind.validate_json(data)
        return None

    def _cached(self, kind: TypeAdapter[T], inputs: tuple[str, ...], compute: Callable[[], T]) -> T:
        if (stored := self._stored(kind, *inputs)) is not None:
            return stored
        result = compute()
        if result and getattr(result, "status", None) != "failed":
            self._computed[self._key(*inputs)] = lambda: kind.dump_json(result)
        return result

    def _weigh(self, note: NoteVersion, reading: Reading) -> tuple[Evidence, ...]:
        """Start from the results for the version that this one replaced, if they are still cached."""
        with self._ledger.reading() as db:
            before = version_before(db, note)
        if (
            before
            and (evidence := self._stored(EVIDENCE, "weigh", before.digest, self._settings_json))
            and (earlier := self._stored(READING, "read", before.digest))
        ):
            return reweigh_note(reading, self._settings, earlier, evidence)
        return weigh_note(reading, self._settings)

    def _read(self, note: NoteVersion) -> Reading:
        with self._ledger.reading() as db:
            data = get_blob(db, note.digest)
        if data is None:
            return Reading(status="failed", error=say(self._settings.language, "service.dropped"))
        return read_note(data, self._settings.cues)

    def _snapshot(self, digest: str) -> Snapshot:
        with self._ledger.reading() as db:
            return get_snapshot(db, digest)
