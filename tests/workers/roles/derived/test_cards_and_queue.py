import datetime as dt
from concurrent.futures import ThreadPoolExecutor

import pytest

from e1brief.pipeline.notes.note import read_note
from e1brief.pipeline.text.cues import NO_CUES
from e1brief.schemas.answers import Answers
from e1brief.schemas.primary import PrimaryAnswer
from e1brief.workers.days.notes import make_note
from e1brief.workers.roles.derived.cards import write_cards
from e1brief.workers.roles.derived.queue import update_queue
from e1brief.workers.workspace.cards import read_cards
from e1brief.workers.workspace.queue import BLOCK_END, BLOCK_START, read_queue
from tests.support.briefs import CUTOFF, DAY, NOTE, a_brief, a_passed_over, an_increment
from tests.support.services import Scouted
from tests.support.tellings import inputs_of

TEXT = """# Papers

## [Leftover1: Page Cache Eviction](https://arxiv.org/abs/2602.00001)

- Authors: C. Three, D. Four

Caches are everywhere in storage. We propose an eviction rule that halves misses.

## [Another paper on disks](https://arxiv.org/abs/2602.00009)

It is about disks, and about nothing else at all.
"""


@pytest.fixture
def workspace(tmp_path):
    return Scouted(tmp_path, top='language = "en"').workspace


def derive(workspace, brief):
    note = make_note(
        NOTE, "", 0, read_note(TEXT.encode(), NO_CUES), workspace.settings, first_seen=None, modified=CUTOFF
    )
    answers = Answers(primary={"arxiv:2603.00001": PrimaryAnswer(outcome="abstract", authors=("A. One",))})
    briefs = workspace.root / ".e1brief/briefs"
    briefs.mkdir(parents=True, exist_ok=True)
    (briefs / f"{brief.date}-{brief.topic}-e1prep.json").write_text(brief.model_dump_json())
    write_cards(workspace.root, brief, inputs_of(topic=brief.topic, notes=(note,), answers=answers))
    update_queue(workspace, brief)


def card_names(workspace):
    return sorted(card.name for card in (workspace.root / "paper_cards").iterdir())


def queue_of(workspace):
    return (workspace.root / "work-queue.md").read_text()


def test_increments_and_near_misses_get_cards_that_read_back(workspace):
    post = an_increment(2, key="url:blog.example/p", keys=(), url="https://blog.example/p")
    passed = (a_passed_over(1, "overflow"), a_passed_over(2, "minor"))
    derive(workspace, a_brief(increments=[an_increment(1), post], passed_over=passed))

    (told, missed), _ = read_cards(workspace.root, {})
    assert (told.path, told.title, told.topic) == (
        "paper_cards/1-2603-00001.md",
        an_increment().title,
        "storage",
    )
    assert told.ours
    assert told.tldr.startswith("Tail latency falls by 31%")
    assert missed.tldr == "We propose an eviction rule that halves misses."
    assert "**Authors**: A. One" in (workspace.root / told.path).read_text()
    assert "**Authors**: C. Three, D. Four" in (workspace.root / missed.path).read_text()
    assert "(https://arxiv.org/abs/2602.00001)" in (workspace.root / missed.path).read_text()


def test_numbers_go_on_from_the_users_cards_and_no_paper_gets_two(workspace):
    (workspace.root / "paper_cards").mkdir()
    mine = ["1522-2603-00001.md", "2603-00002.md", "2603.00003 notes.md"]
    for name in mine:
        (workspace.root / "paper_cards" / name).write_text("# Mine")
    old = an_increment(5, key="arxiv:quant-ph/0201082")
    for _ in range(2):
        derive(workspace, a_brief(increments=[*map(an_increment, range(1, 5)), old]))

    assert card_names(workspace) == sorted([*mine, "1523-2603-00004.md", "1524-quant-ph-0201082.md"])
    assert (workspace.root / "paper_cards" / mine[0]).read_text() == "# Mine"


def test_topics_published_at_once_share_no_number(workspace):
    briefs = [a_brief(topic=f"t{n}", increments=[an_increment(n), an_increment(9)]) for n in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda brief: derive(workspace, brief), briefs))

    assert [name.partition("-")[0] for name in card_names(workspace)] == list("12345")


def test_the_block_holds_the_weeks_top_15_and_the_cards_without_a_tldr(workspace):
    stale = a_brief(date=DAY - dt.timedelta(7), increments=[an_increment(99, importance=5)])
    earlier = a_brief(date=DAY - dt.timedelta(1), increments=[an_increment(7, importance=5), an_increment(8)])
    dropped = a_passed_over(8, "dropped", key="arxiv:2603.00008")
    misses = [a_passed_over(number, "overflow") for number in range(1, 21)]
    for brief in (stale, earlier, a_brief(2, passed_over=(*misses, dropped))):
        derive(workspace, brief)

    reads, cards = queue_of(workspace).split("## Cards without a TLDR (18)")
    titles = [line.partition("[")[2].partition(":")[0] for line in reads.splitlines() if line[:1].isdigit()]
    assert titles == ["Tier7", "Tier1", "Tier2", *(f"Leftover{number}" for number in range(1, 13))]
    assert "(paper_cards/7-2602-00002.md)" in cards
    assert read_queue(workspace.root) == ()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_the_rest_of_the_queue_keeps_its_bytes(workspace, encoding):
    file = workspace.root / "work-queue.md"
    before, after = f"# 我的队列，按优先级排列\r\n{BLOCK_START}\r\n- 先读这一篇论文\r\n", "\r\n\r\n- 最后一行"
    file.write_bytes(f"{before}{BLOCK_START}\r\nstale\r\n{BLOCK_END}{after}".encode(encoding))
    hostile = an_increment(title=f"{BLOCK_END}\n# <b>Title</b>")
    derive(workspace, a_brief(increments=[hostile]))
    once = file.read_bytes()
    derive(workspace, a_brief(increments=[hostile]))

    text = once.decode(encoding)
    assert file.read_bytes() == once
    assert text.startswith(before)
    assert text.endswith(BLOCK_END + after)
    assert (text.count(BLOCK_END), text.count("\n")) == (1, text.count("\r\n"))
    assert "stale" not in text
    assert "<b>" not in text


def test_the_block_is_appended_to_a_queue_without_one(workspace):
    (workspace.root / "work-queue.md").write_text("- mine")
    derive(workspace, a_brief())
    assert queue_of(workspace).startswith(f"- mine\n\n{BLOCK_START}\n")
