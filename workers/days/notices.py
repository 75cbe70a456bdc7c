"""Words what a brief has to say about files that are away, misdated or renamed."""

from collections.abc import Sequence

from e1brief.pipeline.phrases import say
from e1brief.schemas.brief import Notice
from e1brief.schemas.document import Snapshot
from e1brief.schemas.settings import Settings
from e1brief.workers.days.archive import Archive
from e1brief.workers.days.former_topics import likely_former_name

MOST_NAMED = 10


def naming(code: str, paths: Sequence[str], settings: Settings, **values: object) -> list[Notice]:
    """Give the notice of `workspace.toml` that names these files, or none if there are no files."""
    if not paths:
        return []
    named = ", ".join(paths[:MOST_NAMED])
    if more := len(paths[MOST_NAMED:]):
        named = say(settings.language, "workspace.and_more", paths=named, count=more)
    return [Notice(code=code, text=say(settings.language, f"workspace.{code}", paths=named, **values))]


def topic_notices(
    archive: Archive, settings: Settings, topic: str, document: Snapshot, away: Sequence[str]
) -> list[Notice]:
    """Say which files of the topic's document are away, and whether the topic seems to have been renamed."""
    notices = naming("document_away", away, settings)
    if former := likely_former_name(archive, settings, topic, document):
        text = say(settings.language, "workspace.topic_renamed", topic=topic, former=former)
        notices.append(Notice(code="topic_renamed", text=text))
    return notices
