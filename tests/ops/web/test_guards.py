import os

import pytest

from e1brief.ops.web.address import listen
from e1brief.ops.web.routes import own_or_home
from e1brief.schemas.errors import E1briefError, UsageError
from tests.support.briefs import DOCUMENT, NOTE
from tests.support.pages import dom, press, texts
from tests.support.shelves import SETTINGS, put

BRIEF = "/briefs/storage/2026-03-10"
PIN = "//button[@name='pin']"
TOKEN = "a-long-and-secret-token"
PRIVATE = "not for readers"


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "localhost.example"])
def test_any_address_but_loopback_is_refused_without_a_token_before_it_is_bound(host, monkeypatch):
    monkeypatch.setattr("socket.create_server", lambda *_, **__: pytest.fail("it was bound"))
    with pytest.raises(UsageError, match="set E1BRIEF_TOKEN"):
        listen(host, 0)


def test_a_taken_port_is_named():
    with listen("127.0.0.1", 0) as first, pytest.raises(E1briefError, match="already in use"):
        listen("127.0.0.1", first.getsockname()[1])


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:9", 200), ("[::1]:9", 200), ("other.example", 403), ("127.0.0.1.example", 403), ("[", 403)],
)
def test_without_a_token_only_loopback_names_are_answered(client, host, status):
    assert client.get(BRIEF, headers={"host": host}).status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "https://other.example"},
        {"origin": "null"},
        {"origin": "http://127.0.0.1:9"},
        {"sec-fetch-site": "same-site"},
    ],
)
def test_an_action_from_another_site_changes_nothing(client, root, headers):
    assert press(client, dom(client.get(BRIEF)), PIN, **headers).status_code == 403
    assert not (root / "corrections.txt").exists()


@pytest.mark.parametrize("action", [f"{BRIEF}/corrections", "/corrections/undo", "/operations/retry"])
def test_an_action_needs_the_key_of_our_own_form(client, root, action):
    fields = {"pin": "x", "action": "pin", "target": "x", "letter": "all", "key": "é"}
    assert client.post(action, data=fields).status_code == 403
    assert client.get(action, params=fields).status_code == 405
    assert not (root / "corrections.txt").exists()


def test_with_a_token_nothing_of_the_workspace_is_served_without_it(root, open_page, monkeypatch):
    monkeypatch.setenv("E1BRIEF_TOKEN", TOKEN)
    client = open_page(root)
    for path in (
        "/",
        BRIEF,
        f"{BRIEF}.json",
        f"{BRIEF}/source/{NOTE}",
        "/search?q=a",
        "/metrics",
        "/status.json",
        "/feeds/storage.atom",
    ):
        for given in ("", "Bearer ", "Bearer wrong", "Basic !", "Basic /w=="):
            assert client.get(path, headers={"authorization": given}).status_code == 401
        assert (
            client.get(path, headers={"authorization": f"Bearer {TOKEN}", "host": "any.example"}).status_code
            == 200
        )
    refused = client.get("/feeds/storage.atom")
    assert refused.headers["www-authenticate"].startswith("Basic")
    assert client.app.state.shared.guard.form_key not in refused.text
    assert client.get("/feeds/storage.atom", auth=("reader", TOKEN)).status_code == 200
    assert client.get("/healthz").json() == {"status": "ok"}


def test_signing_in_leads_back_to_the_page_and_outlasts_a_restart(root, open_page, monkeypatch):
    monkeypatch.setenv("E1BRIEF_TOKEN", TOKEN)
    client, restarted = open_page(root), open_page(root)
    form = dict(dom(client.get(BRIEF), 401).forms[0].form_values())
    assert client.post("/sign-in", data=form | {"token": "wrong"}).status_code == 401
    answer = client.post("/sign-in", data=form | {"token": TOKEN})
    assert answer.headers["location"] == BRIEF
    assert TOKEN not in answer.headers["set-cookie"]
    restarted.cookies = client.cookies
    assert press(restarted, dom(client.get(BRIEF)), PIN, origin="http://127.0.0.1:8731").status_code == 303


@pytest.mark.parametrize(
    "address", ["//other.example", "/\\other.example", "https://other.example", "/\t/x", ""]
)
def test_a_reader_is_never_sent_back_to_another_site(address):
    assert own_or_home(address) == "/"


def test_no_file_is_served_but_notes_and_the_document(client, root):
    outside = put(root.parent, "outside.md", PRIVATE)
    put(root, "e1brief.toml", f"# {PRIVATE}\n{SETTINGS}")
    plain = ["private.md", "inbox/.git/a.md", "inbox/jay/a.key", "knowledge/other.md", "inbox2/a.md"]
    for path in plain:
        put(root, path, PRIVATE)
    links = {
        "out.md": outside,
        "settings.md": root / "e1brief.toml",
        "private.md": root / "private.md",
        "up": root,
        "loop.md": "loop.md",
    }
    for name, target in links.items():
        (root / "inbox" / name).symlink_to(target)
    os.mkfifo(root / "inbox" / "pipe.md")
    spelt = [
        "e1brief.toml",
        "inbox/%2e%2e/private.md",
        "inbox%2f..%2f..%2foutside.md",
        str(outside),
        "inbox/a%00.md",
        "inbox/" + "a" * 300 + ".md",
        "inbox/%5Cx80.md",
    ]
    for path in (*plain, *spelt, *(f"inbox/{name}" for name in (*links, "up/private.md", "pipe.md"))):
        answer = client.get(f"{BRIEF}/source/{path}")
        assert (path, answer.status_code, PRIVATE in answer.text) == (path, 404, False)
    assert [client.get(f"{BRIEF}/source/{path}").status_code for path in (NOTE, DOCUMENT)] == [200, 200]


def test_a_cited_note_is_shown_without_its_comments(client, root):
    (root / "inbox" / "later.md").write_text(f"Shown. %% {PRIVATE} %%\n<!--\n{PRIVATE}\n-->\nAlso shown.\n")
    page = client.get(f"{BRIEF}/source/inbox/later.md").text
    assert ("Also shown." in page, PRIVATE in page) == (True, False)


def test_requests_past_the_limits_are_refused_with_the_limit(client):
    refusals = [
        (client.get("/search?q=" + "a" * 9_000), 414, "8192 bytes"),
        (client.get("/search?q=" + "a" * 501), 400, "500 characters"),
        (client.post("/sign-in", data={"token": "a" * 20_000}), 413, "16384 bytes"),
        (client.post("/sign-in", content=iter([b"token=a"])), 411, "state its length"),
    ]
    for answer, status, limit in refusals:
        assert limit in texts(dom(answer, status), "//main")[0]
        assert "default-src 'none'" in answer.headers["content-security-policy"]


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/nowhere", 404),
        ("/docs", 404),
        ("/briefs/nosuch", 404),
        ("/briefs/storage/2026-02-30", 404),
        ("/briefs/storage/9999-12-31", 404),
        ("/briefs/storage?before=x", 400),
        (f"/briefs/storage/0001-01-01/source/{DOCUMENT}", 404),
        (f"{BRIEF}/passed-over/nosuch", 404),
        (f"{BRIEF}/source/{NOTE}?lines=x", 400),
        (f"{BRIEF}/source/{NOTE}?lines=999999999-1&start={'9' * 30}", 200),
        ("/search?q=%ff%00(%5C&topic=%ff&lang=xx", 200),
        ("/operations?period=1y", 400),
        ("/feeds/nosuch.atom", 404),
    ],
)
def test_a_wrong_address_gets_a_page_not_a_crash(client, path, status):
    assert texts(dom(client.get(path), status), "//h1")
