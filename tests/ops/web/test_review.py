"""The editor's night on the page: correct, look at the diff, file."""

import json

import pytest

from e1brief.ops.example import FIRST_DAY, LAST_DAY
from e1brief.pipeline.phrases import say
from e1brief.workers.days.replay import replay
from e1brief.workers.roles.publishing.reissue import reissue
from e1brief.workers.workspace.settings import open_workspace
from tests.support.example import copy_example
from tests.support.pages import dom, press, texts
from tests.support.shelves import put

DAY = f"/briefs/inference/{FIRST_DAY}"
TITLES = "//section[@class='increment']//h3"
CHANGES = "//*[@id='corrections']//p[@class='muted']"
SAVE = "//button[@class='primary']"


class Editor:
    def __init__(self, client, day=DAY):
        self.client, self.day = client, day

    def open(self, path=""):
        return dom(self.client.get(self.day + path))

    def titles(self):
        return [title.split(":")[0].split("：")[0] for title in texts(self.open(), TITLES)]

    def on(self, number, button):
        return press(self.client, self.open(), f"//*[@id='increment-{number}']//button[{button}]")

    def form(self, number):
        return dom(self.client.get(self.open().xpath(f"//*[@id='increment-{number}']//a[.='Edit']/@href")[0]))

    def passed_over(self):
        link = self.open("/passed-over/off_topic").xpath("//a[.='Swap in…']/@href")[0]
        return dom(self.client.get(link))

    def undo(self, number):
        return press(self.client, self.open(), f"(//*[@id='corrections']//button)[{number}]")


@pytest.fixture
def root(tmp_path):
    copy_example(tmp_path)
    configure(tmp_path, "")
    return tmp_path


def configure(root, setting):
    text = (root / "e1brief.toml").read_text("utf-8").replace('language = "zh"', 'language = "en"')
    put(root, "e1brief.toml", f"{setting}\n{text}")


def publish(root):
    workspace = open_workspace(root)
    reissue(workspace, next(replay(workspace, ["inference"], FIRST_DAY, FIRST_DAY)))


@pytest.fixture
def editor(client):
    return Editor(client)


def test_a_swap_a_reorder_and_a_drop_are_undone_in_any_order(editor):
    first, second, third, fourth = before = editor.titles()
    form = editor.passed_over()
    assert (
        press(editor.client, form, "(//button[.='Replace'])[2]").headers["location"].endswith("#increment-2")
    )
    swapped = editor.titles()[1]
    assert editor.on(4, ".='↑'").headers["location"].endswith("#increment-3")
    editor.on(1, "@name='drop'")
    assert editor.titles() == [swapped, fourth, third]
    assert [one.removeprefix("in force ")[:10] for one in texts(editor.open(), CHANGES)] == [
        "Dropped",
        "Swapped in",
        "Reordered",
    ]
    assert not editor.client.get(f"{DAY}.json").json()["notices"]
    editor.undo(2)
    assert editor.titles() == [second, fourth, third]
    editor.undo(1)
    assert editor.titles() == [first, second, fourth, third]
    editor.undo(1)
    assert editor.titles() == before


@pytest.mark.parametrize(("button", "field"), [("Merge", "urls"), ("Bundle", "bundled")])
def test_an_increment_is_merged_or_bundled_with_another(editor, button, field):
    before = editor.client.get(f"{DAY}.json").json()["increments"]
    for _ in range(2):
        press(editor.client, editor.form(2), f"//button[.='{button}']")
    after = editor.client.get(f"{DAY}.json").json()["increments"]
    assert len(after) == len(before) - 2
    assert all(one["url"] in json.dumps(after[0][field]) for one in before[1:3])


