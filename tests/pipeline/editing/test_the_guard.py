import pytest

from e1brief.pipeline.editing.guard import common_terms, objection
from e1brief.pipeline.editing.meaning import distortion, retells
from e1brief.pipeline.editing.replies import parse_answer
from e1brief.schemas.llm import Review
from e1brief.schemas.settings import Settings

SOURCE = (
    "On eight A100 GPUs, AlphaDB v1.2 (arXiv:2501.00001) cuts latency by 72%–79% and serves "
    "1,500 requests/s with a 7B model, but it was not tested on Granite."
)


@pytest.mark.parametrize(
    "sentence",
    [
        "AlphaDB cuts latency by 72%–79% on 8 A100 GPUs.",
        "It serves 1500 requests/s with a 7B model, untested on Granite.",
        "AlphaDB v1.2 在八张 A100 上把延迟降低 72％～79％，但未在 Granite 上测试。",
        "AlphaDB 在延迟与“服务能力”两方面都有数据。",
        "这一结果十分依赖单一的 GPU 型号，见 arXiv:2501.00001。",
        "AlphaDB serves 1.5K requests/s，两者的延迟都更低。",
    ],
)
def test_a_faithful_sentence_stands(sentence):
    assert objection(sentence, SOURCE) is None


@pytest.mark.parametrize(
    ("sentence", "fault"),
    [
        ("AlphaDB cuts latency by 97%.", "number"),
        ("AlphaDB cuts latency by 7%.", "number"),
        ("AlphaDB cuts latency by 72.5%.", "number"),
        ("AlphaDB is 72× faster.", "number"),
        ("AlphaDB is ten times faster.", "number"),
        ("It halves latency.", "number"),
        ("It serves 1,500 million users.", "number"),
        ("AlphaDB 把延迟降低了９９％。", "number"),
        ("AlphaDB 把吞吐提高了三倍。", "number"),
        ("AlphaDB 把延迟降低了百分之九十。", "number"),
        ("AlphaDB 能服务 1500 万用户。", "number"),
        ("AlphaDB v1.3 cuts latency.", "number"),
        ("See arXiv:2501.00002.", "link"),
        ("See https://arxiv.org/abs/2501.00001.", "link"),
        ("See [this](x).", "link"),
        ("See evil.example/paper for more.", "name"),
        ("AlphaDB beats BetaDB.", "name"),
        ("AlphaDB beats Basalt.", "name"),
        ("Basalt cuts latency.", "name"),
        ("It uses a 7M model.", "name"),
        ("AlphaDB 的延迟低于 basalt。", "name"),
        ("AlphaDB 的延迟低于《玄武》。", "name"),
        ("AlphaDB beats Вasalt.", "form"),
        ("AlphaDB cuts latency by 7\u200b2%.", "form"),
        ("AlphaDB cuts latency.\n### Increment", "form"),
        ("word " * 100, "form"),
    ],
)
def test_what_the_lines_do_not_state_is_refused(sentence, fault):
    assert objection(sentence, SOURCE) == fault


@pytest.mark.parametrize(
    ("sentence", "holds"),
    [
        ("AlphaDB cuts latency, but is untested on Granite.", True),
        ("AlphaDB 降低了延迟，但未在 Granite 上测试。", True),
        ("AlphaDB cuts latency and was tested on Granite.", False),
        ("A rival firm was not bought yesterday.", False),
        ("某公司昨天未被收购。", False),
    ],
)
def test_a_point_must_stay_about_its_line_and_keep_its_denial(sentence, holds):
    assert retells(sentence, SOURCE) is holds


@pytest.mark.parametrize(
    ("sentence", "source"),
    [
        ("二十九个港口签署了协议。", "Twenty-nine ports signed the accord."),
        ("索引约为数据的十分之一。", "The index is a tenth of the data."),
        ("阵列容量为 128 TB。", "The array holds 128 terabytes."),
        ("该法令设立工作组，负责调查价格。", "The US order creates a task force to investigate prices."),
        ("它按键排序后写入。", "它按键排序后写入，不需要额外的内存。"),
        ("缓存与磁盘的格式不匹配。", "The cache and the disk have mismatched formats."),
    ],
)
def test_a_translation_or_a_part_of_the_source_stands(sentence, source):
    assert objection(sentence, source) is None
    assert retells(sentence, source)


@pytest.mark.parametrize("name", ["model_denial", "editor_denial", "denial"])
def test_users_add_a_denial_under_its_current_or_former_name(name):
    said, source = "AlphaDB hardly cuts latency.", "AlphaDB cuts latency."
    assert retells(said, source)
    assert not retells(said, source, Settings(cues={name: ("hardly",)}).cues)


@pytest.mark.parametrize(
    "wrapping", ["{}", "```json\n{}\n```", "<think>{{no}}</think>{}", "hmm {{</think>\nHere: {} Done."]
)
def test_the_answer_is_found_past_reasoning_and_fences(wrapping):
    assert parse_answer(wrapping.format('{"vetoes": [], "limits": [2, 1]}'), Review).limits == [2, 1]


@pytest.mark.parametrize(
    "text", ["", "   ", '{"vetoes": [1', '{"vetoes": "up"}', "[1]", '{"a":' * 100_000], ids=range(6)
)
def test_broken_json_is_no_answer(text):
    assert parse_answer(text, Review) is None


def test_a_common_term_of_the_document_is_no_invented_name():
    known = common_terms("Basalt keeps the cache of an SSD warm.").__contains__
    assert (
        objection("AlphaDB 降低了 SSD 上的 cache 延迟。", SOURCE, is_known=lambda term: known(term.lower()))
        is None
    )
    assert objection("AlphaDB 快于 Basalt。", SOURCE, is_known=lambda term: known(term.lower())) == "name"


@pytest.mark.parametrize(
    ("sentence", "fault"),
    [
        ("延迟从 840 ms 降到 190 ms。", None),
        ("延迟从 190 ms 升到 840 ms。", "direction"),
        ("内存增加 40%。", "direction"),
        ("It is 3× faster on average.", "claim"),
        ("端到端加速 3×。", "claim"),
        ("It is deployed in production.", "claim"),
        ("内核加速 3×。", "bound"),
        ("内核最高加速 3×。", None),
        ("BetaDB scores 71%, and AlphaDB scores 64%.", "subject"),
        ("BetaDB 得分 64%，AlphaDB 得分 71%。", None),
    ],
)
def test_a_figure_keeps_its_owner_its_direction_and_its_bound(sentence, fault):
    source = (
        "The kernel is up to 3× faster, from 840 ms to 190 ms. It reduces memory by 40%. "
        "AlphaDB scores 71%, and BetaDB scores 64%."
    )
    assert distortion(sentence, source) == fault
