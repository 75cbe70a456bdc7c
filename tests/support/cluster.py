"""Starts, watches and kills the pipeline's real processes."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
import sqlalchemy as sa

from e1brief.workers.clock import now
from e1brief.workers.days.progress import progress_of
from e1brief.workers.ledger.backlog import ROLES
from e1brief.workers.ledger.connection import Ledger
from e1brief.workers.ledger.heartbeats import roles_alive
from e1brief.workers.ledger.notes import current_notes
from e1brief.workers.ledger.tables import work
from e1brief.workers.ledger.work import jobs
from tests.support.servers import wait_for
from tests.support.tonight import TOPIC

PROJECT = Path(__file__).resolve().parents[2]
STANDING_PROCESSES = 2
"""The main process of `serve` and the watcher."""


class Cluster:
    def __init__(self, root, folder):
        self.root, self.folder = root, folder
        self.env = {"FAULTS": str(folder)}
        self.processes = {}
        self.ledger = Ledger(sa.URL.create("sqlite", database=str(root / ".e1brief" / "ledger.db")))
        self._started = []

    def use_database(self, url):
        self.env["E1BRIEF_DATABASE_URL"] = url
        self.ledger = Ledger(sa.make_url(url.replace("postgresql:", "postgresql+psycopg:")))

    def start(self, *names, root=None, port=0):
        """Each name is `serve`, `run`, `watch`, `scheduler` or a role. `stephen-2` is a second stephen."""
        for name in names:
            kind = name.partition("-")[0]
            command = ["worker", "--role", kind] if kind in ROLES else [kind]
            options = ["--port", str(port)] if kind == "serve" else []
            self.launch(
                name, [sys.executable, "-m", "tests.support.faulty", *command, root or self.root, *options]
            )

    def launch(self, name, command):
        with (self.folder / f"{name}.log").open("ab") as log:
            self.processes[name] = subprocess.Popen(
                command,
                stdout=log,
                stderr=log,
                env=os.environ | self.env,
                cwd=PROJECT,
                start_new_session=True,
            )
        self._started.append(self.processes[name])

    def kill(self, name):
        """Only the process itself: its children have to notice."""
        self.processes[name].kill()
        self.processes[name].wait()

    def end_leases(self, *roles):
        """Spare a test the wait for the leases of processes that it has killed."""
        with self.ledger.writing() as db:
            db.execute(work.update().where(work.c.state == "running", work.c.role.in_(roles)), {"due": now()})

    def stop(self, name):
        self.processes[name].terminate()
        return self.processes[name].wait(60)

    def family(self, name):
        """The live processes that descend from this one, itself included."""
        found = []
        for stat in Path("/proc").glob("[0-9]*/stat"):
            with suppress(OSError):
                state, _, _, session = stat.read_text().rpartition(")")[2].split()[:4]
                if int(session) == self.processes[name].pid and state != "Z":
                    found.append(int(stat.parent.name))
        return found

    def log(self, name):
        return (self.folder / f"{name}.log").read_text(encoding="utf-8")

    def events(self, name):
        return [json.loads(line) for line in self.log(name).splitlines()]

    def page_url(self):
        return next(event["url"] for event in self.events("serve") if event["event"] == "serving the page")

    def plant(self, fault, text=""):
        """See `faulty.py`."""
        (self.folder / "planted").write_text(text)
        (self.folder / "planted").rename(self.folder / fault)

    def lift(self, fault):
        (self.folder / fault).unlink()

    def struck(self, fault):
        """The processes in which it has struck."""
        record = self.folder / f"{fault}-struck"
        return record.read_text().split() if record.exists() else []

    def ask(self, query, *arguments, **keywords):
        if not self._has_ledger():
            return None
        with self.ledger.reading() as db:
            return query(db, *arguments, **keywords)

    def _has_ledger(self):
        """The processes under test are to create it."""
        return (not self.ledger.file or self.ledger.file.exists()) and self.ledger.schema()

    def await_roles(self, *roles, topic=TOPIC):
        wanted = set(roles or (*ROLES, "watcher"))
        wait_for(lambda: wanted <= (self.ask(roles_alive) or set()), f"{wanted} to beat")
        wait_for(lambda: self.ask(progress_of, topic), "the first start")

    def await_taken(self, paths):
        wait_for(lambda: set(paths) <= {note.path for note in self.ask(current_notes)}, "the watcher", 60)

    def await_staged(self, paths):
        """A minute is what the pipeline may take to resume after any fault."""
        self.await_taken(paths)
        wait_for(lambda: not self.ask(jobs, pending=True, on_notes=True), "the notes' stages", 60)

    def await_rest(self):
        """Wait until `serve` has no work, no worker and no page."""
        wait_for(
            lambda: not self.ask(jobs, pending=True) and len(self.family("serve")) == STANDING_PROCESSES,
            "the workers to end",
        )

    def close(self):
        for process in self._started:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        self.ledger.close()


@pytest.fixture
def cluster(tonight, tmp_path_factory):
    """On the `tonight` workspace: import that fixture too."""
    started = Cluster(tonight.root, tmp_path_factory.mktemp("cluster"))
    yield started
    started.close()
    for name in started.processes:
        sys.stdout.write(f"--- {name}\n{started.log(name)[-3000:]}\n")
