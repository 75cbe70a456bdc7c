"""A note or the living document, opened at the cited lines."""

import datetime as dt
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import Response

from e1brief.ops.browse.cited import cited_text
from e1brief.ops.choices import YEARS
from e1brief.ops.web import routes
from e1brief.ops.web.guards import PageError
from e1brief.ops.web.marking import quoted_spans
from e1brief.ops.web.view import CurrentView
from e1brief.pipeline.markdown.comments import without_comments
from e1brief.pipeline.text.decode import Unreadable

LINES_BEFORE = 150
LINES_A_PAGE = 1_000
MOST_COLUMNS = 50_000

router = APIRouter()


@router.get("/briefs/{topic}/{day}/source/{path:path}")
def source(
    view: CurrentView,
    topic: str,
    day: dt.date,
    path: str,
    lines: Annotated[str, Query(pattern=r"^[0-9]{1,9}-[0-9]{1,9}$")] = "0-0",
    start: Annotated[int | None, Query(ge=1)] = None,
    starts: str = "",
    ends: str = "",
    back: str = "",
) -> Response:
    """`starts` and `ends` are the first and last words of the quotation to mark."""
    view.require_topic(topic)
    try:
        cited = cited_text(view.store, topic, day, path) if day.year in YEARS else None
    except Unreadable as error:
        raise PageError(404, "unreadable", cause=error) from None
    if cited is None:
        raise PageError(404, "no_file")
    text = without_comments(cited.text.removesuffix("\n")).split("\n")
    first, last = map(int, lines.split("-"))
    start = min(start or max(first - LINES_BEFORE, 1), len(text))
    shown = text[start - 1 : start - 1 + LINES_A_PAGE]
    rows = {number: _shortened(line) for number, line in enumerate(shown, start)}
    spans = quoted_spans({number: rows[number] for number in rows if first <= number <= last}, starts, ends)
    return view.page(
        "source",
        path=path,
        back=(routes.own_or_home(back) if back else routes.brief(topic, day), f"{topic} · {day}"),
        as_it_stood=cited.as_it_stood,
        marked=range(first, last + 1),
        total=len(text),
        rows=rows,
        spans=spans,
        earlier=max(start - LINES_A_PAGE, 1) if start > 1 else None,
        later=start + len(shown) if start + len(shown) <= len(text) else None,
    )


def _shortened(line: str) -> str:
    return line if len(line) <= MOST_COLUMNS else line[:MOST_COLUMNS] + "…"
