"""Writes the paper cards and the work queue's block from briefs. Neither feeds back into a brief."""

from e1brief.schemas.brief import Brief
from e1brief.schemas.inputs import Inputs
from e1brief.workers.roles.derived.cards import write_cards
from e1brief.workers.roles.derived.queue import update_queue
from e1brief.workers.workspace.settings import Workspace


def write_derived(workspace: Workspace, brief: Brief, inputs: Inputs) -> None:
    """Give the brief's papers their cards, and renew the block in the work queue. Safe to repeat."""
    write_cards(workspace.root, brief, inputs)
    update_queue(workspace, brief)
