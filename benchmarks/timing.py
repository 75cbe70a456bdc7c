"""Runs `e1brief` as a user would, and measures it together with its helper processes. It needs Linux."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from benchmarks.places import E1BRIEF


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float
    """The sum of each process's peak, which counts shared pages twice."""


def measure(*arguments: object, cores: set[int] | None = None, exit_codes: tuple[int, ...] = (0,)) -> Cost:
    pinned = ["taskset", "--cpu-list", ",".join(map(str, cores))] if cores else []
    command = [*pinned, E1BRIEF, *map(str, arguments)]
    peaks: dict[str, float] = {}
    ended = threading.Event()
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        threading.Thread(target=_watch_helpers, args=(process.pid, peaks, ended)).start()
        assert process.stderr
        said = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        ended.set()
    if os.waitstatus_to_exitcode(status) not in exit_codes:
        sys.exit(f"e1brief {arguments[0]} failed:\n{said}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024 + sum(peaks.values()))


def _watch_helpers(pid: int, peaks: dict[str, float], ended: threading.Event) -> None:
    while not ended.wait(0.25):
        with suppress(OSError, IndexError):
            for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
                status = Path(f"/proc/{child}/status").read_text()
                peaks[child] = int(status.partition("VmHWM:")[2].split()[0]) / 1024


def megabytes(pid: int) -> float:
    """Proportional set size, which counts shared pages once."""
    lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1024


def processor_seconds(pid: int) -> float:
    """Of a running process, and of its children that have ended."""
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
