"""The tool with which an agent files a brief. It is served only where the user has allowed that."""

import datetime as dt
from typing import Annotated

from pydantic import Field

from e1brief.ops.browse.reader import WorkspaceReader
from e1brief.ops.mcp.editing import Words, day_named
from e1brief.ops.mcp.tools import Topic
from e1brief.pipeline.filing.diff import to_diff
from e1brief.schemas.base import Model
from e1brief.workers.roles.filing.apply import apply_day
from e1brief.workers.roles.filing.report import report
from e1brief.workers.roles.filing.writer import writer_for

Keys = Annotated[
    tuple[Words, ...], Field(description="The keys or links of the increments. Without it, all.")
]


class Filed(Model):
    report: tuple[str, ...]
    diff: str


class FilingTools:
    def __init__(self, reader: WorkspaceReader) -> None:
        self._reader = reader

    def file_brief(self, date: dt.date, topic: Topic = None, only: Keys = (), dry_run: bool = False) -> Filed:
        """File a closed day's brief in the living document. With `dry_run`, only get the diff.

        Call it only when the user asks. They can take a day out again with `e1brief apply --undo`.
        """
        workspace, topic, day = day_named(self._reader, topic, date)
        with writer_for(workspace, topic, dry_run=dry_run) as writer:
            applied = apply_day(writer, day, only, write=not dry_run)
        return Filed(report=tuple(report(applied, done=not dry_run)), diff=to_diff(applied.changes))
