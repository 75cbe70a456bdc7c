"""Scans on behalf of a watcher that is not running: under `run`, and at a cutoff while it is down."""

import time

from e1brief.workers.clock import now
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.ledger.workspace_copy import Scan
from e1brief.workers.roles.intake.scanner import Scanner

PAUSE_SECONDS = 0.2


def scan_until_settled(runtime: Runtime, *, grace: bool) -> Scan:
    """Scan until the files that are there now have been taken, or have had their time to settle.

    A file whose times are ahead of the clock can only be seen to settle by looking twice.
    """
    scanner = Scanner()
    scan, first_look = scanner.scan(runtime), now()
    service = runtime.settings().service
    give_up = time.monotonic() + service.settle_seconds + (service.grace_seconds if grace else 0)
    last_chance = False
    while scan.unsettled_since and scan.unsettled_since <= first_look and not last_chance:
        time.sleep(PAUSE_SECONDS)
        last_chance = time.monotonic() >= give_up
        scan = scanner.scan(runtime)
    return scan
