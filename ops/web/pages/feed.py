"""A topic's Atom feed."""

import datetime as dt
import uuid

from fastapi import APIRouter
from fastapi.responses import Response

from e1brief.ops.web.view import CurrentView
from e1brief.pipeline.brief.render import brief_body, first_screen
from e1brief.schemas.brief import Brief
from e1brief.schemas.settings.environment import Environment
from e1brief.workers.days.archive import StoredBrief

MOST_ENTRIES = 20

router = APIRouter()


@router.api_route("/feeds/{topic}.atom", methods=["GET", "HEAD"])
def feed(view: CurrentView, topic: str) -> Response:
    view.require_topic(topic)
    published = [stored for stored in view.store.archive.briefs(topic) if stored.revision][:MOST_ENTRIES]
    text = view.render(
        "feed.xml",
        topic=topic,
        id=_id(topic),
        base=(Environment().public_url or str(view.request.base_url)).rstrip("/"),
        updated=max((stored.stored for stored in published), default=dt.datetime.fromtimestamp(0, dt.UTC)),
        entries=[_entry(stored, brief) for stored, brief in view.store.archive.readable(published)],
    )
    return Response(text, media_type="application/atom+xml; charset=utf-8")


def _entry(stored: StoredBrief, brief: Brief) -> dict[str, object]:
    title, _, summary = first_screen(brief).partition("\n")
    return {
        "id": _id(f"{stored.topic}/{stored.date}"),
        "date": stored.date,
        "title": title,
        "summary": summary,
        "published": min(brief.window.end, stored.stored),
        "updated": stored.stored,
        # As a plain string it is escaped once more, which is how Atom carries HTML.
        "content": str(brief_body(brief)),
    }


def _id(name: str) -> str:
    """The same at any address and revision, so that a reader shows each day once."""
    return uuid.uuid5(uuid.NAMESPACE_URL, f"e1brief:{name}").urn
