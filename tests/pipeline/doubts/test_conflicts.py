import datetime as dt

import pytest

from e1brief.pipeline.doubts.fixes import fix_conflicts
from e1brief.schemas.base import Cite
from e1brief.schemas.settings import Settings
from e1brief.schemas.stories import Told
from tests.support.tellings import DAY, PAPER, checks_of, inputs_of, story, telling

BASE = "Quokka reaches 16,200 tok/s on one H100 at batch size 32."
LOWER = "Quokka reaches 12,500 tok/s on one H100 at batch size 32."
BASE_ZH = "Quokka 在单张 H100、batch=32 下吞吐达到 1.62 万 tok/s。"
TABLE = "| Engine | GPU | Batch | Throughput |\n|-|-|-|-|\n"

CONFLICTS = [
    (
        "On one H100 with Foo 3.1 8B at batch size 64, Quokka reaches 16,200 tok/s for web search.",
        "在单卡 H100、Foo 3.1 8B、batch size 64 下，Quokka 搜索引擎的吞吐为 1.1 万 tok/s。",
    ),
    (BASE, "Quokka reaches 12,500 tok/s on one H100 at batch size 32."),
    (BASE, "On an H100 with batch 32, Quokka's throughput is 9.8k tokens/s."),
    (BASE, "Quokka 在 H100 上、batch 32 时吞吐为 1.25 万 tok/s。"),
    (BASE, "实测 H100、批大小 32，吞吐只有每秒 9000 个 token。"),
    (BASE, "In our tests Quokka delivered 11,000 tokens per second (H100, bs=32)."),
    (BASE, "Acme measured Quokka at 11,000 tok/s on H100."),
    (BASE, "We measure Quokka at 9,000 tok/s on an H100, not the claimed 16,200 tok/s."),
    (BASE, "Quokka reaches 9,000–11,000 tok/s on H100 at batch 32."),
    (BASE_ZH, "Quokka 在 H100 上的吞吐量为 8,100 tokens/s（batch=32）。"),
    (BASE_ZH, "作者报告，在 H100、batch 32 的条件下，Quokka 的吞吐可达 2.4 万 token/秒。"),
    ("Quokka cuts latency by 40%.", "Quokka 将延迟降低 65%。"),
    ("Quokka reduces memory use by 40% on Foo-3-70B.", "在 Foo-3-70B 上，Quokka 的显存占用减少了 75%。"),
    ("It gives a 3.2× speedup over Wombat.", "相比 Wombat 加速 1.8 倍。"),
    ("It gives up to 3.2× speedup.", "最高加速 5.1 倍。"),
    ("Quokka is 2.1x faster than Wombat on A100.", "On A100, Quokka achieves a 4.5× speedup over Wombat."),
    ("TTFB is 79 ms on H100.", "H100 上 TTFB 为 0.2 秒。"),
    ("Quokka has a p99 latency of 120 ms.", "Quokka 的 P99 延迟为 450 毫秒。"),
    ("Accuracy on FooQA is 71.2%.", "Quokka 在 FooQA 上的准确率为 64.5%。"),
    ("Quokka scores 71.2% on FooQA.", "Quokka gets 64.5% on FooQA."),
    ("Quokka improves accuracy on FooQA from 60% to 71%.", "Quokka 在 FooQA 上的准确率为 64%。"),
    ("Throughput drops by 74% with FP8.", "With FP8, throughput is 1.5× lower."),
    ("Quokka's price is $0.50 per million requests.", "Quokka 定价为每百万次请求 2 美元。"),
    ("Quokka needs 24 GB of memory.", "Quokka 需要 48 GB 内存。"),
    ("Decode throughput is 900 tok/s on H100.", "H100 上解码吞吐为 400 tok/s。"),
    ("Quokka reaches 900 tok/s and Wombat 400 tok/s.", "Quokka reaches 700 tok/s and Wombat 400 tok/s."),
    ("Quokka reaches an F1 of 0.62 on FooQA.", "Quokka 在 FooQA 上的 F1 为 0.48。"),
    (
        "Quokka serves Foo-3-70B at 900 tok/s on 8×H100.",
        "在 8 张 H100 上运行 Foo-3-70B，Quokka 吞吐 400 tok/s。",
    ),
    (
        "Quokka 在 A100 80GB 上将首 token 延迟从 420ms 降到 180ms。",
        "On an A100 80GB, Quokka lowers time to first token from 420 ms to 95 ms.",
    ),
    (
        "Quokka compresses the KV cache by 4× with no accuracy loss.",
        "Quokka 可将 KV cache 压缩 8 倍，精度无损。",
    ),
    (
        "Quokka achieves 2.3× higher throughput than vLLM on ShareGPT.",
        "在 ShareGPT 上，Quokka 的吞吐是 vLLM 的 5.6 倍。",
    ),
    ("Quokka improves end-to-end throughput by 29% over vLLM.", "Quokka 端到端吞吐比 vLLM 高 60%。"),
    (
        "The authors report that Quokka reaches 16,200 tok/s on H100, without any loss of accuracy.",
        "Quokka reaches 9,000 tok/s on H100.",
    ),
    ("Quokka gives a 2.4× speedup over the baseline on H100.", "H100 上 Quokka 加速 4 倍。"),
    ("With its new kernel, Quokka reaches 16,200 tok/s on H100.", "Quokka reaches 9,000 tok/s on H100."),
    (
        "Quokka 在 H100 上吞吐 16,200 tok/s，TTFT 79ms。",
        "Quokka on H100: TTFT of 140 ms, throughput 16.2k tok/s.",
    ),
]

