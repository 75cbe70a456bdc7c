"""A month of nights under cron, in which everyday accidents strike at random and overlap."""

import datetime as dt
import json
import os
import random
import shutil
from collections import defaultdict
from contextlib import suppress

from e1brief.ops.status.cron import note_run
from e1brief.schemas.errors import E1briefError
from e1brief.workers.service.once import run_once
from e1brief.workers.workspace.settings import workspace_in_force
from tests.support import ledger_accidents, saves
from tests.support.days import DOCUMENT, TOPICS, entry
from tests.support.nights import SYLLABLES

DAY = dt.timedelta(days=1)
KNOWN = "https://arxiv.org/abs/2501.00100"
"""The document has this paper from the start."""
SAVED = (
    lambda text: text.replace("\n", "\r\n").encode(),
    lambda text: text.encode("utf-8-sig"),
    lambda text: text.replace("\n", " \n").encode(),
)
ACCIDENTS = []


def accident(steps):
    """Register a generator. It runs to its first `yield` by day, and one step further each day after."""
    ACCIDENTS.append(steps)
    return steps


class Month:
    def __init__(self, root, clock, seed):
        self.root, self.aside, self.clock = root / "workspace", root / "aside", clock
        self.chance, self.day = random.Random(seed), dt.datetime.now(dt.UTC).date() + DAY
        self.names, self.inbox = ["storage"], self.root / "inbox"
        self.stories, self.user_lines, self.diary, self.under_way = {}, DOCUMENT.splitlines(), [], {}
        self.document = self.root / "knowledge/storage.md"
        self.document.parent.mkdir(parents=True)
        self.aside.mkdir()
        self.document.write_text(DOCUMENT, encoding="utf-8")
        self.save_settings()

    def save_settings(self):
        *former, name = self.names
        topic = TOPICS["storage"] | {"auto_apply": True} | ({"formerly": former} if former else {})
        lines = "".join(f"{key} = {json.dumps(value)}\n" for key, value in topic.items())
        top = 'timezone = "Etc/GMT+1"\nlanguage = "en"\ncutoff = "20:00"\n'
        text = f"{top}[topics.{name}]\n{lines}[service]\nsettle_seconds = 0\n"
        (self.root / "e1brief.toml").write_text(text, encoding="utf-8")

    def live(self, accidents=()):
        """Spend a day: notes arrive, cron may run at noon, these accidents begin, and cron runs at night."""
        self.write_note(self.day)
        if self.chance.random() < 0.25:
            self.run(hour=12)
        for name, steps in list(self.under_way.items()):
            if next(steps, "over") == "over":
                del self.under_way[name]
        for each in accidents:
            if each.__name__ not in self.under_way:
                self.diary.append(f"{self.day} {each.__name__}")
                self.under_way[each.__name__] = steps = each(self)
                next(steps, None)
        line = f"The editor's own remark of {self.day}."
        moment = self.chance.choice(list(saves.MOMENTS))
        how = self.chance.choice([saves.save_in_place, saves.save_by_renaming])
        with saves.saving(self.document, f"\n{line}\n".encode(), moment, how) as saved:
            self.run(hour=21.1)
        self.user_lines += [line] * len(saved)
        self.day += DAY

    def run(self, hour, days_ahead=0):
        """The hour is in UTC, where the cutoff is at 21:00."""
        midnight = dt.datetime.combine(self.day + days_ahead * DAY, dt.time(), dt.UTC)
        self.clock.set(midnight + dt.timedelta(hours=hour))
        try:
            note_run(self.root)
            failures = [job.error for job in run_once(workspace_in_force(self.root)).failures]
        except E1briefError as error:
            failures = [str(error)]
        self.diary += [f"{self.day} {hour} failed: {failure}" for failure in failures]

    def write_note(self, day):
        agent, number = self.chance.choice(["jay", "tom"]), len(self.stories)
        file = self.inbox / agent / f"{day}T0900-digest-{number}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        repeat = self.chance.choice([*self.stories.values(), self._paper("TierMerge", KNOWN)])
        file.write_text(f"# Digest\n\n{self.story()}{self.story()}{repeat}", encoding="utf-8")
        return file

    def story(self):
        url = f"https://arxiv.org/abs/2603.{len(self.stories) + 1:05}"
        self.stories[url] = self._paper(self._words(2).title().replace(" ", ""), url)
        return self.stories[url]

    def notes(self):
        return sorted(self.inbox.glob("*/*digest*"))

    def some_days(self):
        for _ in range(self.chance.randint(1, 4)):
            yield

    def read_briefs(self):
        found = defaultdict(list)
        for file in sorted(self.root.glob(".e1brief/briefs/*.json")):
            brief = json.loads(file.read_text(encoding="utf-8"))
            found[brief["date"]].append(brief)
        return found

    def _paper(self, name, url):
        return entry(
            f"{name}: {self._words(4)} for LSM Tree Compaction",
            url,
            f"We propose {name}, a storage engine with {self._words(20)}. It improves write throughput.",
        )

    def _words(self, count):
        return " ".join("".join(self.chance.choices(SYLLABLES, k=3)) for _ in range(count))