def test_points_are_reworded_removed_and_taken_from_the_source_and_a_section_is_proposed(editor):
    form = editor.form(1)
    points, other = texts(form, "//textarea[@name='point']"), texts(form, "//details//label/span")[0]
    chapter = form.xpath("//option[contains(., '3. 调度')]/@value")[0]
    typed = {
        "point": ["My < words", *points[1:]],
        "remove": "1",
        "take": "0",
        "elsewhere": chapter,
        "new": "Mine",
    }
    assert press(editor.client, form, SAVE, typed).status_code == 303
    told = editor.client.get(f"{DAY}.json").json()["increments"][0]
    assert [one["text"] for one in told["points"]] == ["My < words", *points[2:], other]
    assert [one["by"] for one in told["points"]][:: len(points) - 1] == ["editor", "e1brief"]
    assert (told["section"]["title"], told["section"]["new"]) == ("3. 调度", "Mine")
    assert texts(editor.open("/filing"), "//ins[contains(., 'Mine')]") == ["### 3.4 Mine"]


def test_a_figure_that_the_source_lacks_is_refused_and_the_typed_words_stay(editor, root):
    answer = dom(press(editor.client, editor.form(1), SAVE, {"title": "It is 977% faster"}), 422)
    assert "a figure that its source lacks" in texts(answer, "//*[@role='alert']")[0]
    assert texts(answer, "//textarea[@name='title']") == ["It is 977% faster"]
    assert not (root / "edits").exists()


def test_two_editors_do_not_overwrite_each_other_unnoticed(editor):
    page, same, other = editor.open(), editor.form(1), editor.form(2)
    press(editor.client, editor.form(1), SAVE, {"title": "Theirs"})
    refusal = dom(press(editor.client, page, "//*[@id='increment-1']//button[.='↓']"), 409)
    assert refusal.xpath("//main//a/@href") == [DAY]
    answer = dom(press(editor.client, same, SAVE, {"title": "Mine"}), 409)
    assert (texts(answer, "//q"), texts(answer, "//textarea[@name='title']")) == (["Mine"], ["Theirs"])
    press(editor.client, other, SAVE, {"title": "Another"})
    assert editor.titles()[:2] == ["Theirs", "Another"]


def test_the_filing_page_says_whether_the_entries_still_match_the_brief(editor):
    def state():
        return texts(editor.open("/filing"), "//*[@id='filed']")

    assert state() == [say("en", "review.unfiled")]
    press(editor.client, editor.open("/filing"), SAVE)
    assert state() == [say("en", "review.filed")]
    editor.on(1, "@name='drop'")
    assert state() == [say("en", "review.out_of_line")]


def test_search_follows_a_pending_retitle_and_its_undoing(editor, root):
    def found():
        return texts(dom(editor.client.get("/search?q=marmalade")), "//section[@class='card result']/h2")

    publish(root)
    assert found() == []
    press(editor.client, editor.form(1), SAVE, {"title": "Marmalade"})
    assert found() == ["Marmalade"]
    editor.undo(1)
    assert found() == []


def test_a_change_to_a_published_brief_is_pending_until_the_reissue(editor, root):
    publish(root)
    before = editor.titles()
    editor.on(1, "@name='drop'")
    assert (editor.titles(), texts(editor.open(), CHANGES)) == (before[1:], ["pending Dropped"])
    assert len(editor.client.get(f"{DAY}.json").json()["increments"]) == len(before)
    press(editor.client, editor.open("/filing"), "//button[.='Reissue only']")
    assert editor.client.get(f"{DAY}.json").json()["revision"] == 2
    assert texts(editor.open(), f"{CHANGES} | //*[@id='filed']") == ["in force Dropped", "Not filed"]
    editor.undo(1)
    assert (editor.titles(), texts(editor.open(), CHANGES)) == (before, ["undone, pending Dropped"])


def test_nothing_is_filed_that_the_diff_did_not_show(editor, root):
    before, diff = (root / "knowledge/inference.md").read_bytes(), editor.open("/filing")
    press(editor.client, editor.form(1), SAVE, {"title": "Meanwhile"})
    assert "Meanwhile" in dom(press(editor.client, diff, SAVE), 409).text_content()
    assert (root / "knowledge/inference.md").read_bytes() == before


def test_undoing_a_filing_refuses_to_lose_the_authors_edit(editor, root):
    press(editor.client, editor.open("/filing"), SAVE)
    document = root / "knowledge/inference.md"
    document.write_bytes(edited := document.read_bytes() + b"\nMine.\n")
    refusal = dom(press(editor.client, editor.open("/filing"), "//button[.='Undo filing']"), 409)
    assert ("would lose" in refusal.text_content(), document.read_bytes()) == (True, edited)


