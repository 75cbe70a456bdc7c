"""Holds what the page and the MCP server keep of a workspace between requests."""

from pathlib import Path

from e1brief.ops.browse.previews import Previews
from e1brief.ops.browse.search import StoryIndex
from e1brief.ops.browse.settings import SettingsInForce


class WorkspaceReader:
    def __init__(self, settings: SettingsInForce, index_file: Path | None = None) -> None:
        self.settings = settings
        self.previews = Previews(len(self.settings.read().workspace.topics()))
        self.stories = StoryIndex(self.previews, index_file)
