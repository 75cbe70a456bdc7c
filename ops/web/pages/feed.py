"""A topic's Atom feed."""

import datetime as dt
import uuid

from fastapi import APIRouter
from fastapi.responses import Response

from e1brief.ops.browse.ledger import ask_ledger
from e1brief.ops.web.view import CurrentView
from e1brief.pipeline.brief.render import brief_body, first_screen
from e1brief.schemas.brief import Brief
from e1brief.schemas.settings.environment import Environment
from e1brief.workers.days.archive import StoredBrief
from e1brief.workers.ledger.installation import Installation, installation_in_folder, installation_in_ledger

MOST_ENTRIES = 20

router = APIRouter()


@router.api_route("/feeds/{topic}.atom", methods=["GET", "HEAD"])
def feed(view: CurrentView, topic: str) -> Response:
    view.require_topic(topic)
    published = [stored for stored in view.store.archive.briefs(topic) if stored.revision][:MOST_ENTRIES]
    root = view.workspace.root
    installation = installation_in_folder(root) or ask_ledger(root, installation_in_ledger)
    if installation is None:
        # Writing such a brief gives the installation its id, and so would change the entry's.
        published = [stored for stored in published if not _is_about_to_be_written(stored)]
    text = view.render(
        "feed.xml",
        topic=topic,
        id=_id(installation, topic),
        base=(Environment().public_url or str(view.request.base_url)).rstrip("/"),
        updated=max((stored.stored for stored in published), default=dt.datetime.fromtimestamp(0, dt.UTC)),
        entries=[_entry(installation, *pair) for pair in view.store.archive.readable(published)],
    )
    return Response(text, media_type="application/atom+xml; charset=utf-8")


def _entry(installation: Installation | None, stored: StoredBrief, brief: Brief) -> dict[str, object]:
    title, _, summary = first_screen(brief).partition("\n")
    return {
        "id": _id(installation, stored.topic, stored.date),
        "date": stored.date,
        "title": title,
        "summary": summary,
        "published": min(brief.window.end, stored.stored),
        "updated": stored.stored,
        # As a plain string it is escaped once more, which is how Atom carries HTML.
        "content": str(brief_body(brief)),
    }


def _is_about_to_be_written(stored: StoredBrief) -> bool:
    return not isinstance(stored.source, str) and stored.source.written is None


def _id(installation: Installation | None, topic: str, day: dt.date | None = None) -> str:
    """The id of a feed, or of its entry for that day. It is the same at any address and revision.

    What was published before the installation had an id keeps the one that its subscribers know.
    """
    namespace = uuid.NAMESPACE_URL
    if installation:
        last_day = installation.published_before.get(topic)
        if last_day is None or (day and day > last_day):
            namespace = installation.id
    return uuid.uuid5(namespace, f"e1brief:{topic}/{day}" if day else f"e1brief:{topic}").urn
