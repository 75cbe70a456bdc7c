"""The workers of `serve`, which exist only while there is work: an idle one would keep all its caches."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from e1brief.schemas.errors import E1briefError
from e1brief.workers.days.stages import Stages
from e1brief.workers.garbage import collect_garbage_rarely
from e1brief.workers.jobs.repeat import LogFailures
from e1brief.workers.jobs.runner import drain
from e1brief.workers.ledger.work import ROLE_OF, JobFilter, Task
from e1brief.workers.service.process import broker_url, open_runtime, stop_event
from e1brief.workers.service.worker import consume_queues, poll_ledger


class Lane(NamedTuple):
    """The jobs that one worker takes: from these queues where there is a broker, or else by the filter."""

    name: str
    queues: tuple[str, ...]
    which: JobFilter


NOTES = Lane("notes", ("jay", "spark", "flyp"), {"on_notes": True})


def lane_of(task: Task) -> Lane | None:
    match task:
        case "read" | "match" | "weigh":
            return NOTES
        case "verify":
            return Lane(task, (ROLE_OF[task],), {"task": task})
        case "write" | "derive" | "apply":
            return Lane("files", (), {"role": "watcher", "except_task": "push"})
        case "push":
            return None  # Only the watcher still knows the channels while the settings file is broken.
    return Lane(ROLE_OF[task], (ROLE_OF[task],), {"role": ROLE_OF[task]})


def work_in_lane(root: Path, lane: Lane) -> None:
    collect_garbage_rarely()
    runtime = open_runtime(root)
    if lane == NOTES:
        with suppress(E1briefError):  # A note's job reports whatever is wrong here.
            Stages(runtime.ledger, runtime.settings()).prepare_matching()
    if lane.queues and (url := broker_url()):
        consume_queues(runtime, url, lane.queues)
    else:
        stop = stop_event()
        poll_ledger(LogFailures(lambda: drain(runtime, until=stop.is_set, **lane.which)), stop)
    runtime.close()
