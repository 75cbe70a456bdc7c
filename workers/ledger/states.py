"""A topic's states, stored in chunks so that each night adds only what it changed.

A process keeps the state of each topic that it last read or stored. Every draft of a day starts from the
same state, and each night from the one before, so the stories told are not parsed again each time.
"""

from e1brief.schemas.stories import State
from e1brief.workers.ledger.blobs import get_model, has_blob, put_in_chunks
from e1brief.workers.ledger.chunks import OBJECT_END
from e1brief.workers.ledger.connection import Transaction

last_used: dict[str, tuple[str, State]] = {}
"""A digest and its state, by topic. A digest names the same state in any ledger, so none goes stale."""


def put_state(db: Transaction, topic: str, state: State) -> str:
    """Store the state and return its digest."""
    digest, held = last_used.get(topic, ("", None))
    if held != state or not has_blob(db, digest):
        digest = put_in_chunks(db, state.model_dump_json().encode(), OBJECT_END)
        last_used[topic] = digest, state
    return digest


def get_state(db: Transaction, topic: str, digest: str) -> State:
    held = last_used.get(topic)
    if held is None or held[0] != digest:
        held = last_used[topic] = digest, get_model(db, digest, State)
    return held[1]
