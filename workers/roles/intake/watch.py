"""Decides when the watcher scans."""

import datetime as dt
import time
from collections import deque
from collections.abc import Callable

from e1brief.pipeline.windows import next_cutoff
from e1brief.schemas.settings import Settings
from e1brief.schemas.settings.service import ServiceSettings
from e1brief.workers.clock import now
from e1brief.workers.days.progress import progress_of
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.ledger.work import first_job
from e1brief.workers.ledger.workspace_copy import Scan, settings_in_force
from e1brief.workers.roles.intake.events import FileEvents
from e1brief.workers.roles.intake.first_start import begin_topics
from e1brief.workers.roles.intake.scanner import Scanner

LONGEST_SETTLING = 5
"""In units of `settle_seconds`: a file that never stops changing must not hold up the first start."""
CHEAP_SCAN_SECONDS = 0.02
"""The processor time for about a thousand files. Costlier rescans are spaced out in proportion."""
LONGEST_RESCAN = 12
"""In units of `rescan_seconds`."""


def rescan_pause(service: ServiceSettings, scan_seconds: float) -> float:
    """Without file events the rescans are all that there is, so they keep their pace whatever they cost."""
    stretch = min(max(scan_seconds / CHEAP_SCAN_SECONDS, 1), LONGEST_RESCAN) if service.file_events else 1
    return service.rescan_seconds * stretch


class Watch:
    """Scans after a file event, while files are settling, at each cutoff, and in any case every so often."""

    def __init__(self, runtime: Runtime, announce: Callable[[], object] = lambda: None) -> None:
        """`announce` is called after each scan that leaves a file settling or a note to be staged."""
        self._announce = announce
        self.events = FileEvents(runtime.root)
        self._runtime = runtime
        self._scanner = Scanner(background=True)
        self._next_scan = self._rested = time.monotonic()
        self._last_scan = self._next_cutoff = now()
        self._costs = deque([0.0], maxlen=5)
        """The processor time of the last scans. The least is that of one which found nothing."""
        self._unbegun_since: dt.datetime | None = None

    def step(self) -> None:
        moment = time.monotonic()
        # The time of day is before the last scan if the clock has been set back.
        is_due = moment >= self._next_scan or not self._last_scan <= now() < self._next_cutoff
        if moment < self._rested or not (is_due or self.events.happened.is_set()):
            return
        self.events.happened.clear()
        self._next_scan = moment
        spent = time.thread_time()
        scan = self._scanner.scan(self._runtime)
        self._costs.append(time.thread_time() - spent)
        # However many events come, scanning takes at most a third of a processor.
        self._rested = time.monotonic() + min((time.monotonic() - moment) * 2, 0.5)
        self._after(scan)

    def wait(self, most_seconds: float) -> None:
        """Return when a step may have something to do, or after that long."""
        time.sleep(max(self._rested - time.monotonic(), 0))
        self.events.happened.wait(min(self._next_scan - time.monotonic(), most_seconds))

    def _after(self, scan: Scan) -> None:
        with self._runtime.ledger.reading() as db:
            settings, waiting = settings_in_force(db), first_job(db, on_notes=True, startable=True)
        if scan.unsettled_since or waiting:
            self._announce()
        service = settings.service
        self._begin_topics(scan, settings)
        if service.file_events:
            self.events.keep_watching()
        else:
            self.events.stop()
        settling = min(service.rescan_seconds, service.settle_seconds / 4)
        self._next_scan += settling if scan.unsettled_since else rescan_pause(service, min(self._costs))
        self._last_scan, self._next_cutoff = scan.started, next_cutoff(scan.started, settings)

    def _begin_topics(self, scan: Scan, settings: Settings) -> None:
        """Start new topics once the files that were there are taken. Later ones may count as late."""
        with self._runtime.ledger.reading() as db:
            if all(progress_of(db, topic) for topic in settings.topics):
                self._unbegun_since = None
                return
        since = self._unbegun_since = min(self._unbegun_since or now(), now())
        waited = (scan.started - since).total_seconds()
        if (
            not scan.unsettled_since
            or scan.covers(since)
            or (
                waited > LONGEST_SETTLING * settings.service.settle_seconds
                and not self._scanner.reader.is_busy
            )
        ):
            begin_topics(self._runtime, settings, since)