LOOK_ALIKES = [
    ("H100、Foo-8B 下，Quokka 吞吐为 900 tok/s。", "H100、Foo-70B 下，Quokka 吞吐为 200 tok/s。"),
    ("Quokka reaches 900 tok/s on the GPU.", "Quokka reaches 40 tok/s on the CPU."),
    ("It gives a 3× speedup over Wombat on H100.", "It gives a 2× speedup over Numbat on H100."),
    (BASE, BASE_ZH),
    (BASE, "Quokka reaches 16.2k tokens/s on H100 at batch 32."),
    (BASE, "Quokka reaches 16,215 tok/s on H100 at batch 32."),
    (BASE, "Quokka reaches about 16,000 tok/s on H100 at batch 32."),
    (BASE, "Quokka reaches over 15,000 tok/s on H100 at batch 32."),
    (BASE, "Quokka reaches 15,000–17,000 tok/s on H100 at batch 32."),
    (BASE, "Quokka reaches 9,100 tok/s on one A100 at batch size 32."),
    (BASE, "Quokka 在 A100 上、batch 32 时吞吐为 9100 tok/s。"),
    (BASE, "Quokka reaches 1,100 tok/s on one H100 at batch size 1."),
    (BASE, "Quokka reaches 60,000 tok/s on 4×H100 at batch size 32."),
    (BASE, "Quokka reaches 60,000 tok/s on eight H100s at batch size 32."),
    (BASE, "Quokka reaches 3,000 tok/s on an RTX 4090 at batch size 32."),
    (BASE, "Quokka reaches 300 tok/s on a laptop."),
    (BASE, "Wombat reaches 12,500 tok/s on one H100 at batch size 32."),
    (BASE, "The baseline reaches 12,500 tok/s on one H100 at batch size 32."),
    (BASE, "Without Quokka, throughput is 12,500 tok/s on one H100 at batch size 32."),
    (BASE, "Quokka lifts throughput from 12,500 tok/s to 16,200 tok/s on H100."),
    (BASE, "Quokka gives 500 tok/s per user on one H100 at batch size 32."),
    (BASE, "The team targets 30,000 tok/s on H100."),
    (BASE, "Tested on A100. Throughput is 9,100 tok/s."),
    ("Batch size: 1. Throughput is 900 tok/s.", "Batch size: 64. Throughput is 9,100 tok/s."),
    ("Throughput drops by 74% with FP8.", "With FP8, throughput is 3.89× lower."),
    ("FP8 下吞吐 -74%。", "FP8 下吞吐回退 3.89x。"),
    ("Throughput improves by 29%.", "Throughput improves by 29.6%."),
    ("Throughput improves by 130%.", "It gives 2.3× the throughput."),
    ("It gives a 4.95× kernel-level speedup.", "It gives a 1.55× speedup."),
    ("Prefill speedup is 4.9×.", "Decode speedup is 1.5×."),
    ("Prefill throughput is 9,000 tok/s.", "解码吞吐为 400 tok/s。"),
    ("It does 26,200 prefill tok/s.", "It does 10,100 decode tok/s."),
    ("预填充吞吐为 9000 tok/s。", "解码吞吐为 400 tok/s。"),
    ("TTFB is 79 ms.", "RTT is 6 ms."),
    ("Median latency is 80 ms.", "P99 latency is 450 ms."),
    ("P95 latency is 80 ms.", "P99 latency is 450 ms."),
    ("Quokka cuts latency by 40%.", "Quokka 将内存降低 65%。"),
    ("Quokka cuts the price by 20%.", "Quokka cuts hosting cost by 35%."),
    ("Accuracy is 71% on FooQA.", "Accuracy is 64% on BarBench."),
    ("在 FooQA 上准确率 71%。", "Accuracy is 64% on MMLU."),
    ("Accuracy improves by 5%.", "Accuracy is 64%."),
    ("It is 3× faster than Wombat.", "It is 1.4× faster than Numbat."),
    ("It gives up to 3.2× speedup.", "It gives a 2× speedup on average."),
    ("Speedup is 3× on chat workloads.", "Speedup is 1.4× on code workloads."),
    ("长上下文下加速 3 倍。", "Speedup is 1.4× on short prompts."),
    ("Quokka Mini costs $1.", "Quokka Max costs $9."),
    ("Quokka 1.0 reaches 900 tok/s.", "Quokka 2.0 reaches 1,900 tok/s."),
    ("Quokka reaches 900 tok/s with Foo-3-70B.", "Quokka reaches 4,900 tok/s with Foo-3-8B."),
    ("Quokka reaches 900 tok/s in FP16.", "Quokka reaches 1,700 tok/s in INT4."),
    ("Throughput on H100 is 900 tok/s and latency is 79 ms.", "On A100 latency is 120 ms."),
    ("Latency is 1.2 s.", "延迟为 1200 毫秒。"),
    ("It takes 2 GB of memory.", "It takes 2,048 MB of memory."),
    ("Quokka 在手机上吞吐 40 tok/s。", "Quokka reaches 16,200 tok/s on H100."),
    ("Quokka speeds up attention by 4.9×.", "Quokka's end-to-end speedup is 1.55×."),
    ("Quokka's price is $2 per hour.", "Quokka's price is $40 per month."),
    ("Quokka reaches 900 tok/s on H100 SXM.", "Quokka reaches 700 tok/s on H100 PCIe."),
    ("Quokka reaches 900 tok/s on A100 80GB.", "Quokka reaches 700 tok/s on A100 40GB."),
    ("Quokka reaches 900 tok/s on H100.", "Throughput is 700 tok/s for vLLM on H100."),
    (
        "Quokka reaches 900 tok/s at batch size 1 with TP=8.",
        "Quokka reaches 3,900 tok/s at batch size 8 with TP=1.",
    ),
    (
        "Quokka reaches 900 tok/s at batch size 8 on 8×H100.",
        "Quokka reaches 3,900 tok/s at batch size 64 on 8×H100.",
    ),
    (
        "Quokka reaches 900 tok/s for a single request on H100.",
        "Quokka reaches 9,500 tok/s at batch 64 on H100.",
    ),
    ("Quokka needs 24 GB of GPU memory.", "Quokka needs 200 GB of host memory."),
]


