"""Deciding days from notes given as text, through the real reader and the real decision path."""

import datetime as dt
import hashlib

from e1brief.pipeline.decide import decide
from e1brief.pipeline.notes.note import read_note
from e1brief.schemas.document import DocumentFile, Snapshot
from e1brief.schemas.settings import Settings
from e1brief.schemas.stories import State
from e1brief.workers.days.inputs import build_inputs
from e1brief.workers.days.notes import make_note
from e1brief.workers.workspace.side_files import SideFiles

FIRST_DAY = dt.date(2026, 3, 2)
TOPICS = {
    "storage": {
        "document": "knowledge/storage.md",
        "description": "Storage engines for databases: compaction, write-ahead logs, indexes, caching",
        "keywords": [
            "storage engine",
            "LSM tree",
            "compaction",
            "write-ahead log",
            "bloom filter",
            "PebbleDB",
            "存储引擎",
        ],
    },
    "network": {"document": "knowledge/network.md", "keywords": ["congestion control", "packet loss"]},
}
DOCUMENT = """\
# Storage

## Contents

- Compaction, write-ahead log, bloom filter

## Writing

### Compaction

Compaction merges the sorted runs of an LSM tree, trading write amplification for read cost.
PebbleDB runs compaction in the background.

- TierMerge merges runs lazily: https://arxiv.org/abs/2501.00100
- **RunFold** (预备级): folds small runs early

### Write-ahead log

The write-ahead log makes a commit durable. Group commit shares one fsync between transactions.

- WalShip v1.2 copies the log to a replica
- QuietLog

## Reading

### Bloom filters

A bloom filter spares a point lookup the runs that cannot hold its key, at a false positive rate.
"""


def entry(title, url, text):
    link = f"\n\nSource: {url}" if url else ""
    return f"## {title}{link}\n\n{text}\n\n"


def paper(name, number, subject="Compaction for an LSM Tree Storage Engine", more="", gain="2.4x"):
    return entry(
        f"{name}: {subject}",
        f"https://arxiv.org/abs/2603.{number:05}",
        f"We propose {name}, which rethinks {subject.lower()} in a storage engine. "
        f"It improves write throughput by {gain} over the baseline on three workloads. {more}",
    )


class Days:
    """One topic, night after night. Each call is the next day."""

    def __init__(self, document=DOCUMENT, **settings):
        self.settings = Settings.model_validate({"language": "en", "topics": TOPICS} | settings)
        self.document = document
        self.state = State()
        self.day = FIRST_DAY

    def note(self, text, name="jay/digest", day=None):
        agent, _, stem = name.partition("/")
        data = text.encode()
        return make_note(
            f"inbox/{agent}/{day or self.day}-{stem}.md",
            hashlib.sha256(data).hexdigest(),
            len(data),
            read_note(data, self.settings.cues),
            self.settings,
            first_seen=None,
            modified=dt.datetime(2026, 1, 1, tzinfo=dt.UTC),
        )

    def inputs(self, *texts, corrections=()):
        notes = [self.note(f"# Daily digest\n\n{text}", f"jay/digest{n}") for n, text in enumerate(texts)]
        path = self.settings.topics["storage"].document
        document = Snapshot(path=path, files=(DocumentFile(path=path, text=self.document),))
        side_files = SideFiles(cards=None, queue=None, corrections=tuple(corrections), notices=())
        return build_inputs(
            self.settings, "storage", self.day, notes=notes, document=document, side_files=side_files
        )

    def __call__(self, *texts, corrections=()):
        brief, self.state = decide(self.state, self.inputs(*texts, corrections=corrections))
        self.day += dt.timedelta(days=1)
        return brief


def fate(brief, words):
    """The verdict or the reason of the one story whose title or link holds these words."""
    stories = [(one, one.verdict) for one in brief.increments] + [
        (one, one.reason) for one in brief.passed_over
    ]
    [found] = [end for one, end in stories if words in f"{one.title} {one.url}"]
    return found