@accident
def settings_away(month):
    file = month.root / "e1brief.toml"
    start = file.read_bytes()[: month.chance.choice([0, 15, 23])]
    file.unlink() if month.chance.random() < 0.5 else file.write_bytes(start)
    yield from month.some_days()
    month.save_settings()


@accident
def document_away(month):
    away = month.document.rename(month.aside / "document.md")
    yield from month.some_days()
    assert not month.document.exists(), "a stub was written in the document's place"
    away.rename(month.document)


@accident
def inbox_away(month):
    """The agents go on writing where it is now, and a sync tool brings it all back."""
    month.write_note(month.day - DAY)
    month.run(hour=13)
    month.inbox = month.inbox.rename(month.aside / "inbox")
    yield from month.some_days()
    shutil.copytree(month.inbox, month.root / "inbox", dirs_exist_ok=True)
    shutil.rmtree(month.inbox)
    month.inbox = month.root / "inbox"


@accident
def folder_moved_or_copied(month):
    source, target = month.chance.choice(month.notes()).parent, month.inbox / f"papers-{month.day}"
    month.chance.choice([shutil.move, shutil.copytree])(source, target)
    yield


@accident
def notes_saved_again(month):
    for file in month.notes():
        file.write_bytes(month.chance.choice(SAVED)(file.read_text(encoding="utf-8-sig")))
    yield


@accident
def note_edited(month):
    file = month.chance.choice(month.notes())
    file.write_text(file.read_text(encoding="utf-8-sig") + month.story(), encoding="utf-8")
    yield


@accident
def late_and_old_notes(month):
    for days in (1, 9):
        month.write_note(month.day - days * DAY)
    yield


@accident
def note_dated_ahead(month):
    month.write_note(month.day + 36 * 365 * DAY)
    yield


@accident
def file_times_skewed(month):
    later = dt.datetime.combine(month.day + 2 * DAY, dt.time(), dt.UTC).timestamp()
    os.utime(month.write_note(month.day), (later, later))
    yield


@accident
def topic_renamed(month):
    month.names.append(f"storage-{len(month.names)}")
    if "settings_away" not in month.under_way:
        month.save_settings()
    yield


@accident
def ledger_corrupt(month):
    ledger_accidents.corrupt(month.root)
    yield from month.some_days()
    with suppress(FileNotFoundError):
        ledger_accidents.move_away(month.root)


@accident
def ledger_deleted(month):
    with suppress(FileNotFoundError):
        ledger_accidents.delete(month.root)
    yield


@accident
def ledger_restored(month):
    if "ledger_corrupt" not in month.under_way and (month.root / ".e1brief/ledger.db").exists():
        backup = ledger_accidents.make_backup(month.root, month.aside / f"{month.day}.db")
        yield from month.some_days()
        month.write_note(month.day - DAY)
        ledger_accidents.restore(month.root, backup)


@accident
def clock_ahead(month):
    month.run(hour=14, days_ahead=5)
    yield


@accident
def clock_stepped_back(month):
    """Cron runs just after the cutoff, and then once more before it."""
    month.run(hour=21.5)
    month.run(hour=20.5)
    month.write_note(month.day)
    yield
