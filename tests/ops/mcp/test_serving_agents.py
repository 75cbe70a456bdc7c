import datetime as dt
import json
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from e1brief.ops.example import FIRST_DAY, LAST_DAY
from tests.support.example import copy_example

pytestmark = pytest.mark.slow
NOTE = """# Reading

## MarmotKV: Paged KV Cache Eviction for LLM Serving

https://arxiv.org/abs/2609.90999

MarmotKV evicts the KV cache by page during LLM inference and raises serving throughput by 2.1× on 8×H100.
"""


@pytest.fixture(scope="module")
def root(tmp_path_factory, e1brief):
    root = copy_example(tmp_path_factory.mktemp("ws"))
    # The cutoff lies half a day away, so that no test runs across it.
    cutoff = dt.datetime.now(dt.timezone(dt.timedelta(hours=8))) + dt.timedelta(hours=12)
    done = e1brief("replay", root, "--date", FIRST_DAY, "--topic", "inference", "--publish")
    assert done.returncode == 0, done.stderr
    settings = root / "e1brief.toml"
    settings.write_bytes(settings.read_bytes().replace(b'"22:00"', f'"{cutoff:%H:%M}"'.encode()))
    return root


@contextmanager
def serving(root, *options):
    """The SDK's client on the real command, over stdio."""
    command = StdioServerParameters(
        command=str(Path(sys.executable).with_name("e1brief")), args=["mcp", str(root), *options]
    )
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(command)) as client:
        yield portal, client


@pytest.fixture(scope="module")
def session(root):
    with serving(root) as opened:
        yield opened


@pytest.fixture(scope="module")
def call(session):
    portal, client = session

    def call(tool, refused=False, **arguments):
        result = portal.call(client.call_tool, tool, arguments)
        assert result.is_error == refused, result.content
        return result.structured_content or result.content[0].text

    return call


@pytest.fixture(scope="module")
def told(call):
    return json.loads(call("read_brief", topic="inference", format="json"))["increments"][0]


def test_the_tools_that_write_say_so(session):
    portal, client = session
    tools = portal.call(client.list_tools).tools
    assert len(tools) == 12
    assert [tool.name for tool in tools if not tool.annotations.read_only_hint] == [
        "submit_note",
        "submit_edit",
        "correct",
    ]


@pytest.mark.parametrize("query", ["https://arxiv.org/pdf/2607.90058v3", "2607.90058", "SplitHarbor"])
def test_what_the_document_holds_is_covered_and_placed(call, root, query):
    place = call("check_covered", query=query)["places"][0]
    assert (place["topic"], place["within"], place["standing"]) == ("inference", "document", "preparatory")
    assert "SplitHarbor" in (root / place["path"]).read_text("utf-8").split("\n")[place["lines"][0] - 1]


def test_what_a_brief_told_is_covered_and_a_stranger_is_not(call, told):
    places = call("check_covered", query=told["url"], topic="inference")["places"]
    assert f"inbox/tom/{FIRST_DAY}-inference-e1prep.md" in [place["path"] for place in places]
    assert call("check_covered", query="arXiv:2609.90998") == {"covered": False, "places": []}


def test_words_that_the_document_contains_are_covered(call):
    assert call("check_covered", query="Tail latency", topic="inference")["places"][0]["lines"] == [41, 41]


def test_an_agent_is_taken_through_a_night(call, session, root):
    portal, client = session
    assert "read_dossier" in portal.call(client.get_prompt, "edit_tonight").messages[0].content.text
    day = {"topic": "inference", "date": str(FIRST_DAY)}
    key = json.loads(call("read_dossier", **day))["candidates"][0]["key"]
    heading = call("read_outline", **day)["sections"][2]
    assert call("read_section", path=heading["path"], line=heading["line"], **day)["passages"]
    assert call("submit_edit", edit={"by": "model", "select": [key]}, **day) == {"refused": []}
    call("correct", action="drop", target=key, **day)
    [refusal] = call("submit_edit", edit={"by": "model", "select": [key]}, **day)["refused"]
    (root / "corrections.txt").unlink()
    assert refusal["reason"] == "dropped"