def conflicts_in(checks):
    return [check for check in checks if check.kind == "conflict"]


def two_notes(first, second):
    return conflicts_in(checks_of(story(telling(first), telling(second, path="b.md"))))


@pytest.mark.parametrize(("first", "second"), CONFLICTS)
def test_two_notes_of_one_story_conflict(first, second):
    assert len(two_notes(first, second)) == len(two_notes(second, first)) == 1


@pytest.mark.parametrize(("first", "second"), LOOK_ALIKES)
def test_look_alikes_raise_nothing(first, second):
    assert two_notes(first, second) == two_notes(second, first) == []


def test_a_conflict_gives_both_figures_and_both_lines():
    (check,) = two_notes(BASE, "Nothing else is new. Quokka 在 H100 上吞吐为 1.25 万 tok/s。")
    assert check.text == "Quokka: conflicting figures, 16,200 tok/s against 1.25 万 tok/s"
    assert [(side.path, side.lines) for side in check.sides] == [("a.md", (2, 2)), ("b.md", (2, 2))]
    assert check.sides[1].text.startswith("Quokka 在")
    assert check.priority == "P1"


def test_the_id_depends_on_neither_order_nor_language():
    a, b = telling(BASE), telling(LOWER, path="b.md")
    (english,), (chinese,) = checks_of(story(a, b)), checks_of(story(b, a), settings=Settings())
    assert english.id == chinese.id
    assert "数字冲突" in chinese.text


