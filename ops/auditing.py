"""What a workspace held when a brief was written, for its audit."""

import datetime as dt
from typing import NamedTuple

from e1brief.pipeline.brief.audit import AuditedWorkspace
from e1brief.pipeline.notes.note import read_note
from e1brief.pipeline.text.dates import date_in_name
from e1brief.pipeline.windows import day_of
from e1brief.schemas.notes import BriefMark
from e1brief.workers.clock import now
from e1brief.workers.days.holdings import holdings_of
from e1brief.workers.days.notes import brief_mark
from e1brief.workers.workspace.settings import Workspace


class AuditBasis(NamedTuple):
    topic: str | None
    """None where the brief names no topic of the workspace, so that its novelty cannot be checked."""
    holdings: AuditedWorkspace


def baseline_of(
    workspace: Workspace, name: str, data: bytes, topic: str | None, day: dt.date | None = None
) -> AuditBasis:
    """`topic` and `day` overrule the brief's own. One that names no day is taken for tonight's draft."""
    mark = brief_mark(name, read_note(data, workspace.settings.cues).brief, workspace.settings) or BriefMark()
    topics = workspace.topics(topic)
    topic = topics[0] if topic or (len(topics) == 1 and not mark.topic) else mark.topic
    topic = topic if topic in topics else None
    day = day or mark.date or date_in_name(name) or day_of(now(), workspace.settings)
    return AuditBasis(topic, holdings_of(workspace, topic, day))
