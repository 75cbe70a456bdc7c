"""The watcher's process. It has the folder, so it also writes the briefs, collects and delivers."""

import time
from functools import partial
from pathlib import Path

from e1brief.workers.clock import now
from e1brief.workers.jobs.repeat import Guarded, Repeat
from e1brief.workers.jobs.runner import drain
from e1brief.workers.jobs.site import Site
from e1brief.workers.ledger.lag import sample_lag
from e1brief.workers.ledger.mirror import last_mirror
from e1brief.workers.roles.intake.watch import Watch
from e1brief.workers.roles.publishing.alerts import deliver
from e1brief.workers.service.process import on_duty, open_site, stop_event, timekeeper

STEP_SECONDS = 0.1


def run_watcher(root: Path) -> None:
    site = open_site(root)
    stop, watch = stop_event(), Watch(site)
    step = Guarded(watch.step)
    chores = (
        timekeeper(site),
        Repeat(partial(drain, site, task="write"), 0.3),
        Repeat(partial(drain, site, role="watcher"), 0.5),
        Repeat(partial(_collect, site), 5, at_once=False),
        Repeat(partial(deliver, site), 2),
        Repeat(lambda: sample_lag(site.ledger, now()), 2),
    )
    with on_duty(site, "watcher", *chores, problem=lambda: step.failure or _workspace_problem(site)):
        while not stop.is_set():
            step()
            time.sleep(1 if step.failure else STEP_SECONDS)
    watch.events.stop()


def _collect(site: Site) -> None:
    workspace = site.workspace()
    if workspace.settings.sources:
        from e1brief.workers.outside.sources.collect import collect_due

        collect_due(workspace, site.ledger)


def _workspace_problem(site: Site) -> str | None:
    with site.ledger.reading() as db:
        mirror = last_mirror(db)
    return "; ".join(mirror.problems) if mirror and mirror.problems else None
