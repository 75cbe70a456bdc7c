"""Tells whether a day is filed."""

import datetime as dt
from typing import Literal

from e1brief.pipeline.filing.own_entries import own_entries
from e1brief.schemas.brief import Brief
from e1brief.schemas.errors import E1briefError
from e1brief.workers.roles.filing.apply import apply_day
from e1brief.workers.roles.filing.writer import DocumentWriter

FilingStatus = Literal["unfiled", "filed", "out_of_line"]


def filing_status(writer: DocumentWriter, day: dt.date, brief: Brief | None = None) -> FilingStatus:
    """A day with entries is out of line if filing `brief`, or else its stored brief, would change them.

    This writes nothing, so the writer needs no lock.
    """
    if not own_entries(writer.files(), day, writer.workspace.settings.cues):
        return "unfiled"
    try:
        return "out_of_line" if apply_day(writer, day, write=False, brief=brief).changes else "filed"
    except E1briefError:
        return "out_of_line"