def test_an_agent_files_a_brief_only_where_that_is_allowed(call, tmp_path):
    day = {"topic": "inference", "date": str(FIRST_DAY)}
    assert "Unknown tool" in call("file_brief", refused=True, **day)
    document = copy_example(tmp_path) / "knowledge/inference.md"
    before = document.read_text("utf-8")
    with serving(tmp_path, "--allow-filing") as (portal, client):
        planned = portal.call(client.call_tool, "file_brief", day | {"dry_run": True}).structured_content
        assert document.read_text("utf-8") == before
        filed = portal.call(client.call_tool, "file_brief", day).structured_content
    added = [line[1:] for line in filed["diff"].splitlines() if line[:1] == "+" and line[:3] != "+++"]
    assert filed["diff"] == planned["diff"]
    assert set(document.read_text("utf-8").splitlines()) >= set(added) > set()
    assert "filed at knowledge/inference.md" in filed["report"][0]


def test_a_submitted_note_is_stored_once_and_reaches_tonights_draft(call, root):
    receipt = call("submit_note", agent="scout", title="../Marmot KV!", text=NOTE)
    assert call("submit_note", agent="scout", text=NOTE) == receipt
    [file] = (root / "inbox/scout").iterdir()
    assert (file, file.read_text("utf-8")) == (root / receipt["path"], NOTE)
    draft = json.loads(call("read_draft", topic="inference", format="json"))
    assert draft["date"] == receipt["date"]
    assert receipt["path"] in [note["path"] for note in draft["notes"]]
    assert call("search_stories", query="MarmotKV")["stories"][0]["appearances"][0]["draft"]


@pytest.mark.parametrize("agent", ["..", "../knowledge", "a/b", ".hidden", "", "linked", "a\0b"])
def test_a_note_goes_into_an_inbox_only(call, root, agent):
    if agent == "linked":
        (root / "inbox/linked").symlink_to(root / "knowledge")
    before = sorted(root.rglob("*.md"))
    assert "inbox/" in call("submit_note", refused=True, agent=agent, text=NOTE)
    assert sorted(root.rglob("*.md")) == before
    (root / "inbox/linked").unlink(missing_ok=True)


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("submit_note", {"text": " "}, "empty"),
        ("submit_note", {"text": "x" * 4_000_001}, "at most 4000000"),
        ("check_covered", {"query": "x" * 20_001}, "at most 20000"),
        ("check_covered", {"query": "x", "topic": "../nope"}, "nope"),
        ("read_brief", {}, "give a topic"),
        ("read_brief", {"topic": "inference", "date": "2020-01-01"}, f"the latest is of {FIRST_DAY}"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause_and_the_server_goes_on(call, tool, arguments, cause):
    assert cause in call(tool, refused=True, **arguments)
    assert call("status")


def test_a_brief_is_read_searched_and_audited(call, root, told):
    text = call("read_brief", topic="inference", date=str(FIRST_DAY))
    assert text == (root / f"inbox/tom/{FIRST_DAY}-inference-e1prep.md").read_text("utf-8")
    assert call("search_stories", query=told["url"])["stories"][0]["title"] == told["title"]
    assert call("audit_draft", text=text)["passed"]
    assert not call("audit_draft", text=text.replace("### 增量 1", "### 附注"))["passed"]
    assert "mark" in call("submit_note", refused=True, text=text)


def test_a_draft_that_tells_a_known_story_as_new_is_caught(call):
    text = call("read_brief", topic="inference", date=str(FIRST_DAY))
    again = call("audit_draft", text=text.replace(str(FIRST_DAY), str(LAST_DAY)))
    assert again["topic"] == "inference"
    assert "not_new" in {finding["code"] for finding in again["findings"]}


def test_broken_settings_leave_the_last_good_ones_in_force(call, root):
    settings = root / "e1brief.toml"
    good = settings.read_bytes()
    settings.write_bytes(b"cutof = 1")
    try:
        assert "cutof" in call("status")["settings_error"]
        assert call("check_covered", query="SplitHarbor")["covered"]
    finally:
        settings.write_bytes(good)
