import tomllib
from typing import get_args

import pytest

from e1brief.ops.scaffold.settings import settings_text
from e1brief.schemas.errors import UsageError
from e1brief.schemas.settings import Settings
from e1brief.schemas.settings.sources import SourceKind
from e1brief.workers.outside.sources.opml import import_opml
from e1brief.workers.workspace.settings import open_workspace
from tests.support.services import Scouted

OPML = """<?xml version="1.0" encoding="UTF-8"?><opml version="2.0"><head><title>Mine</title></head><body>
<outline text="Folder">
  <outline text="博客 &quot;one&quot;&#10;[[sources]]" xmlUrl="https://one.example/feed?a=1&amp;b=2"/>
  <outline title="Two" xmlUrl="https://two.example/?feed=rss&copy=1&x=2"></outline>
</outline>
<outline text="Known" xmlUrl="https://known.example/feed"/>
<outline text="Local" xmlUrl="file:///feed.xml"/>
</body></opml>"""


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ({"kind": "rss"}, "kind"),
        ({"kind": "feed"}, "a feed needs a `url`"),
        ({"kind": "github-releases"}, "needs `repo"),
        ({"kind": "feed", "url": "blog.example/feed"}, "http://"),
        ({"kind": "arxiv", "inbox": "../out"}, "inbox"),
        ({"kind": "arxiv", "backfill_days": -1}, "backfill_days"),
        ({"kind": "arxiv", "repo": "acme/store"}, "a setting of github-releases"),
        ({"kind": "feed", "url": "https://blog.example", "timezone": "Beijing"}, "time zone"),
    ],
)
def test_a_wrong_source_is_refused_with_its_cause(tmp_path, source, message):
    with pytest.raises(UsageError, match=message):
        Scouted(tmp_path, source)


def test_the_starter_set_is_valid_and_shows_every_kind():
    text = settings_text({}, timezone="UTC", language="en", feeds=(), starter=True)
    sources = Settings.model_validate(tomllib.loads(text)).sources
    assert {source.kind for source in sources} == set(get_args(SourceKind))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_opml_appends_the_new_feeds_once(tmp_path, encoding):
    scouted = Scouted(tmp_path, {"kind": "feed", "url": "https://known.example/feed"})
    before, file = (tmp_path / "e1brief.toml").read_bytes(), tmp_path / "feeds.opml"
    file.write_text(OPML, encoding=encoding)

    first = import_opml(scouted.workspace, file, "spark")
    second = import_opml(open_workspace(tmp_path), file, "spark")

    assert (first.present, [feed.name for feed in first.refused], second.added) == (1, ["Local"], [])
    assert (tmp_path / "e1brief.toml").read_bytes().startswith(before)
    assert [(one.name, one.url, one.inbox) for one in open_workspace(tmp_path).settings.sources[1:]] == [
        ('博客 "one" [[sources]]', "https://one.example/feed?a=1&b=2", "spark"),
        ("Two", "https://two.example/?feed=rss&copy=1&x=2", "spark"),
    ]


@pytest.mark.parametrize(("name", "message"), [("e1brief.toml", "not OPML"), ("absent.opml", "no such file")])
def test_what_is_not_opml_is_refused(tmp_path, name, message):
    with pytest.raises(UsageError, match=message):
        import_opml(Scouted(tmp_path).workspace, tmp_path / name, "jay")
