"""How a handler finds its job's note or topic, and how it says that the job must wait or is obsolete."""

from e1brief.schemas.errors import E1briefError
from e1brief.schemas.settings import Settings
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.jobs.time_limit import OutOfTime
from e1brief.workers.ledger.notes import NoteVersion, note_version
from e1brief.workers.ledger.work import Job

EXPECTED = (E1briefError, OSError, OutOfTime)
"""The message of these errors says enough, so they are reported without their type or a traceback."""


class Postponed(Exception):  # noqa: N818 - an outcome, not an error
    """Try the job again shortly. The attempt does not count. `run` reports a `reason`, and does not wait."""

    def __init__(self, seconds: float = 0.4, reason: str | None = None) -> None:
        super().__init__(seconds)
        self.seconds, self.reason = seconds, reason


class Obsolete(Exception):  # noqa: N818 - an outcome, not an error
    """The job's note or topic is gone, so nothing is left to do."""


def describe(error: BaseException) -> str:
    """Describe the error in one short line that SQLite and PostgreSQL can both store."""
    text = str(error) if isinstance(error, EXPECTED) else f"{type(error).__name__}: {error}"
    return " ".join(text.replace("\0", "").split()).encode(errors="replace").decode()[:500]


def note_of(runtime: Runtime, job: Job) -> NoteVersion:
    with runtime.ledger.reading() as db:
        note = None if job.note is None else note_version(db, job.note)
    if note is None or note.removed:
        raise Obsolete
    return note


def topic_of(settings: Settings, job: Job) -> str:
    if job.topic is None or job.topic not in settings.topics:
        raise Obsolete
    return job.topic
