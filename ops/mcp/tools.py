"""The tools. Their names, arguments and docstrings are what an agent sees."""

import datetime as dt
from typing import Annotated, Literal

from pydantic import Field

from e1brief.ops.auditing import audit_basis
from e1brief.ops.browse.reader import WorkspaceReader
from e1brief.ops.browse.search import MOST_QUERY_CHARACTERS
from e1brief.ops.browse.store import open_store
from e1brief.ops.choices import one_topic
from e1brief.ops.mcp.coverage import Coverage, CoverageIndex
from e1brief.ops.mcp.submit import Receipt, submit_note
from e1brief.ops.status.gather import gather_status
from e1brief.pipeline.brief.audit import audit
from e1brief.pipeline.brief.render import to_json, to_markdown
from e1brief.pipeline.text.decode import decode
from e1brief.pipeline.windows import day_of
from e1brief.schemas.audit import Finding
from e1brief.schemas.base import Model
from e1brief.schemas.brief import Brief
from e1brief.schemas.errors import UsageError
from e1brief.schemas.history import StoryHistory
from e1brief.schemas.status import Status
from e1brief.workers.clock import now
from e1brief.workers.workspace.settings import Workspace

MOST_NOTE_CHARACTERS = 4_000_000
MOST_DRAFT_CHARACTERS = 1_000_000
MOST_LOOKUP_CHARACTERS = 20_000

Name = Annotated[str, Field(max_length=200)]
Topic = Annotated[str | None, Field(max_length=200, description="A topic of the workspace.")]
Format = Annotated[
    Literal["markdown", "json"], Field(description="JSON holds every story that was passed over too.")
]


class Stories(Model):
    stories: tuple[StoryHistory, ...]


class Audited(Model):
    passed: bool
    topic: str | None
    """The topic whose document and briefs the draft was checked against."""
    findings: tuple[Finding, ...]


class Tools:
    """The settings are read for each call, since a client may keep the server running for weeks."""

    def __init__(self, reader: WorkspaceReader) -> None:
        self._reader = reader
        self._coverage = CoverageIndex()

    def check_covered(
        self,
        query: Annotated[
            str,
            Field(
                pattern=r"\S", max_length=MOST_LOOKUP_CHARACTERS, description="One link, id, name or passage."
            ),
        ],
        topic: Topic = None,
    ) -> Coverage:
        """Is this link, id or text already covered by a living document or an earlier brief, and where?

        Call it before writing about something. Without a topic it looks in all of them.
        """
        workspace = self._workspace()
        return self._coverage.look_up(open_store(workspace), query, workspace.topics(topic))

    def submit_note(
        self,
        text: Annotated[str, Field(max_length=MOST_NOTE_CHARACTERS, description="The note, as Markdown.")],
        agent: Annotated[Name, Field(description="Your name: the note goes to inbox/<agent>/.")] = "mcp",
        title: Annotated[Name, Field(description="A few words for the file's name.")] = "",
    ) -> Receipt:
        """Submit a research note to an inbox, for tonight's briefs.

        Give each paper, release or post a heading, its link, and what it found, with the figures.
        """
        return submit_note(self._workspace(), agent, title, text, now())

    def read_brief(
        self,
        topic: Topic = None,
        date: Annotated[dt.date | None, Field(description="YYYY-MM-DD. Without it, the latest.")] = None,
        format: Format = "markdown",  # noqa: A002
    ) -> str:
        """Read a topic's published brief."""
        workspace = self._workspace()
        topic, archive = one_topic(workspace, topic), open_store(workspace).archive
        briefs = archive.briefs(topic)
        stored = next((one for one in briefs if date in (None, one.date)), None)
        if stored is None:
            latest = f"the latest is of {briefs[0].date}" if briefs else "none has been published yet"
            raise UsageError(f"there is no such brief of {topic}: {latest}. read_draft gives tonight's draft")
        return _shown(archive.load(stored), format)

    def read_draft(self, topic: Topic = None, format: Format = "markdown") -> str:  # noqa: A002
        """Read tonight's draft of a topic's brief, from the notes that have come so far."""
        workspace = self._workspace()
        today = day_of(now(), workspace.settings)
        return _shown(
            self._reader.previews.brief(open_store(workspace), one_topic(workspace, topic), today), format
        )

    def search_stories(
        self,
        query: Annotated[str, Field(max_length=MOST_QUERY_CHARACTERS, description="Words, a link or an id.")],
        topic: Topic = None,
        limit: Annotated[int, Field(ge=1, le=100)] = 10,
    ) -> Stories:
        """Search the stories of all briefs, told or passed over, and get what became of each."""
        workspace = self._workspace()
        workspace.topics(topic)
        return Stories(stories=tuple(self._reader.stories.search(workspace, query, topic, limit)))

    def audit_draft(
        self,
        text: Annotated[str, Field(max_length=MOST_DRAFT_CHARACTERS, description="The whole brief.")],
        topic: Topic = None,
    ) -> Audited:
        """Audit a draft of an E1 brief for wrong counts, broken caps and contradictions.

        It also finds what the draft calls new although it is known. Give the topic if its title has none.
        """
        data = text.encode(errors="replace")
        topic, audited = audit_basis(self._workspace(), "draft.md", data, topic)
        findings = tuple(audit(decode(data).text, audited))
        passed = all(finding.severity != "error" for finding in findings)
        return Audited(passed=passed, topic=topic, findings=findings)

    def status(self) -> Status:
        """The state of the pipeline: topics, next cutoff, queue lag, workers and sources."""
        workspace, error = self._reader.settings.read()
        return gather_status(workspace, settings_error=error)

    def _workspace(self) -> Workspace:
        return self._reader.settings.read().workspace


def _shown(brief: Brief, form: str) -> str:
    return to_json(brief) if form == "json" else to_markdown(brief)
