"""A workspace whose window is open now, with the example's notes dated into it."""

import datetime as dt
import json
import re
import shutil
from zoneinfo import ZoneInfo

import pytest

from e1brief.pipeline.notes.note import read_note
from e1brief.pipeline.text.cues import NO_CUES
from e1brief.workers.jobs.runner import drain
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.ledger.connection import open_ledger
from e1brief.workers.roles.intake.scanner import Scanner
from e1brief.workers.roles.tasks import handlers_of
from e1brief.workers.workspace.settings import open_workspace
from tests.support.example import copy_example

DAY = dt.timedelta(days=1)
TOPIC = "inference"


class Tonight:
    """Its zone is one where it is afternoon, so that no test meets midnight or an unplanned cutoff."""

    def __init__(self, root):
        self.root = copy_example(root)
        self.zone = ZoneInfo(f"Etc/GMT{(dt.datetime.now(dt.UTC).hour - 15 + 12) % 24 - 12:+d}")
        self.day = dt.datetime.now(self.zone).date()
        self.texts = [
            file.read_text(encoding="utf-8")
            for file in sorted((root / "inbox").glob("*/*"))
            if "e1prep" not in file.name and read_note(file.read_bytes(), NO_CUES).status == "read"
        ]
        shutil.rmtree(root / "inbox")
        (root / "inbox").mkdir()
        settings = (root / "e1brief.toml").read_text(encoding="utf-8")
        self._topic = re.search(rf"\[topics\.{TOPIC}\].*?\n\n", settings, re.DOTALL)[0]
        self.cutoff, self.top, self.tables = "22:00", "", ""
        self.save()

    def save(self):
        top = f'timezone = "{self.zone.key}"\nlanguage = "en"\ncutoff = "{self.cutoff}"\n{self.top}\n'
        (self.root / "e1brief.toml").write_text(top + self._topic + self.tables, encoding="utf-8")

    def close(self, seconds=0):
        """Move the cutoff to this many seconds from now."""
        self.cutoff = f"{dt.datetime.now(self.zone) + dt.timedelta(seconds=seconds):%H:%M:%S}"
        self.save()

    def drop(self, *numbers, day=None, agent="jay"):
        """Write these of the example's notes, or all of them. Returns their paths."""
        paths = []
        for number in numbers or range(len(self.texts)):
            paths.append(f"inbox/{agent}/{day or self.day}T09{number:02}-note-{number}.md")
            self.write(paths[-1], self.texts[number])
        return paths

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text, encoding="utf-8")

    def markdown(self, day=None):
        return self.root / "inbox" / "tom" / f"{day or self.day}-{TOPIC}-e1prep.md"

    def brief(self, day=None):
        """The published JSON, once the Markdown is there."""
        if not self.markdown(day).exists():
            return None
        file = self.root / ".e1brief" / "briefs" / self.markdown(day).with_suffix(".json").name
        return json.loads(file.read_text(encoding="utf-8"))

    def published(self):
        """Every file that bears a brief's name, drafts and duplicates included."""
        return sorted(file.name for file in self.root.glob("inbox/*/*e1prep*"))

    def replayed(self, e1brief):
        """Today's brief by `replay`, on a copy that has neither the ledger nor anything derived."""
        copy, out = self.root.with_name("copy"), self.root.with_name("out")
        shutil.copytree(self.root, copy, ignore=shutil.ignore_patterns(".e1brief", self.markdown().name))
        result = e1brief("replay", copy, "--date", self.day, "--out", out)
        assert result.returncode == 0, result.stderr
        return json.loads(next(out.glob("*.json")).read_text(encoding="utf-8"))


def statuses(brief):
    return {note["path"]: note["status"] for note in brief["notes"]}


@pytest.fixture
def tonight(tmp_path):
    return Tonight(tmp_path / "workspace")


@pytest.fixture
def site(tonight):
    """The pipeline in this process, with files taken at once. Import `tonight` too."""
    tonight.tables = "[service]\nsettle_seconds = 0\n"
    tonight.save()
    with open_ledger(tonight.root) as ledger:
        yield Runtime(tonight.root, ledger, handlers_of, alone=True, last_good=open_workspace(tonight.root))


def take(site):
    """Scan, and do all the work that may start."""
    Scanner().scan(site)
    drain(site)
