"""The search of all stories."""

import re

from fastapi import APIRouter
from fastapi.responses import Response

from e1brief.ops.browse.query import words_of
from e1brief.ops.browse.search import MOST_QUERY_CHARACTERS
from e1brief.ops.web.guards import PageError
from e1brief.ops.web.view import CurrentView

MOST_RESULTS = 40

router = APIRouter()


@router.get("/search")
def search(view: CurrentView, q: str = "", topic: str = "") -> Response:
    if len(q) > MOST_QUERY_CHARACTERS:
        raise PageError(400, "long_query", limit=MOST_QUERY_CHARACTERS)
    found = view.shared.stories.search(view.workspace, q, topic or None, MOST_RESULTS + 1)
    spelt = (" ?".join(map(re.escape, word.split())) for word in words_of(q))
    words = re.compile(f"({'|'.join(spelt)})", re.IGNORECASE)
    return view.page(
        "search",
        query=q.strip(),
        topic=topic,
        found=found[:MOST_RESULTS],
        more=len(found) > MOST_RESULTS,
        pieces=words.split,
        limit=MOST_QUERY_CHARACTERS,
    )
