"""Loads what most commands need, once, in the process from which `command.py` forks them."""

import gc
import tempfile
from importlib import import_module
from pathlib import Path

from e1brief.ops.example import FIRST_DAY
from e1brief.pipeline.brief.audit import audit
from e1brief.pipeline.brief.render import to_html, to_markdown
from e1brief.workers.days.replay import replay
from e1brief.workers.workspace.settings import open_workspace
from tests.support.example import copy_example

for name in (
    "ops.cli.main",
    "ops.replaying",
    "ops.status.gather",
    "workers.service.once",
    "workers.roles.filing.apply",
):
    import_module(f"e1brief.{name}")
import_module("alembic.command")

# One day compiles the cues and loads the dictionary.
with tempfile.TemporaryDirectory() as folder:
    for day in replay(open_workspace(copy_example(Path(folder))), ["inference"], FIRST_DAY, FIRST_DAY):
        audit(to_markdown(day.brief))
        to_html(day.brief)
gc.freeze()
