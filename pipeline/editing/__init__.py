"""Applies the model's recorded replies to a day. Without any, nothing changes."""

from e1brief.pipeline.editing.edits import Edited, edit
from e1brief.pipeline.editing.ranking import rerank

__all__ = ["Edited", "edit", "rerank"]
