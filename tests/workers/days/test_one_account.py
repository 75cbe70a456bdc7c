"""A day has one account, whichever way the days before it were worked."""

import datetime as dt
import shutil

import pytest

from e1brief.pipeline.windows import DAY
from e1brief.schemas.inputs import Correction
from e1brief.workers.days import folder
from e1brief.workers.days.gather import draft_brief
from e1brief.workers.days.replay import replay
from e1brief.workers.ledger.connection import open_ledger
from e1brief.workers.roles.publishing.reissue import reissue, store_replayed
from e1brief.workers.service.once import run_once
from e1brief.workers.workspace.corrections import add_correction
from e1brief.workers.workspace.settings import open_workspace
from tests.support.shelves import put

ALDER, NIGHTJAR = "arxiv:2609.90014", "arxiv:2609.90050"
SETTINGS = """\
max_increments = 1
timezone = "UTC"
cutoff = "{cutoff}"
verify = false
[service]
settle_seconds = 0
[topics.inference]
keywords = ["LLM inference", "LLM serving", "KV cache", "speculative decoding", "vLLM"]
"""
DOCUMENT = """\
# Inference

## KV cache
KV cache eviction, offload and quantization cut GPU memory in LLM serving.

## Speculative decoding
A draft model proposes tokens and the target model verifies them.
"""
LISTING = """\
# Listing

## [AlderKV: KV Cache Eviction for LLM Serving](https://arxiv.org/abs/2609.90014)
Abstract: We propose AlderKV, which evicts stale heads of the KV cache for LLM inference. \
It cuts KV cache memory by 40% and raises vLLM throughput 3x on H100.

## [Nightjar: Training-Free Speculative Decoding](https://arxiv.org/abs/2609.90050)
Abstract: We propose Nightjar, which drafts from the verifier's own keys. \
It makes speculative decoding 1.4x faster.
"""
MENTION = """\
| Candidate | Source |
|---|---|
| Nightjar: verifier-key speculative decoding | https://arxiv.org/abs/2609.90050 |
"""
SECOND = (dt.datetime.now(dt.UTC) - dt.timedelta(hours=12)).date() + DAY
FIRST = SECOND - DAY


@pytest.fixture
def workspace(tmp_path):
    """Its first day closed twelve hours ago with one story told and one near miss. Its second is open."""
    cutoff = dt.datetime.now(dt.UTC) - dt.timedelta(hours=12)
    put(tmp_path, "e1brief.toml", SETTINGS.format(cutoff=f"{cutoff:%H:%M}"))
    put(tmp_path, "knowledge/inference.md", DOCUMENT)
    put(tmp_path, f"inbox/jay/{FIRST}-listing.md", LISTING)
    put(tmp_path, f"inbox/jay/{SECOND}-read.md", MENTION)
    return open_workspace(tmp_path)


def replayed(workspace, first, last=None, **options):
    return list(replay(workspace, ["inference"], first, last or first, **options))[-1]


def publish(workspace):
    reissue(workspace, replayed(workspace, FIRST, afresh=True))


def store_for_filing(workspace):
    with open_ledger(workspace.root) as ledger:
        store_replayed(workspace, ledger, replayed(workspace, FIRST))


def account(brief):
    return brief.increments, brief.passed_over, brief.carried, brief.to_verify


@pytest.mark.parametrize("work", [publish, store_for_filing, run_once])
def test_a_near_miss_keeps_its_evidence_however_its_day_was_worked(workspace, work):
    in_range = replayed(workspace, FIRST, SECOND).brief
    [told] = in_range.increments
    assert (told.key, "1.4x" in " ".join(point.text for point in told.points)) == (NIGHTJAR, True)
    work(workspace)
    assert account(replayed(workspace, SECOND).brief) == account(in_range)
    run_once(workspace)
    with open_ledger(workspace.root) as ledger:
        assert account(draft_brief(ledger, "inference", SECOND)) == account(in_range)


def test_a_lone_replay_takes_no_candidate_from_a_day_that_was_never_worked(workspace):
    brief = replayed(workspace, SECOND).brief
    assert brief.baseline.told == 0
    assert not any("1.4x" in point.text for told in brief.increments for point in told.points)


def test_a_reissue_changes_what_the_next_day_remembers(workspace):
    publish(workspace)
    add_correction(workspace.root, Correction(action="drop", target=ALDER, date=FIRST))
    publish(workspace)
    assert [story.keys[0] for story in replayed(workspace, SECOND).state_before.told] == [NIGHTJAR]


def test_without_its_ledger_a_brief_is_remembered_from_its_json_and_not_parsed(workspace, monkeypatch):
    publish(workspace)
    (workspace.root / ".e1brief/ledger.db").unlink()
    parsed, read_note = [], folder.read_note
    monkeypatch.setattr(
        folder, "read_note", lambda data, *more: parsed.append(data) or read_note(data, *more)
    )
    [carried] = replayed(workspace, SECOND).brief.carried
    assert (carried.key, carried.section) == (ALDER, "KV cache")
    assert len(parsed) == 2


@pytest.mark.parametrize("damage", ["deleted", "garbled"])
def test_without_its_json_too_a_brief_is_remembered_from_its_markdown(workspace, damage):
    publish(workspace)
    shutil.rmtree(workspace.root / ".e1brief")
    if damage == "garbled":
        put(workspace.root, f".e1brief/briefs/{FIRST}-inference-e1prep.json", "{")
    assert [story.key for story in replayed(workspace, SECOND).brief.carried] == [ALDER]