@pytest.mark.parametrize("url", [None, "https://other.example/post"])
def test_separate_stories_that_name_one_subject_conflict(url):
    other = telling("Quokka 在 H100、batch 32 下只有 9,000 tok/s。", title="一周实测", url=url, path="b.md")
    assert len(checks_of(story(telling(BASE)), story(other))) == 1


def test_two_papers_that_share_a_name_do_not():
    other = telling(LOWER, url="https://arxiv.org/abs/2603.04321", path="b.md")
    assert checks_of(story(telling(BASE)), story(other)) == []


def test_two_changes_to_one_project_do_not():
    changes = [
        telling(
            f"Quokka throughput improves by {n}% on H100.",
            title="Tune it",
            url=f"https://github.com/q/q/pull/{n}",
            path=f"{n}.md",
        )
        for n in (12, 30)
    ]
    assert checks_of(*map(story, changes)) == []


@pytest.mark.parametrize(
    "stated",
    [
        "Quokka reaches 12,500 tok/s on H100 at batch 32.",
        "- **Quokka**：H100、batch=32 下吞吐 1.25 万 tok/s",
        "- Quokka (arXiv:2603.01234): an index. It reaches 12.5k tokens/s on H100.",
        "### Quokka\n\nThroughput is 12,500 tok/s on H100.",
        f"{TABLE}| Wombat | H100 | 32 | 16,000 tok/s |\n| Quokka | H100 | 32 | 12,500 tok/s |",
    ],
)
def test_a_note_conflicts_with_the_document(stated):
    text = f"# Search\n\n{stated}"
    (check,) = checks_of(story(telling(BASE)), document=text)
    assert check.priority == "P0"
    assert (check.sides[1].path, check.sides[1].lines[0]) == ("doc.md", text.count("\n") + 1)


@pytest.mark.parametrize(
    "stated",
    [
        BASE_ZH,
        "Quokka reaches 9,000 tok/s on A100 at batch 32.",
        "Wombat reaches 9,000 tok/s on H100 at batch 32.",
        "Quokka 0.9 reaches 9,000 tok/s on H100 at batch 32.",
        f"{TABLE}| Quokka | H100 | 1 | 900 tok/s |",
        f"Quokka reaches 12,500 tok/s on H100.\n\n{BASE}",
    ],
)
def test_the_document_may_hold_other_figures(stated):
    assert checks_of(story(telling(BASE)), document=f"# Search\n\n{stated}\n") == []


def test_a_note_conflicts_with_an_earlier_brief():
    where = Cite(path="brief.md", lines=(9, 9))
    told = Told(
        keys=("arxiv:2603.01234",),
        title="Quokka",
        url=PAPER,
        first_told=DAY,
        last_told=DAY,
        where=where,
        text=BASE,
    )
    (check,) = checks_of(story(telling(LOWER)), told=[told])
    assert [side.path for side in check.sides] == ["a.md", "brief.md"]


def test_users_teach_it_a_synonym():
    pair = story(telling("Quokka's staleness is 80 ms."), telling("Quokka 的延迟为 300 ms。", path="b.md"))
    assert checks_of(pair) == []
    assert len(checks_of(pair, settings=Settings(cues={"measure_latency": ("staleness",)}))) == 1


def test_no_fix_after_a_fix_is_a_conflict_but_not_the_other_way_round():
    def raised(*texts):
        days = (DAY - dt.timedelta(days=1), DAY)
        url = "https://github.com/q/q/issues/7"
        told = (
            telling(text, url=url, path=f"{day}.md", day=day) for text, day in zip(texts, days, strict=True)
        )
        return list(fix_conflicts([story(*told)], inputs_of()))

    assert len(raised("已有修复 PR。", "Still no fix.")) == 1
    assert raised("Still no fix.", "已有修复 PR。") == []
