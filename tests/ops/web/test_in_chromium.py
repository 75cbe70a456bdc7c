"""The page as a reader meets it: the real command, in a real browser."""

import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from e1brief.ops.example import FIRST_DAY
from e1brief.pipeline.document.read import read_document
from e1brief.pipeline.phrases import say
from e1brief.pipeline.text.cues import NO_CUES
from e1brief.workers.workspace.documents import read_snapshot
from e1brief.workers.workspace.settings import open_workspace
from tests.support.example import copy_example
from tests.support.pages import start_web
from tests.support.servers import require_program
from tests.support.tonight import TOPIC

pytestmark = pytest.mark.slow

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
TOKEN = "a-long-and-secret-token"
HOSTILE = """\
## KV cache eviction for LLM serving <img src=x onerror="document.title='run'">

https://arxiv.org/abs/2609.99999

Our KV cache policy raises LLM inference throughput by 2.4× &lt;script&gt;run()&lt;/script&gt; on one GPU.

<script>document.title='run'</script>
"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        expect.set_options(timeout=60_000)
        yield playwright.chromium.launch(executable_path=require_program("chromium"), args=OFFLINE)


@pytest.fixture
def visit(browser, cluster, tonight):
    """Opens a page on tonight's notes. It must load nothing from elsewhere, and break no policy."""
    tonight.drop()
    tonight.write(f"inbox/jay/{tonight.day}T1000-hostile.md", "\n" * 200 + HOSTILE + "\n" * 200)
    complaints = []

    def open_page(path, **options):
        base = start_web(cluster)
        page = browser.new_page(base_url=base, **options)
        page.set_default_timeout(60_000)
        page.on("console", lambda said: "status of 4" in said.text or complaints.append(said.text))
        page.on("request", lambda asked: "//127.0.0.1:" in asked.url or complaints.append(asked.url))
        page.goto(path)
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert complaints == []


def test_an_editor_signs_in_checks_a_claim_and_drops_the_story(visit, cluster, tonight):
    cluster.env["E1BRIEF_TOKEN"] = TOKEN
    page = visit(f"/tonight/{TOPIC}")
    page.get_by_label("E1BRIEF_TOKEN").fill(TOKEN)
    page.get_by_role("button", name="Sign in").click()
    story = page.locator(".increment", has_text="2609.99999")
    story.locator(".field-points a").first.click()
    expect(page.locator(".cited")).to_contain_text("throughput by 2.4×")
    expect(page.locator(".cited")).to_be_in_viewport()
    expect(page.locator(".lines")).to_contain_text("<script>document.title='run'</script>")
    assert page.locator("main img, script").count() == 0

    page.locator(".back a").click()
    expect(story).to_be_in_viewport()
    story.get_by_role("button", name="Drop").click()
    expect(page.locator("#corrections")).to_contain_text("KV cache eviction")
    expect(story).to_have_count(0)
    assert "drop arxiv:2609.99999" in (tonight.root / "corrections.txt").read_text(encoding="utf-8")
    page.locator(".bar").get_by_role("button", name="Undo").click()
    expect(story).to_have_count(1)
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("E1BRIEF_TOKEN")).to_be_visible()
    assert cluster.stop("web") == 0
    assert TOKEN not in cluster.log("web")


def test_a_form_on_another_site_is_refused_even_with_the_right_key(visit, tonight):
    page = visit(f"/tonight/{TOPIC}")
    form = page.evaluate("() => { correct.action = correct.action; return correct.outerHTML }")

    class OtherSite(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(f'{form}<button form="correct" name="drop" value="x">Go</button>'.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), OtherSite) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{other.server_port}/")
        page.get_by_role("button").click()
        expect(page.locator("main")).to_contain_text("Actions from other sites are refused")
        other.shutdown()
    assert not (tonight.root / "corrections.txt").exists()


