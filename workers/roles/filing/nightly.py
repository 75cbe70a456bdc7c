"""Files each published brief at once, for the topics that ask for it."""

from e1brief.schemas.brief import Brief
from e1brief.workers.days.archive import Archive
from e1brief.workers.ledger.connection import Ledger
from e1brief.workers.ledger.filings import LastFiled, last_filed, put_last_filed
from e1brief.workers.logs import get_logger
from e1brief.workers.roles.filing.apply import DocumentAwayError, apply_day
from e1brief.workers.roles.filing.writer import DocumentWriter, open_writer
from e1brief.workers.workspace.settings import Workspace


def file_nightly(workspace: Workspace, ledger: Ledger, brief: Brief) -> None:
    """File the brief only once, so that a retry does not bring back what the editor has undone.

    A refusal raises, so that the job ends among the dead letters, where the editor sees it. A document
    that is away is no failure: the brief says that nothing was filed.
    """
    topic = workspace.settings.topics.get(brief.topic)
    if not (topic and topic.auto_apply):
        return
    this = LastFiled(date=brief.date, revision=brief.revision)
    with open_writer(workspace, ledger, brief.topic) as writer:
        with ledger.reading() as db:
            if last_filed(db, brief.topic) == this:
                return
        try:
            _refuse_stub(writer)
            applied = apply_day(writer, brief.date)
        except DocumentAwayError as error:
            get_logger().warning("brief not filed", date=str(brief.date), reason=str(error))
            return
        with ledger.writing() as db:
            put_last_filed(db, brief.topic, this)
    get_logger().info("brief filed", date=str(brief.date), files=[change.path for change in applied.changes])


def _refuse_stub(writer: DocumentWriter) -> None:
    """Where the ledger was lost too, only the earlier briefs show that there was a document."""
    if writer.files():
        return
    archive, path = Archive(writer.workspace.root), writer.workspace.settings.topics[writer.topic].document
    for _, brief in archive.readable(archive.briefs(writer.topic)):
        if brief.baseline.document == path and brief.baseline.origin != "missing":
            raise DocumentAwayError(f"{path} is missing, and only `e1brief apply` would make it anew")
