import pytest

from e1brief.pipeline.evidence.weigh import weigh_note, weigh_on_demand
from e1brief.schemas.notes import Passage, Reading
from e1brief.schemas.settings import Settings
from e1brief.schemas.stories import Telling
from tests.support.tellings import ENGLISH, telling

SUMMARY = "The index keeps its hot keys in one page and rebuilds the others in the background. " * 4


@pytest.mark.parametrize(
    ("url", "kind"),
    [
        ("https://arxiv.org/pdf/2603.01234v2", "preprint"),
        ("https://doi.org/10.48550/arXiv.2603.01234", "preprint"),
        ("https://openreview.net/forum?id=abc", "preprint"),
        ("https://aclanthology.org/2026.acl-long.1/", "reviewed"),
        ("https://github.com/acme/db/releases/tag/v2.0", "official"),
        ("https://docs.acme.io/2.0/", "official"),
        ("https://github.com/acme/db/issues/7", "issue"),
        ("https://someone.example/post", "engineering"),
        ("https://www.reuters.com/a", "news"),
        ("https://mobile.twitter.com/ceo/status/1", "claim"),
        ("https://notx.com/a", "engineering"),
        (None, "none"),
    ],
)
def test_the_link_gives_the_kind(url, kind):
    assert telling("Text.", url=url).evidence.kind == kind


def test_a_vendor_announces_officially_but_only_claims_a_gain():
    url = "https://developer.nvidia.com/blog/a"
    assert telling("Version 2 is out.", url=url).evidence.kind == "official"
    assert telling("Version 2 does 900 tok/s.", url=url).evidence.kind == "claim"
    assert telling("Version 2 is 30× faster.", url=url).evidence.kind == "claim"


@pytest.mark.parametrize(
    "text",
    ["数据来自 CEO 推文，无独立审计。", "The company claims a 5× gain.", "No independent audit exists."],
)
def test_a_note_can_mark_a_claim(text):
    assert telling(text, url="https://acme.example/post").evidence.kind == "claim"


def test_the_users_tiers_go_first():
    settings = Settings(rating={"tiers": {"official": ["X.com/acme"], "claim": ["blog.example"]}})
    urls = ["https://x.com/acme/status/1", "https://x.com/other/status/1", "https://a.blog.example/b"]
    assert [telling("Text.", url=url, settings=settings).evidence.kind for url in urls] == [
        "official",
        "claim",
        "claim",
    ]


def test_depth_follows_how_much_was_read():
    appraisal = [(label, SUMMARY) for label in ("Why", "Mechanism", "Results", "Limitations")]
    digest = [(label, SUMMARY) for label in ("Motivation", "Method", "Result", "Conclusion")]
    assert telling("One line.").evidence.depth == "snippet"
    assert telling(*digest).evidence.depth == "abstract"
    assert telling(*appraisal).evidence.depth == "full"
    assert telling("已精读全文。" + SUMMARY).evidence.depth == "full"
    assert telling("适合想做索引的工程师精读。" + SUMMARY).evidence.depth == "abstract"
    assert telling("建议精读。" + SUMMARY).evidence.depth == "abstract"
    assert telling(*appraisal, "Based on the abstract only.").evidence.depth == "abstract"


@pytest.mark.parametrize(
    ("text", "field", "value"),
    [
        ("The authors have withdrawn the paper.", "withdrawn", True),
        ("Quokka was retracted after an error was found.", "withdrawn", True),
        ("Status: withdrawn", "withdrawn", True),
        ("该论文已被作者撤回。", "withdrawn", True),
        ("因数据错误已撤稿。", "withdrawn", True),
        ("The paper has not been withdrawn.", "withdrawn", False),
        ("Users may ask that consent be withdrawn.", "withdrawn", False),
        ("This paper studies how agents cite retracted papers.", "withdrawn", False),
        ("本文研究消息撤回功能。", "withdrawn", False),
        ("A second team refutes the lossless claim.", "refuted", True),
        ("The reported speedup could not be reproduced.", "refuted", True),
        ("We failed to reproduce Quokka on our cluster.", "refuted", True),
        ("Quokka 的“无损”被反驳。", "refuted", True),
        ("独立团队无法复现论文结果。", "refuted", True),
        ("Nobody has refuted the claim.", "refuted", False),
        ("The verifier supports or refutes each claim.", "refuted", False),
        ("It solves tasks where convexity does not hold.", "refuted", False),
        ("This paper gives an example, disproving a conjecture.", "refuted", False),
        ("尚未独立复现。", "refuted", False),
        ("Accepted at NeurIPS 2026.", "venue", "NeurIPS 2026"),
        ("已被 ACL 2026 Findings 接收。", "venue", "ACL 2026"),
        ("Submitted to ICLR 2027, not yet accepted.", "venue", None),
        ("More draft tokens are accepted on AIME 2025.", "venue", None),
        ("The page returned 403, so only the search snippet was read.", "blocked", True),
        ("WAF 521 限制，原文未 fetch。", "blocked", True),
        ("The site returned 403.", "blocked", True),
        ("Status: HTTP 521", "blocked", True),
        ("原文无法访问。", "blocked", True),
        ("Written from a search snippet.", "blocked", True),
        ("snippet-only", "blocked", True),
        ("Fetch failed: HTTP 403.", "blocked", True),
        ("It sends only code snippets to the model.", "blocked", False),
        ("The article tests only 403 questions.", "blocked", False),
        ("The gateway now returns 403 for expired keys.", "blocked", False),
    ],
)
def test_statements_count_only_when_made_of_the_item_itself(text, field, value):
    assert getattr(telling(text).evidence, field) == value


def test_a_bug_that_cannot_be_reproduced_is_no_refutation():
    assert not telling(
        "The reported crash could not be reproduced.", url="https://github.com/a/b/issues/1"
    ).evidence.refuted


def test_a_remark_on_the_whole_note_blocks_the_site_that_it_names():
    items = tuple(
        telling(SUMMARY, url=f"https://{host}/a").item for host in ("blog.walled.net", "open.example")
    )
    reading = Reading(status="read", items=items, asides=(Passage("Walled 返回 521，原文无法抓取。", 1),))
    assert [evidence.blocked for evidence in weigh_note(reading, ENGLISH)] == [True, False]


def test_evidence_on_demand_is_compared_and_stored_like_any_other():
    weighed = telling("Accepted at ICML 2026. It is 2.5x faster.", url="https://arxiv.org/abs/2609.90130")
    [pending] = weigh_on_demand(Reading(status="read", items=(weighed.item,)), ENGLISH)
    put_off = Telling(**dict(weighed) | {"evidence": pending})
    assert put_off.evidence is pending
    assert put_off.model_dump_json() == weighed.model_dump_json()
    assert put_off == weighed == Telling.model_validate_json(put_off.model_dump_json())