def test_every_page_fits_a_phone_in_both_languages_and_follows_its_colours(visit, tonight):
    page = visit("/", viewport={"width": 360, "height": 740})
    day = f"/briefs/{TOPIC}/{tonight.day}"
    paths = [
        "/",
        day,
        f"{day}/passed-over/off_topic",
        f"{day}/filing",
        f"{day}/source/knowledge/inference.md",
        "/search",
        "/operations",
    ]
    backgrounds = set()
    for language, colours in (("zh", "dark"), ("en", "light")):
        page.emulate_media(color_scheme=colours)
        for path in paths:
            assert page.goto(f"{path}?lang={language}").ok
            width, spoken = page.evaluate(
                "[document.documentElement.scrollWidth, document.documentElement.lang]"
            )
            assert (path, width, spoken) == (path, 360, language)
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2


@pytest.mark.parametrize(("width", "language"), [(1280, "en"), (1280, "zh"), (360, "en"), (360, "zh")])
def test_a_night_is_corrected_filed_corrected_again_and_undone(visit, tonight, width, language):
    def click(within, phrase):
        label = say(language, phrase)
        within.get_by_role("button", name=label, exact=True).or_(
            within.get_by_role("link", name=label)
        ).first.click()
        page.wait_for_load_state()
        assert page.evaluate("document.documentElement.scrollWidth") == width

    def reword(number, title, section=None):
        click(page.locator(f"#increment-{number}"), "review.edit")
        page.locator("#title").fill(title)
        if section:
            page.locator("select").select_option(
                page.locator("option", has_text=section).get_attribute("value")
            )
        click(page, "review.save")
        expect(page.locator(f"#increment-{number} h3")).to_have_text(title)
        expect(page.locator(f"#increment-{number} h3")).to_be_in_viewport()

    def file(phrase):
        click(page, "review.to_filing")
        click(page, phrase)
        expect(page.locator("#filed")).to_have_text(say(language, "review.filed"))
        told = page.request.get(f"{day}.json").json()["increments"]
        read = read_document(read_snapshot(open_workspace(tonight.root), TOPIC), NO_CUES)
        entries = {
            one.keys[0]: (one.title, section.title)
            for section in read.sections
            for one in read.entries
            if one.filed and section.path == one.path and section.line <= one.lines[0] <= section.end
        }
        assert sorted(one.keys[0] for one in read.entries if one.filed) == sorted(one["key"] for one in told)
        return [entries[one["key"]] for one in told]

    shutil.copytree(
        copy_example(tonight.root.parent / "example") / "inbox", tonight.root / "inbox", dirs_exist_ok=True
    )
    day, document = f"/briefs/{TOPIC}/{FIRST_DAY}", tonight.root / "knowledge" / "inference.md"
    before = document.read_bytes()
    page = visit(f"{day}?lang={language}", viewport={"width": width, "height": 740})
    assert page.locator(".kicker").first.bounding_box()["height"] < 30
    dropped, _, replaced, *_ = page.locator(".increment h3").all_inner_texts()
    click(page.locator("#increment-1"), "web.drop")
    page.locator(".reasons a[href$='off_topic']").click()
    click(page.locator(".reading"), "review.bring_in")
    swapped = page.locator("h1").inner_text()
    click(page.locator("#arrange li", has_text=replaced), "review.swap")
    expect(page.locator("#increment-2 h3")).to_have_text(swapped)
    reword(1, "My title", "3.3")
    assert file("review.publish_and_file")[0] == ("My title", "3.3 多副本路由")
    assert not any(title[:8] in document.read_text("utf-8") for title in (dropped, replaced))

    click(page, "review.back")
    click(page.locator("#increment-2"), "web.drop")
    reword(1, "A better title", "2.2")
    expect(page.locator("#filed")).to_have_text(say(language, "review.out_of_line"))
    expect(page.locator(".bar .last")).to_contain_text(say(language, "review.pending"))
    assert file("review.reissue_and_file")[0] == ("A better title", "2.2 权重量化")
    assert not any(title[:8] in document.read_text("utf-8") for title in ("My title", swapped))
    click(page, "review.unfile")
    expect(page.locator("#filed")).to_have_text(say(language, "review.unfiled"))
    assert document.read_bytes() == before
