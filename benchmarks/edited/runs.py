"""The days that a model has edited, and their replay with its replies."""

import asyncio
import datetime as dt
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.edited.recorded import Recorded
from benchmarks.fitting.left_out import use_weights_without
from benchmarks.places import SHARED
from e1brief.pipeline.decide import Draft
from e1brief.pipeline.windows import DAY
from e1brief.schemas.answers import Answers
from e1brief.workers.days.replay import Replayed, replay
from e1brief.workers.outside.model.passes import edit_day
from e1brief.workers.workspace.settings import open_workspace


class Run(NamedTuple):
    workspace: Path
    topic: str
    first: dt.date
    days: int

    @property
    def last(self) -> dt.date:
        return self.first + DAY * (self.days - 1)


RUNS = {
    "august": Run(SHARED / "corpus/august", "inference", dt.date(2026, 7, 28), 7),
    "news": Run(SHARED / "corpus/news", "news", dt.date(2026, 7, 14), 7),
    "community": Run(SHARED / "corpus/community", "community", dt.date(2026, 6, 1), 7),
    "robotics": Run(SHARED / "corpus/robotics", "robotics", dt.date(2026, 3, 11), 7),
    "reference-0916": Run(SHARED / "cases/reference-0916", "inference", dt.date(2026, 9, 16), 1),
    "reference-0926": Run(SHARED / "cases/reference-0926", "inference", dt.date(2026, 9, 26), 1),
}


def edited_days(run: Run, model: Recorded) -> Iterator[Replayed]:
    """It ends before a day that the model has not chosen for, since each choice shapes the next question."""

    def ask(draft: Draft) -> Answers:
        return asyncio.run(edit_day(draft, model, lambda _: {}))

    use_weights_without(run.workspace.name)
    for day in replay(open_workspace(run.workspace), [run.topic], run.first, run.last, ask=ask):
        if choices := {name: one for name, one in model.unanswered.items() if one.role == "spark"}:
            model.unanswered = choices
            return
        yield day
