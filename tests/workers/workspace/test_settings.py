import datetime as dt
from pathlib import Path

import pytest

from e1brief.schemas.errors import UsageError
from e1brief.workers.workspace.settings import open_workspace

TOPIC = '[topics.serving]\ndescription = "推理引擎与显存管理"\n'


def opened(folder, text):
    (folder / "e1brief.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return open_workspace(folder)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_settings_are_read_however_they_were_saved(tmp_path, encoding, line_end):
    text = f'cutoff = "21:30"\n{TOPIC}'.replace("\n", line_end)
    settings = opened(tmp_path, text.encode(encoding)).settings
    assert (settings.cutoff, settings.topics["serving"].description) == (
        dt.time(21, 30),
        "推理引擎与显存管理",
    )


@pytest.mark.parametrize("written", ['"09:05:07"', '"9:05:07"', "09:05:07", '"０９：０５：０７"'])
def test_a_cutoff_may_have_seconds(tmp_path, written):
    assert opened(tmp_path, f"cutoff = {written}\n{TOPIC}").settings.cutoff == dt.time(9, 5, 7)


def test_without_settings_each_entry_of_knowledge_is_a_topic(tmp_path):
    for path in (
        "rag.md",
        "rag/figure.png",
        "Agent Notes/1.md",
        "推理.TXT",
        ".DS_Store",
        "rag.md~",
        "logo.png",
    ):
        (tmp_path / "knowledge" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "knowledge" / path).touch()
    assert {name: topic.document for name, topic in open_workspace(tmp_path).settings.topics.items()} == {
        "Agent Notes": "knowledge/Agent Notes",
        "rag": "knowledge/rag.md",
        "推理": "knowledge/推理.TXT",
    }


def test_a_topics_document_defaults_to_its_entry_of_knowledge(tmp_path):
    (tmp_path / "knowledge" / "chapters").mkdir(parents=True)
    topics = opened(
        tmp_path, "[topics.chapters]\n[topics.new]\n[topics.win]\ndocument = './docs\\a.md'"
    ).settings.topics
    assert [topic.document for topic in topics.values()] == [
        "knowledge/chapters",
        "knowledge/new.md",
        "docs/a.md",
    ]


def test_a_low_maximum_lowers_the_default_minimum(tmp_path):
    assert opened(tmp_path, f"max_increments = 2\n{TOPIC}").settings.min_increments == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('cutof = "22:00"', 'unknown setting "cutof"; did you mean "cutoff"?'),
        ("[topics.a]\nkeyword = []", 'unknown setting "topics.a.keyword"; did you mean "keywords"?'),
        ("[topics.topics]\nownr = 'a'", 'did you mean "owner"?'),
        ("[picking]\nworthy_scor = 2", 'did you mean "worthy_score"?'),
        ("[[sources]]\nknd = 'feed'", 'unknown setting "sources[1].knd"; did you mean "kind"?'),
        ("[topics.a]\nwindow = 'sliding'", "it belongs at the top of the file"),
        ("[sources]\nkind = 'arxiv'", "must be written [[sources]]"),
        ('cutoff = "25:00"', 'cutoff: must be "HH:MM" or "HH:MM:SS"'),
        ("cutoff = 2200", 'cutoff: must be "HH:MM"'),
        ("cutoff = 22:00", "text and times go in quotes"),
        ("language = “zh”", "use plain quotes"),
        ("language: zh", "write `name = value`"),
        ("[topics.推理]", "goes in quotes"),
        ('timezone = "Asia/Shangai"', 'unknown time zone "Asia/Shangai"; use a name such as "Asia/Shanghai"'),
        ('timezone = "Asia"', "unknown time zone"),
        ('window = "daily"', "window: must be 'sliding' or 'since-document'"),
        ("min_increments = 9", "min_increments (9) is above max_increments (8)"),
        ("max_increments = true", "max_increments: must be a whole number"),
        ("topics = ['a']", "topics: must be a table"),
        ("[topics.a]\nkeywords = 'x'", "topics.a.keywords: must be a list"),
        ("[topics.'../a']\ndocument = 'a.md'", "becomes part of a file name"),
        ("[topics.a]\nowner = '../..'", "topics.a.owner: becomes part of a file name"),
        ("[topics.a]\ndocument = '../a.md'", "topics.a.document: must be a path inside the workspace"),
        ("[topics.a]\ndocument = '/a.md'", "must be a path inside the workspace"),
        ("[cues]\nno_such_cue = ['x']", 'unknown cue "no_such_cue"'),
        ("x = " + "[" * 5000, "too deeply nested"),
        (b"\x89PNG", "cannot be read"),
        ("", "has no topic"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_is_named_in_one_line(tmp_path, text, message):
    with pytest.raises(UsageError) as raised:
        opened(tmp_path, text)
    assert message in str(raised.value)
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize(
    "line", ['uri = "https://example.org/s3cret"', "url = https://example.org/s3cret", 'url = ["s3cret"]']
)
def test_a_mistake_beside_a_secret_does_not_repeat_it(tmp_path, line):
    with pytest.raises(UsageError) as raised:
        opened(tmp_path, f'{TOPIC}[[deliveries]]\nkind = "feishu"\n{line}')
    assert "s3cret" not in str(raised.value)


def test_an_unknown_topic_gets_a_suggestion(tmp_path):
    with pytest.raises(UsageError, match='unknown topic "servng"; did you mean "serving"'):
        opened(tmp_path, TOPIC).topics("servng")


def test_the_settings_of_the_first_version_still_open():
    settings = open_workspace(Path(__file__).parents[2] / "samples" / "workspace-0.1").settings
    assert (settings.cutoff, settings.window, settings.max_increments) == (
        dt.time(22, 0, 30),
        "since-document",
        6,
    )
    assert (settings.sources[0].backfill_days, settings.deliveries[0].kind) == (2, "feishu")
