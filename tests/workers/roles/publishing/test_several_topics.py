"""What the topics of one night do only once."""

from e1brief.workers.roles.derived import queue
from e1brief.workers.roles.publishing import closing
from e1brief.workers.service.once import run_once
from e1brief.workers.workspace.settings import open_workspace
from tests.support.tonight import TOPIC

SECOND = (
    '[topics.agent]\nkeywords = ["LLM agent", "agent memory", "tool use"]\n\n[service]\nsettle_seconds = 0\n'
)


def test_topics_that_fall_due_together_share_a_scan_and_one_update_of_the_queue(tonight, monkeypatch):
    def counting(module, name):
        def counted(*arguments, **options):
            calls.append(name)
            return original(*arguments, **options)

        original = getattr(module, name)
        monkeypatch.setattr(module, name, counted)

    calls = []
    counting(closing, "scan_until_settled")
    counting(queue, "update_queue")
    tonight.tables = SECOND
    tonight.drop()
    tonight.close()
    report = run_once(open_workspace(tonight.root))
    assert (sorted(one.topic for one in report.published), report.failures) == (["agent", TOPIC], [])
    assert calls == ["scan_until_settled", "update_queue"]
    listed = (tonight.root / "work-queue.md").read_text(encoding="utf-8")
    assert f"{TOPIC} {tonight.day}" in listed
    assert f"agent {tonight.day}" in listed
