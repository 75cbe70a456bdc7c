"""Files each published brief at once, for the topics that ask for it."""

from e1brief.schemas.base import Model
from e1brief.schemas.brief import Brief
from e1brief.workers.ledger.connection import Ledger
from e1brief.workers.ledger.named_values import get_value, put_value
from e1brief.workers.logs import get_logger
from e1brief.workers.roles.filing.apply import apply_day
from e1brief.workers.roles.filing.writer import open_writer
from e1brief.workers.workspace.settings import Workspace


class LastFiled(Model):
    date: str
    revision: int


def file_nightly(workspace: Workspace, ledger: Ledger, brief: Brief) -> None:
    """File the brief only once, so that a retry does not bring back what the editor has undone.

    A refusal raises, so that the job ends among the dead letters, where the editor sees it.
    """
    topic = workspace.settings.topics.get(brief.topic)
    if not (topic and topic.auto_apply):
        return
    fact, this = f"auto_apply:{brief.topic}", LastFiled(date=brief.date.isoformat(), revision=brief.revision)
    with open_writer(workspace, ledger, brief.topic) as writer:
        with ledger.reading() as db:
            if get_value(db, fact, LastFiled) == this:
                return
        applied = apply_day(writer, brief.date)
        with ledger.writing() as db:
            put_value(db, fact, this)
    get_logger().info("brief filed", date=this.date, files=[change.path for change in applied.changes])
