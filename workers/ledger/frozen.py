"""What a brief was decided from. Notes are kept as bytes, so a later version of the code reads them anew."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import sqlalchemy as sa

from e1brief.pipeline.editing.old_replies import as_shown_by
from e1brief.pipeline.text.cues import Cues
from e1brief.schemas.brief import Brief
from e1brief.schemas.document import Snapshot
from e1brief.schemas.inputs import Inputs, Note
from e1brief.schemas.notes import Reading
from e1brief.schemas.stories import State
from e1brief.workers.clock import now
from e1brief.workers.ledger.blobs import get_blob, get_model, put_blob, put_in_chunks
from e1brief.workers.ledger.briefs import UNPUBLISHED, BriefRecord, find_brief, load_brief, row_of
from e1brief.workers.ledger.chunks import OBJECT_END
from e1brief.workers.ledger.connection import Transaction
from e1brief.workers.ledger.documents import get_snapshot, put_snapshot
from e1brief.workers.ledger.states import get_state, put_state
from e1brief.workers.ledger.tables import admissions, briefs

# These settings do not affect a decision, and may hold secrets.
NOT_FROZEN = {"settings": {"deliveries", "service", "sources"}}
UNREAD = Reading(status="empty")


class Decision(NamedTuple):
    """One decided day: `decide(before, inputs)` gave `(brief, after)`."""

    before: State
    inputs: Inputs
    brief: Brief
    after: State


def store_brief(db: Transaction, decision: Decision, *, published: bool) -> bool:
    """Store a brief with all that it was decided from. Returns False if that revision exists already.

    The caller must have stored the bytes of the notes.
    """
    brief, inputs = decision.brief, decision.inputs
    revision = brief.revision if published else UNPUBLISHED
    if find_brief(db, brief.topic, brief.date, revision):
        return False
    key = {"topic": brief.topic, "date": brief.date, "revision": revision}
    summary = {"status": brief.status, "increments": len(brief.increments), "window_end": brief.window.end}
    frozen_inputs = _without_texts(inputs).model_dump_json(exclude=NOT_FROZEN)
    digests = {
        "brief": put_blob(db, brief.model_dump_json().encode()),
        "document": put_snapshot(db, inputs.document),
        "inputs": put_in_chunks(db, frozen_inputs.encode(), OBJECT_END),
        "state_before": put_state(db, brief.topic, decision.before),
        "state_after": put_state(db, brief.topic, decision.after),
    }
    db.execute(briefs.insert(), key | summary | digests | {"stored": now()})
    cited = _cited_paths(decision)
    if inputs.notes:
        rows = [{"path": n.path, "digest": n.digest, "cited": n.path in cited} for n in inputs.notes]
        db.execute(admissions.insert(), [key | row for row in rows])
    return True


def load_inputs(
    db: Transaction, record: BriefRecord, read: Callable[[bytes, Cues], Reading] | None = None
) -> Inputs | None:
    """The frozen inputs, or None where retention has dropped them."""
    from e1brief.pipeline.notes.note import read_note  # `status` has no use for the Markdown parser.

    read = read or read_note
    digest = db.scalar(sa.select(briefs.c.inputs).where(row_of(record)))
    if digest is None:
        return None
    inputs = get_model(db, digest, Inputs)
    notes = []
    for note in inputs.notes:
        if note.reading.status == "failed":
            notes.append(note)
        elif (data := get_blob(db, note.digest)) is not None:
            notes.append(note.model_copy(update={"reading": read(data, inputs.settings.cues)}))
        else:
            return None
    document = inputs.document.model_copy(update={"files": load_document(db, record).files})
    answers = inputs.answers
    if answers.edit is None and not all(reply.error for reply in answers.replies):
        answers = as_shown_by(load_brief(db, record), answers)
    return inputs.model_copy(update={"notes": tuple(notes), "document": document, "answers": answers})


def load_document(db: Transaction, record: BriefRecord) -> Snapshot:
    """The living document that the brief was compared with. Retention never drops it."""
    return get_snapshot(db, frozen_document(db, record))


def frozen_document(db: Transaction, record: BriefRecord) -> str:
    """The digest of the document that was frozen with the brief."""
    digest: str = db.execute(sa.select(briefs.c.document).where(row_of(record))).scalar_one()
    return digest


def load_state(db: Transaction, record: BriefRecord, when: Literal["before", "after"]) -> State | None:
    """The state before or after that day. It is None if retention dropped it; the last day's is kept."""
    digest = db.scalar(sa.select(briefs.c[f"state_{when}"]).where(row_of(record)))
    return None if digest is None else get_state(db, record.topic, digest)


def _without_texts(inputs: Inputs) -> Inputs:
    document = inputs.document.model_copy(update={"files": ()})
    return inputs.model_copy(update={"notes": tuple(map(_reference, inputs.notes)), "document": document})


def _reference(note: Note) -> Note:
    # A failure is an input of its own: the note may have killed its reader.
    reading = note.reading if note.reading.status == "failed" else UNREAD
    return note.model_copy(update={"reading": reading, "evidence": None, "matches": None})


def _cited_paths(decision: Decision) -> set[str | None]:
    """The notes that the brief quotes, or that a later one may quote as a near miss."""
    brief = decision.brief
    return {
        *(cite.path for increment in brief.increments for cite in (*increment.sources, *increment.points)),
        *(side.path for check in brief.to_verify for side in check.sides),
        *(telling.path for story in decision.after.near_misses for telling in story.tellings),
    }