def test_a_doubt_is_resolved_where_it_stands(client):
    editor = Editor(client, f"/briefs/inference/{LAST_DAY}")
    ids = texts(editor.open(), "//*[@id='checks']//td//*[@class='code']")
    assert press(client, editor.open(), "//button[@name='resolve']").headers["location"].endswith("#checks")
    assert ids[0] not in editor.open().get_element_by_id("checks").text_content()
    editor.undo(1)
    assert texts(editor.open(), "//*[@id='checks']//td//*[@class='code']") == ids


def test_a_pin_says_what_it_displaces_and_one_too_many_is_refused(root, open_page):
    configure(root, "max_increments = 1")
    editor = Editor(open_page(root))
    [first] = editor.titles()
    press(editor.client, editor.open("/passed-over/off_topic"), "//button[@name='pin']")
    assert texts(editor.open(), CHANGES) == [f"in force Pinned, in place of “{first}”"]
    assert editor.open().get_element_by_id("increment-1").text_content().count("pinned by the editor") == 1
    refusal = dom(press(editor.client, editor.open(), "//*[@id='near-misses']//button[@name='pin']"), 422)
    assert "every place is pinned" in refusal.text_content()


def test_a_link_with_a_space_can_be_pinned(root, open_page):
    note = "## [Sourdough at altitude](<https://bread.example/high up.pdf>)\n\nDough rises 40% faster.\n"
    put(root, f"inbox/jay/{FIRST_DAY}T1000-bread.md", note)
    editor = Editor(open_page(root))
    press(editor.client, editor.open("/passed-over/off_topic"), "//li[contains(., 'Sourdough')]//button")
    assert "Sourdough at altitude" in editor.titles()


def test_undo_leaves_the_same_line_of_another_topic(editor, root):
    put(root, "corrections.txt", "drop 2609.90112\ndrop 2609.90112 topic=agent\n")
    editor.undo(1)
    assert (root / "corrections.txt").read_text() == "drop 2609.90112 topic=agent\n"


def test_an_open_pages_buttons_work_after_a_restart_but_not_in_another_browser(editor, root, open_page):
    page, restarted = editor.open(), open_page(root)
    assert press(restarted, page, "//button[@name='drop']").status_code == 403
    restarted.cookies = editor.client.cookies
    assert press(restarted, page, "//button[@name='drop']").status_code == 303


def test_a_citation_marks_its_sentence_and_leads_back_to_its_increment(editor):
    point = editor.open().xpath("//*[@id='increment-2']//*[@class='field-points']//li")[1]
    note = dom(editor.client.get(point.xpath("a/@href")[0]))
    [marked], [line] = texts(note, "//mark[@id='cited']"), texts(note, "//li[@class='cited']")
    assert point.text_content().startswith(marked)
    assert len(line) > len(marked) + 50
    assert note.xpath("//p[@class='back']/a/@href") == [f"{DAY}#increment-2"]


@pytest.mark.parametrize(
    "query",
    [
        '"rises far faster"',
        "“rises far faster”",
        "sourdough,",
        "bread.example/high",
        "KV缓存",
        "发酵 pH",
        "发酵pH值",
    ],
)
def test_search_finds_the_text_of_a_passed_over_story_and_lands_on_it(root, open_page, query):
    note = "## Sourdough\n\nhttps://bread.example/high\n\nDough rises far\nfaster there. "
    note += "面包与 KV 缓存无关，发酵pH值很低。\n"
    put(root, f"inbox/jay/{FIRST_DAY}T1000-bread.md", note)
    client = open_page(root)
    found = dom(client.get("/search", params={"q": query, "topic": "inference", "lang": "zh"}))
    [result] = found.xpath("//section[h2 = 'Sourdough']")
    assert "主题" in result.text_content()
    address, _, anchor = result.xpath(".//a[@class='when']/@href")[0].partition("#")
    assert "Sourdough" in dom(client.get(address)).get_element_by_id(anchor).text_content()
