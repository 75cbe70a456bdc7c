import datetime as dt
import sqlite3
from contextlib import closing
from functools import partial

import pytest

from e1brief.ops.browse.previews import PIPELINE, Previews
from e1brief.ops.browse.search import MOST_APPEARANCES, StoryIndex
from e1brief.ops.example import FIRST_DAY
from e1brief.pipeline.windows import day_of
from e1brief.schemas.base import Cite
from e1brief.schemas.errors import E1briefError, UsageError
from e1brief.workers.clock import now
from e1brief.workers.days.archive import Archive
from e1brief.workers.ledger.connection import open_ledger
from e1brief.workers.ledger.drafts import store_draft
from e1brief.workers.ledger.heartbeats import beat
from e1brief.workers.workspace.settings import open_workspace
from tests.support.briefs import DAY, a_brief, a_passed_over, a_point, an_increment
from tests.support.example import copy_example
from tests.support.shelves import put, shelve


def day(number):
    return DAY + dt.timedelta(number)


@pytest.fixture
def search(storage):
    told = an_increment(1, points=[a_point("写放大降低 40%，尾延迟不变。")])
    others = [a_passed_over(1, "off_topic", title="日志压缩的 100% 真相"), a_passed_over(2, "minor")]
    shelve(storage.root, a_brief(increments=[told], passed_over=others))
    return partial(StoryIndex(Previews()).search, storage)


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("压缩", ["arxiv:2602.00001"]),
        ("尾延迟 TIER1", ["arxiv:2603.00001"]),
        ("ｔｉｅｒ１", ["arxiv:2603.00001"]),
        ("eviction page", ["arxiv:2602.00002"]),
        ("https://arxiv.org/pdf/2603.00001v3", ["arxiv:2603.00001"]),
        ("arxiv.org", ["arxiv:2603.00001", "arxiv:2602.00002", "arxiv:2602.00001"]),
        ("100%", ["arxiv:2602.00001"]),
        ("压缩 tier1", []),
        ("t_er1", []),
        ("' OR 1=1 -- \0 \udcff", []),
        ("  ", []),
    ],
)
def test_stories_are_found_by_words_of_either_language_or_by_link(search, query, found):
    assert [story.key for story in search(query)] == found


def test_history_follows_a_story_through_a_change_of_key_but_not_to_its_siblings(storage, search):
    def release(tag, **more):
        return {
            "key": f"github:a/b@{tag}",
            "keys": (f"github:a/b@{tag}", "github:a/b"),
            "title": f"Ba {tag}",
        } | more

    shelve(storage.root, a_brief(date=day(1), passed_over=[a_passed_over(1, "overflow", **release("v1"))]))
    paper = an_increment(7, **release("v1", key="arxiv:2603.00007", title="论文"))
    shelve(
        storage.root,
        a_brief(date=day(2), increments=[paper], passed_over=[a_passed_over(1, "minor", **release("v2"))]),
    )
    [story] = search("ba v1")
    assert [(seen.date, seen.fate, seen.increment) for seen in story.appearances] == [
        (day(2), "new", 1),
        (day(1), "overflow", None),
    ]


def test_a_long_history_keeps_the_day_when_the_story_was_told(storage, search):
    again = a_passed_over(1, "reported", key="arxiv:2603.00001")
    for number in range(1, 21):
        shelve(storage.root, a_brief(0, date=day(number), passed_over=[again]))
    [story] = search("2603.00001")
    assert (len(story.appearances), story.omitted) == (MOST_APPEARANCES, 21 - MOST_APPEARANCES)
    assert (story.appearances[0].date, story.appearances[-1].fate) == (day(20), "new")


def test_a_revision_replaces_its_day_and_a_topic_narrows_the_search(storage, search):
    assert search("压缩")
    shelve(storage.root, a_brief(1, revision=2), "-r2")
    shelve(storage.root, a_brief(2, topic="other-topic"))
    assert not search("压缩")
    assert [len(search("tier", topic)) for topic in (None, "storage", "other-topic")] == [2, 1, 2]
    assert len(search("tier", limit=1)) == 1


def test_the_running_pipelines_draft_is_searched_too(storage, search):
    with open_ledger(storage.root) as ledger, ledger.writing() as db:
        store_draft(db, a_brief(2, date=day_of(now(), storage.settings)))
        for role in PIPELINE:
            beat(db, role)
    assert [seen.draft for seen in search("tier1")[0].appearances] == [True, False]


def test_a_damaged_brief_hides_no_other_and_names_itself_when_opened(storage, search):
    put(storage.root, f".e1brief/briefs/{day(1)}-storage-e1prep.json", '{"topic": ')
    put(storage.root, ".e1brief/briefs/2026-13-45-storage-e1prep.json", "{}")
    assert search("tier1")
    with pytest.raises(E1briefError, match=r"2026-03-11-storage-e1prep\.json is not a brief"):
        Archive(storage.root).load(Archive(storage.root).find("storage", day(1)))


