"""The LLM editor's decisions. They work on recorded replies, and change nothing without any."""

from e1brief.pipeline.editing.edits import Edited, edit
from e1brief.pipeline.editing.ranking import rerank

__all__ = ["Edited", "edit", "rerank"]
