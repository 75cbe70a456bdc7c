import csv

import pytest

from e1brief.pipeline.links.identity import key_of
from e1brief.pipeline.notes.note import read_note
from e1brief.pipeline.text.cues import NO_CUES

pytestmark = pytest.mark.slow


def test_worthy_stories_are_the_main_links_of_items_with_their_own_text(shared, corpus):
    readings = [read_note(path.read_bytes(), NO_CUES) for path in sorted(corpus.glob("inbox/*/*"))]
    assert not [reading.error for reading in readings if reading.error]
    told = {
        item.keys[0]
        for reading in readings
        for item in reading.items
        if item.keys and not item.roundup and any(passage.role == "body" for passage in item.passages)
    }
    with (shared / "eval" / "inference-week1.tsv").open(encoding="utf-8") as file:
        rows = [
            row for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE) if row["grade"] >= "2"
        ]
    found = [
        any(
            (key if key.startswith("arxiv:") else key_of(f"https://{key}")) in told
            for key in row["keys"].split()
        )
        for row in rows
    ]
    assert sum(found) >= 0.97 * len(found)
