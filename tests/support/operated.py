"""The `tonight` workspace under cron's `run` or under `serve`, so that one test covers both."""

import datetime as dt
import json
import time

import pytest

from e1brief.pipeline.windows import next_cutoff
from e1brief.workers.clock import now
from e1brief.workers.ledger.heartbeats import all_heartbeats
from e1brief.workers.ledger.work import jobs
from e1brief.workers.ledger.workspace_copy import last_scan, settings_in_force
from tests.support.servers import wait_for


class UnderCron:
    def __init__(self, tonight, cluster, e1brief):
        self.tonight, self.cluster, self.e1brief = tonight, cluster, e1brief

    def catch_up(self):
        """Return once the folder has been taken in and whatever is due has been done."""
        result = self.e1brief("run", self.tonight.root)
        assert result.returncode == 0, result.stderr

    def restart(self):
        """Every run is a new process."""

    def publish(self):
        """Close today's window now, and return its brief."""
        self.tonight.close(-1)
        self.catch_up()
        return self.tonight.brief()

    def pass_cutoff(self):
        """Wait for a cutoff that was set a few seconds ahead, and return the brief."""
        left = next_cutoff(now(), self.cluster.ask(settings_in_force)) - now()
        time.sleep(left.total_seconds() if left < dt.timedelta(minutes=1) else 0)
        self.catch_up()
        return self.tonight.brief()

    def problems(self):
        status = json.loads(self.e1brief("status", self.tonight.root, "--json").stdout)
        return {problem["code"]: problem["message"] for problem in status["problems"]}


class UnderServe(UnderCron):
    def catch_up(self):
        if "serve" not in self.cluster.processes:
            self.cluster.start("serve")
        moment = now()
        wait_for(lambda: (scan := self.cluster.ask(last_scan)) and scan.covers(moment), "a scan", 90)
        # The scheduler looks at the clock right after each beat, and a second scan comes after that.
        moment = now()
        wait_for(lambda: self._has_beaten_since(moment), "the scheduler", 60)
        moment = now() + dt.timedelta(seconds=1)
        wait_for(lambda: self.cluster.ask(last_scan).covers(moment), "another scan", 60)
        wait_for(lambda: all(job.task == "draft" for job in self.cluster.ask(jobs, pending=True)), "work", 90)

    def restart(self):
        self.cluster.stop("serve")
        self.cluster.start("serve")

    def _has_beaten_since(self, moment):
        return any(beat.role == "scheduler" and beat.at > moment for beat in self.cluster.ask(all_heartbeats))


@pytest.fixture(params=[UnderCron, UnderServe], ids=["run", "serve"])
def operated(request, tonight, cluster, e1brief):
    """Import `tonight` and `cluster` too. Mark the test as slow."""
    tonight.tables = "[service]\nsettle_seconds = 0.2\nrescan_seconds = 0.3\n"
    tonight.save()
    return request.param(tonight, cluster, e1brief)


def notices(brief):
    return {notice["code"]: notice["text"] for notice in brief["notices"]}
