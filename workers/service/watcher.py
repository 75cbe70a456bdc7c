"""The watcher's process. It has the folder, so it also writes the briefs, collects and delivers."""

import time
from functools import partial
from pathlib import Path

from e1brief.workers.clock import now
from e1brief.workers.jobs.repeat import LogFailures, Repeat
from e1brief.workers.jobs.runner import drain
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.ledger.lag import sample_lag
from e1brief.workers.ledger.workspace_copy import last_workspace_copy
from e1brief.workers.roles.intake.watch import Watch
from e1brief.workers.roles.publishing.alerts import deliver
from e1brief.workers.roles.withdrawal import withdraw_early_briefs
from e1brief.workers.service.bell import Bell
from e1brief.workers.service.process import open_runtime, running_as, stop_event, timekeeper

LONGEST_WAIT_SECONDS = 0.5
"""A signal, a cutoff and a step of the clock are noticed within this time."""


def run_watcher(root: Path, bell: Bell | None = None) -> None:
    """Under `serve` it gets the dispatcher's `bell`, and rings it when a note is coming.

    The dispatcher then keeps time, and starts a worker for the jobs that write files.
    """
    runtime = open_runtime(root)
    stop, watch = stop_event(), Watch(runtime, bell.ring) if bell else Watch(runtime)
    step = LogFailures(watch.step)
    routines = [
        Repeat(partial(_collect, runtime), 5, at_once=False),
        Repeat(partial(deliver, runtime), 2),
        Repeat(partial(withdraw_early_briefs, runtime), 10, at_once=False),
        Repeat(lambda: sample_lag(runtime.ledger, now()), 5),
    ]
    if bell:
        routines.append(Repeat(partial(drain, runtime, task="push"), 2))
    else:
        routines += (
            timekeeper(runtime),
            Repeat(partial(drain, runtime, task="write"), 0.3),
            Repeat(partial(drain, runtime, role="watcher"), 0.5),
        )
    with running_as(runtime, "watcher", *routines, problem=lambda: step.failure or _problems(runtime)):
        while not stop.is_set():
            step()
            if step.failure:
                time.sleep(1)
            else:
                watch.wait(LONGEST_WAIT_SECONDS)
    watch.events.stop()


def _collect(runtime: Runtime) -> None:
    workspace = runtime.workspace()
    if workspace.settings.sources:
        from e1brief.workers.outside.sources.collect import collect_due

        collect_due(workspace, runtime.ledger)


def _problems(runtime: Runtime) -> str | None:
    with runtime.ledger.reading() as db:
        copy = last_workspace_copy(db)
    return "; ".join(copy.problems) if copy and copy.problems else None
