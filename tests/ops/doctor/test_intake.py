import datetime as dt

import pytest

from e1brief.ops.doctor import examine
from e1brief.ops.doctor.intake import check_keywords, check_sources
from e1brief.workers.ledger.connection import open_ledger
from e1brief.workers.ledger.sources import PollRecord, SourceState, record_poll
from e1brief.workers.outside.sources.source import configured_sources
from e1brief.workers.workspace.settings import open_workspace
from tests.support.days import entry, paper
from tests.support.services import Scouted, ago
from tests.support.shelves import put

DOCUMENT = "# Storage\n\n## Compaction\n\nZoned namespaces help compaction. Zoned namespaces need a log.\n"
OFF_THE_EDGE = {
    "Zoned namespaces reach phones": "Handset makers will ship them next spring, a trade body said.",
    "Why cameras want zoned namespaces": "Film crews record all day, and their cards wear out.",
    "Sourdough in winter": "Bakers warm the dough overnight, and it rises well.",
    "Baking sourdough at altitude": "Thin air dries a loaf, so add water to the flour.",
}


def with_keywords(root, *keywords):
    put(root, "e1brief.toml", f"[topics.storage]\nkeywords = {list(keywords)}\n")
    return open_workspace(root)


def test_a_phrase_of_the_document_that_titles_missed_stories_is_suggested_until_it_is_added(tmp_path):
    subject = "Compaction for an LSM Tree on Zoned Namespaces"
    posts = [
        entry(title, f"https://blog.example/{at}", text)
        for at, (title, text) in enumerate(OFF_THE_EDGE.items())
    ]
    put(tmp_path, "knowledge/storage.md", DOCUMENT)
    put(tmp_path, "inbox/jay/2026-03-10-papers.md", paper("Quokka", 1, subject) + paper("Numbat", 2, subject))
    put(tmp_path, "inbox/jay/2026-03-08-posts.md", "".join(posts))
    with_keywords(tmp_path, "compaction", "LSM tree")

    [found] = [each for each in examine(tmp_path) if each.check == "keywords"]

    assert (found.level, found.exit_code) == ("warning", 0)
    assert "titles of 4 stories, but 2 fell outside" in found.text
    assert 'add "Zoned namespaces" to `keywords` under [topics.storage]' in found.remedy
    [after] = check_keywords(with_keywords(tmp_path, "compaction", "LSM tree", "zoned namespace"))
    assert (after.level, after.text) == ("ok", "storage: the week up to 2026-03-10 shows none to be missing")


def test_without_notes_nothing_is_said_of_keywords(tmp_path):
    assert list(check_keywords(with_keywords(tmp_path, "compaction"))) == []


@pytest.mark.parametrize(
    ("polls", "error", "said"),
    [
        ({40: 3, 30: 0, 0: 0}, None, "https://blog.example/feed (Basalt) has given nothing for 4 weeks"),
        ({22: 0, 0: 0}, "HTTP 404", "has given nothing for 3 weeks, and its last poll failed: HTTP 404"),
        ({40: 0, 20: 1, 19: 0, 0: 0}, None, None),
        ({40: 0, 0: 1}, None, None),
        ({50: 3, 0: 0}, None, None),
        ({50: 0, 49: 0}, None, None),
        ({}, None, None),
    ],
)
def test_a_source_is_named_after_three_weeks_of_polls_without_an_entry(tmp_path, polls, error, said):
    table = {"kind": "feed", "url": "https://blog.example/feed?key=secret", "name": "Basalt"}
    workspace, today = Scouted(tmp_path, table).workspace, ago(0)
    [source] = configured_sources(workspace.settings)
    with open_ledger(tmp_path) as ledger, ledger.writing() as db:
        for days_ago, entries in polls.items():
            at = today - dt.timedelta(days=days_ago)
            state = SourceState(source.id, at, at, at, 0, error, {})
            record_poll(db, state, PollRecord(source.id, at, entries, error))

    texts = [each.text for each in check_sources(workspace)]

    assert [text.endswith(said) and "secret" not in text for text in texts] == ([True] if said else [])
