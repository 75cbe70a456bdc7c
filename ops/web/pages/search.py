"""The search of all stories."""

import re

from fastapi import APIRouter
from fastapi.responses import Response

from e1brief.ops.browse.search import MOST_QUERY_CHARACTERS
from e1brief.ops.web.guards import Refusal
from e1brief.ops.web.visit import VisitOf

MOST_RESULTS = 40

router = APIRouter()


@router.get("/search")
def search(visit: VisitOf, q: str = "", topic: str = "") -> Response:
    if len(q) > MOST_QUERY_CHARACTERS:
        raise Refusal(400, "long_query", limit=MOST_QUERY_CHARACTERS)
    found = visit.site.stories.search(visit.workspace, q, topic or None, MOST_RESULTS + 1)
    words = re.compile(f"({'|'.join(map(re.escape, q.split()))})", re.IGNORECASE)
    return visit.page(
        "search",
        query=q.strip(),
        topic=topic,
        found=found[:MOST_RESULTS],
        more=len(found) > MOST_RESULTS,
        pieces=words.split,
        limit=MOST_QUERY_CHARACTERS,
    )
