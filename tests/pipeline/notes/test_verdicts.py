import pytest

from e1brief.pipeline.notes.note import read_note
from e1brief.pipeline.text.cues import NO_CUES

URL = "https://a.example/p/turbo"
TURBO = f"[Turbo: ten times the writes]({URL})"
KEPT = "# Triage\n\n## [Quill](https://a.example/p/quill)\n\nA log without locks.\n\n"
TABLE = "## Papers\n\n| Title | Verdict | Why |\n|-|-|-|\n"
DISCARDED = {
    "heading": (f"## 丢弃条目\n- {TURBO}：称吞吐提升 10×。丢弃理由：营销文，无代码。", "营销文，无代码"),
    "heading with a count": (
        f"## 🗑 Skipped papers (1)\n- {TURBO} — an advert, no code",
        "an advert, no code",
    ),
    "heading alone": (f"## Rejected\n\n### {TURBO}", "Rejected"),
    "lead-in": (f"## More\n\n**Not included:**\n- {TURBO}: an advert", "an advert"),
    "field": (f"## {TURBO}\n\n- **Verdict:** ❌ discard (an advert)\n- It claims 10×.", "an advert"),
    "field and reason": (f"## {TURBO}\n\n- 结论：不收录\n- 理由：没有基线", "没有基线"),
    "field alone": (f"## {TURBO}\n\nIt claims 10×.\n\nDecision: Skip", "Skip"),
    "end of a bullet": (f"## More\n\n- {TURBO}: it claims 10×. Verdict: skip, an advert.", "an advert"),
    "reason alone": (f"## {TURBO}\n\n- 称吞吐提升 10×。\n- 丢弃理由：营销文", "营销文"),
    "column": (f"{TABLE}| {TURBO} | drop | It has no baseline |", "It has no baseline"),
    "mark": (f"## 丢弃条目2：Turbo 写入加速\n\n{URL}\n\n只是一篇营销文。", "只是一篇营销文"),
    "struck title": (f"## More\n\n- ~~{TURBO}~~ an advert", "an advert"),
    "struck heading": (f"## ~~Turbo 写入加速~~\n\n{URL}\n\n只是一篇营销文。", "只是一篇营销文"),
    "struck in HTML": (f"## More\n\n- <del>{TURBO}</del>: an advert", "an advert"),
    "struck entry": (f"## More\n\n- ~~{TURBO}: it claims 10×.~~", "it claims 10×"),
}


def verdicts(text):
    return [(item.url, item.discarded) for item in read_note((KEPT + text).encode(), NO_CUES).items]


@pytest.mark.parametrize("name", DISCARDED)
def test_a_discarded_item_has_the_notes_own_reason(name):
    text, reason = DISCARDED[name]
    assert verdicts(text) == [("https://a.example/p/quill", None), (URL, reason)]


@pytest.mark.parametrize(
    "text",
    [
        f"## Dropped support\n\n- {TURBO}: no more 32-bit builds.",
        f"## DROP: a reading benchmark\n\n{URL}",
        f"## {TURBO}\n\n结论：忽略通信开销后，吞吐提升 10×。",
        f"## {TURBO}\n\nVerdict: skip lists beat trees. Default policy: drop.",
        f"## {TURBO}\n\n- Decision: keep\n- Ignored: the first run of each test",
    ],
)
def test_the_same_words_elsewhere_are_no_verdict(text):
    assert verdicts(text)[1:] == [(URL, None)]


def test_words_that_are_struck_through_are_no_evidence():
    text = f"## {TURBO}\n\n- ~~10×~~ 2× the writes, on ~~all~~ some disks.\n- ~~It needs no tuning.~~"
    (item,) = read_note(text.encode(), NO_CUES).items
    assert ([one.text for one in item.passages], item.discarded) == (["2× the writes, on some disks."], None)