def test_words_that_a_revision_took_out_no_longer_find_the_story(storage, search):
    assert search("尾延迟")
    shelve(storage.root, a_brief(increments=[an_increment(1)], revision=2), "-r2")
    assert (len(search("tier1")), search("尾延迟")) == (1, [])


def test_a_kept_index_opens_only_the_briefs_that_are_new(storage, search, tmp_path_factory, monkeypatch):
    file, opened, load = tmp_path_factory.mktemp("index") / "search.db", [], Archive.load
    assert StoryIndex(Previews(), file).search(storage, "tier") == search("tier")
    shelve(storage.root, a_brief(2, topic="other-topic"))
    monkeypatch.setattr(
        Archive, "load", lambda self, stored: opened.append(stored.topic) or load(self, stored)
    )
    assert len(StoryIndex(Previews(), file).search(storage, "tier", "other-topic")) == 2
    assert len(StoryIndex(Previews(), file).search(storage, "tier", "other-topic")) == 2
    assert opened == ["other-topic"]


def test_a_kept_index_of_other_code_is_replaced_and_a_damaged_one_is_named(storage, search, tmp_path_factory):
    file = tmp_path_factory.mktemp("index") / "search.db"
    with closing(sqlite3.connect(file)) as db:
        db.execute("CREATE TABLE day (other)")
    assert StoryIndex(Previews(), file).search(storage, "tier1") == search("tier1")

    file.write_bytes(b"not a database" * 100)
    index = StoryIndex(Previews(), file)
    with pytest.raises(E1briefError, match="the search index failed: file is not a database"):
        index.search(storage, "tier1")
    assert index.search(storage, "tier1") == search("tier1")


def test_an_enormous_query_is_refused(search):
    with pytest.raises(UsageError, match="500 characters"):
        search("a " * 300)


def test_a_history_leaves_out_the_topics_that_the_story_does_not_belong_to(storage, search):
    beside = a_passed_over(1, "adjacent", key="arxiv:2603.00001")
    shelve(storage.root, a_brief(0, topic="other-topic", passed_over=[beside]))
    assert [seen.topic for seen in search("2603.00001")[0].appearances] == ["storage"]
    assert [seen.fate for seen in search("2603.00001", "other-topic")[0].appearances] == ["adjacent"]


def test_days_without_a_brief_are_searched_until_they_have_one(tmp_path):
    workspace = open_workspace(copy_example(tmp_path))
    search = partial(StoryIndex(Previews()).search, workspace, "FairSlot", "inference")
    told = search()[0].appearances[-1]
    assert (told.date, told.fate, told.draft) == (FIRST_DAY, "new", True)
    shelve(tmp_path, a_brief(0, topic="inference", date=FIRST_DAY))
    assert FIRST_DAY not in [seen.date for story in search() for seen in story.appearances]


def test_a_note_for_tonight_is_found_with_no_service_running(tonight):
    tonight.drop(0)
    workspace = open_workspace(tonight.root)
    search = partial(StoryIndex(Previews()).search, workspace, "MarmotKV")
    assert search() == []
    tonight.write(
        f"inbox/jay/{tonight.day}-new.md",
        "## MarmotKV\n\nhttps://arxiv.org/abs/2609.90999\n\nIt evicts the KV cache by page.",
    )
    assert {(seen.date, seen.draft) for seen in search()[0].appearances} == {(tonight.day, True)}


def test_a_day_that_cannot_be_replayed_hides_no_brief(storage, search):
    put(storage.root, f"inbox/jay/{day(1)}-note.md", "text")
    (storage.root / "knowledge/storage.md").write_bytes(bytes(range(256)) * 50)
    assert search("tier1")


def test_stories_are_found_in_any_script(storage, search):
    titles = {
        "СЖАТИЕ": "Сжатие журнала",
        "압축": "로그를 압축하기",
        "ログ": "ログの圧縮",
        "réseau": "Re\u0301seau lent",
    }
    others = [a_passed_over(n, "minor", title=title) for n, title in enumerate(titles.values(), 11)]
    shelve(storage.root, a_brief(date=day(1), passed_over=others))
    assert {query: [story.title for story in search(query)] for query in titles} == {
        query: [title] for query, title in titles.items()
    }


def test_stories_that_a_revision_parts_again_have_two_histories(storage, search):
    first, second = an_increment(5), an_increment(6)
    joined = first.model_copy(update={"keys": (first.key, second.key)})
    shelve(storage.root, a_brief(date=day(1), increments=[joined]))
    assert [story.key for story in search(second.key)] == [first.key]
    shelve(storage.root, a_brief(date=day(1), increments=[first, second], revision=2))
    [story] = search(second.key)
    assert [seen.key for seen in story.appearances] == [second.key]


def test_without_a_ledger_a_word_taken_out_of_a_note_is_no_longer_found(storage, search):
    path = f"inbox/jay/{day(1)}-lunch.md"
    put(storage.root, path, "The door code is quokka.")
    story = a_passed_over(9, "off_topic", sources=[Cite(path=path, lines=(1, 1))])
    shelve(storage.root, a_brief(date=day(1), passed_over=[story]))
    assert search("quokka")
    put(storage.root, path, "The door is open.")
    assert search("quokka") == []
