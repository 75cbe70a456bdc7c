"""Warns of a document that is away and of a topic that seems renamed, as tonight's brief would."""

from contextlib import suppress

from e1brief.schemas.base import Language
from e1brief.schemas.errors import E1briefError
from e1brief.schemas.status import Problem
from e1brief.workers.days.ledger_archive import LedgerArchive
from e1brief.workers.days.notices import topic_notices
from e1brief.workers.ledger.connection import find_ledger
from e1brief.workers.workspace.documents import files_away, read_snapshot
from e1brief.workers.workspace.layout import STATE_FOLDER
from e1brief.workers.workspace.settings import Workspace


def workspace_warnings(workspace: Workspace, language: Language) -> list[Problem]:
    settings, notices = workspace.settings.model_copy(update={"language": language}), []
    # A ledger that is down and a document that cannot be read are reported elsewhere.
    with suppress(E1briefError):
        # A host without the folder cannot tell what is away.
        if (workspace.root / STATE_FOLDER).is_dir() and (ledger := find_ledger(workspace.root)):
            with ledger:
                archive = LedgerArchive(ledger)
                for topic in workspace.topics():
                    document = read_snapshot(workspace, topic)
                    away = [file.path for file in files_away(archive.last_document(topic), document)]
                    notices += topic_notices(archive, settings, topic, document, away)
    return [Problem(code=notice.code, severity="warning", message=notice.text) for notice in notices]
