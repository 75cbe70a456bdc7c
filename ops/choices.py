"""Checks the topic and the dates that a command, a page or a tool is given."""

from typing import TYPE_CHECKING

from e1brief.schemas.errors import UsageError

if TYPE_CHECKING:
    from e1brief.workers.workspace.settings import Workspace

YEARS = range(1970, 2200)


def one_topic(workspace: "Workspace", name: str | None) -> str:
    """Give the named topic, or else the workspace's only one."""
    topics = workspace.topics(name)
    if len(topics) != 1:
        raise UsageError(f"give a topic: one of {', '.join(topics)}")
    return topics[0]
