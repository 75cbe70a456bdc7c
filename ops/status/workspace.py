"""Warns of a document that is away and of a topic that seems renamed, as tonight's brief would."""

from contextlib import suppress

from e1brief.schemas.base import Language
from e1brief.schemas.errors import E1briefError
from e1brief.schemas.status import Problem
from e1brief.workers.days.folder import FolderStore
from e1brief.workers.days.notices import topic_notices
from e1brief.workers.workspace.layout import STATE_FOLDER
from e1brief.workers.workspace.settings import Workspace


def workspace_warnings(workspace: Workspace, language: Language) -> list[Problem]:
    settings, notices = workspace.settings.model_copy(update={"language": language}), []
    # A ledger that is down and a document that cannot be read are reported elsewhere.
    with suppress(E1briefError):
        store = FolderStore(workspace)
        # A host without the folder cannot tell what is away.
        for topic in workspace.topics() if (workspace.root / STATE_FOLDER).is_dir() else ():
            document, away = store.current_document(topic), store.files_away(topic)
            notices += topic_notices(store.archive, settings, topic, document, away)
    return [Problem(code=notice.code, severity="warning", message=notice.text) for notice in notices]
