"""The `e1brief` command with faults that a test switches on by writing files into $FAULTS.

A file is named `<point>.<action>` and holds a text. The action strikes each call at that point whose
arguments or log context mention the text. $START_METHOD forces the way in which children are started.
"""

import multiprocessing
import os
import signal
import time
from pathlib import Path

import billiard
import structlog

from e1brief.ops.cli.main import main
from e1brief.workers.days import stages
from e1brief.workers.jobs.celery_app import CeleryBroker
from e1brief.workers.ledger import work
from e1brief.workers.roles import tom
from e1brief.workers.roles.intake import versions
from e1brief.workers.roles.publishing import files, publish
from tests.support import clock  # noqa: F401 - importing it lets a test set this process's clock

POINTS = {
    "read": (stages, "read_note"),
    "match": (stages, "match_note"),
    "weigh": (stages, "weigh_note"),
    "draft": (tom, "decide"),
    "decide": (publish, "finish_day"),
    "render": (files, "to_json"),
    "intake": (versions, "add_note"),
    "start": (work, "start_job"),
    "send": (CeleryBroker, "_publish"),
    # Between writing a file under its hidden name and giving it the real one.
    "link": (os, "link"),
}


def strike(fault, call):
    with fault.with_name(f"{fault.name}-struck").open("a") as record:
        record.write(f"{os.getpid()}\n")
    match fault.suffix:
        case ".hold":
            while fault.exists():
                time.sleep(0.02)
        case ".kill":
            os.kill(os.getpid(), signal.SIGKILL)
        case ".raise":
            raise RuntimeError("a planted fault")
        case ".twice":
            call()


def with_faults(point, function):
    def faulty(*arguments, **options):
        for action in ("hold", "kill", "raise", "twice"):
            fault = Path(os.environ["FAULTS"], f"{point}.{action}")
            if (
                fault.exists()
                and fault.read_text() in f"{structlog.contextvars.get_contextvars()}{arguments}"
            ):
                strike(fault, lambda: function(*arguments, **options))
        return function(*arguments, **options)

    return faulty


# At import, because the children of `serve` import this module rather than run it.
for point, (owner, name) in POINTS.items():
    setattr(owner, name, with_faults(point, getattr(owner, name)))

if method := os.environ.get("START_METHOD"):
    for library in (multiprocessing, billiard):
        library.set_start_method(method, force=True)

if __name__ == "__main__":
    main()
