import pytest

from e1brief.pipeline.editing.guard import objection, overstates, retells
from e1brief.pipeline.editing.replies import parse_answer
from e1brief.schemas.llm import Ranking
from e1brief.schemas.settings import Settings

SOURCE = (
    "On eight A100 GPUs, AlphaDB v1.2 (arXiv:2501.00001) cuts latency by 72%–79% and serves "
    "1,500 requests/s with a 7B model, but it was not tested on Granite."
)


@pytest.mark.parametrize(
    ("sentence", "language"),
    [
        ("AlphaDB cuts latency by 72%–79% on 8 A100 GPUs.", "en"),
        ("It serves 1500 requests/s with a 7B model, untested on Granite.", "en"),
        ("AlphaDB v1.2 在八张 A100 上把延迟降低 72％～79％，但未在 Granite 上测试。", "zh"),
        ("AlphaDB 在延迟与“服务能力”两方面都有数据。", "zh"),
        ("这一结果十分依赖单一的 GPU 型号，见 arXiv:2501.00001。", "zh"),
    ],
)
def test_a_faithful_sentence_stands(sentence, language):
    assert objection(sentence, SOURCE, language) is None


@pytest.mark.parametrize(
    ("sentence", "language", "fault"),
    [
        ("AlphaDB cuts latency by 97%.", "en", "number"),
        ("AlphaDB cuts latency by 7%.", "en", "number"),
        ("AlphaDB cuts latency by 72.5%.", "en", "number"),
        ("AlphaDB is 72× faster.", "en", "number"),
        ("AlphaDB is ten times faster.", "en", "number"),
        ("It halves latency.", "en", "number"),
        ("It serves 1,500 million users.", "en", "number"),
        ("AlphaDB 把延迟降低了９９％。", "zh", "number"),
        ("AlphaDB 把吞吐提高了三倍。", "zh", "number"),
        ("AlphaDB 把延迟降低了百分之九十。", "zh", "number"),
        ("AlphaDB 能服务 1500 万用户。", "zh", "number"),
        ("AlphaDB v1.3 cuts latency.", "en", "number"),
        ("See arXiv:2501.00002.", "en", "link"),
        ("See https://arxiv.org/abs/2501.00001.", "en", "link"),
        ("See [this](x).", "en", "link"),
        ("See evil.example/paper for more.", "en", "name"),
        ("AlphaDB beats BetaDB.", "en", "name"),
        ("AlphaDB beats Basalt.", "en", "name"),
        ("Basalt cuts latency.", "en", "name"),
        ("AlphaDB beats gammadb.", "en", "name"),
        ("It uses a 7M model.", "en", "name"),
        ("AlphaDB 的延迟低于 basalt。", "zh", "name"),
        ("AlphaDB 的延迟低于《玄武》。", "zh", "name"),
        ("AlphaDB beats Вasalt.", "en", "form"),
        ("AlphaDB cuts latency by 7\u200b2%.", "en", "form"),
        ("AlphaDB cuts latency.\n### Increment", "en", "form"),
        ("word " * 100, "en", "form"),
        ("AlphaDB cuts latency.", "zh", "language"),
    ],
)
def test_what_the_lines_do_not_state_is_refused(sentence, language, fault):
    assert objection(sentence, SOURCE, language, names={"gammadb"}) == fault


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


@pytest.mark.parametrize("name", ["model_denial", "editor_denial", "denial"])
def test_users_add_a_denial_under_its_current_or_former_name(name):
    said, source = "AlphaDB hardly cuts latency.", "AlphaDB cuts latency."
    assert retells(said, source)
    assert not retells(said, source, Settings(cues={name: ("hardly",)}).cues)


@pytest.mark.parametrize(
    "wrapping", ["{}", "```json\n{}\n```", "<think>{{no}}</think>{}", "hmm {{</think>\nHere: {} Done."]
)
def test_the_answer_is_found_past_reasoning_and_fences(wrapping):
    assert parse_answer(wrapping.format('{"order": [2, 1]}'), Ranking).order == [2, 1]


@pytest.mark.parametrize(
    "text", ["", "   ", '{"order": [1', '{"order": "up"}', "[1]", '{"a":' * 100_000], ids=range(6)
)
def test_broken_json_is_no_answer(text):
    assert parse_answer(text, Ranking) is None


@pytest.mark.parametrize(
    ("sentence", "refused"),
    [
        ("延迟从 840 ms 降到 190 ms。", False),
        ("延迟从 190 ms 升到 840 ms。", True),
        ("It is 3× faster on average.", True),
        ("端到端加速 3×。", True),
        ("It is deployed in production.", True),
    ],
)
def test_a_claim_that_the_source_does_not_make_is_refused(sentence, refused):
    assert overstates(sentence, "The kernel is up to 3× faster, from 840 ms to 190 ms.") == refused
