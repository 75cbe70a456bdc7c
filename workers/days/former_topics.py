"""Notices that a topic seems to have been renamed, so that the editor can carry its history over."""

import datetime as dt

from e1brief.schemas.document import Snapshot
from e1brief.schemas.settings import Settings
from e1brief.workers.days.archive import Archive
from e1brief.workers.workspace.documents import is_mostly_in


def likely_former_name(archive: Archive, settings: Settings, topic: str, document: Snapshot) -> str | None:
    """Find a topic that has left the settings, had this document, and stopped before this topic began.

    A topic that has a `formerly` setting, even an empty one, has answered the question.
    """
    if settings.topics[topic].formerly is not None:
        return None
    taken = {*settings.topics, *(name for one in settings.topics.values() for name in one.formerly or ())}
    stored = archive.briefs()
    began = min((one.date for one in stored if one.topic == topic), default=dt.date.max)
    last_briefs = {one.topic: one for one in reversed(stored) if one.topic not in taken}
    ended = sorted((one for one in last_briefs.values() if one.date <= began), key=lambda one: one.date)
    for last, brief in archive.readable(reversed(ended)):
        if brief.baseline.document == document.path:
            return last.topic
        then = archive.document(last.topic, last.date)
        if then and is_mostly_in(then.files, document.files):
            return last.topic
    return None
