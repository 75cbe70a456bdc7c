"""The status in Prometheus's text format. The names and labels are public."""

import datetime as dt
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from e1brief.schemas.status import Accidents, Status


def exposition(status: Status) -> bytes:
    return generate_latest(_Gauges(status))


@dataclass
class _Gauges(Collector):
    status: Status

    def collect(self) -> Iterator[Metric]:
        status = self.status
        yield _single("healthy", "1 if `e1brief status` reports no error.", status.healthy)
        yield _single("ledger_up", "1 if the ledger can be read.", status.ledger.state == "up")
        if status.broker.state != "absent":
            yield _single("broker_up", "1 if Redis answers.", status.broker.state == "up")
        yield _single("settings_valid", "0 while e1brief.toml is broken.", not status.settings_error)
        if status.last_run:
            yield _single("last_run_timestamp_seconds", "When cron last ran.", _seconds(status.last_run))
        yield from _topics(status)
        # Without the ledger these are unknown, and a zero would say that all is done.
        if status.ledger.state != "down":
            yield from _roles(status)
            yield from _accidents(status.accidents)
            yield from _outside(status)


def _roles(status: Status) -> Iterator[Metric]:
    roles = status.roles.items()
    depth = {name: role.depth for name, role in roles}
    yield _each("queue_depth", "Tasks owed: waiting, reserved or running.", "queue", depth)
    lag = {name: role.lag_seconds for name, role in roles}
    yield _each("queue_lag_seconds", "Age of the oldest task owed.", "queue", lag)
    rate = {name: role.throughput_per_minute / 60 for name, role in roles}
    yield _each("queue_tasks_per_second", "Tasks finished, over the last five minutes.", "queue", rate)
    yield _each(
        "worker_up", "1 if a worker of the role beats.", "role", {name: role.up for name, role in roles}
    )
    yield _single("watcher_up", "1 if the watcher beats.", status.watcher.up)
    yield _single("dead_letters", "Tasks that were given up on.", len(status.dead_letters))


def _accidents(accidents: Accidents) -> Iterator[Metric]:
    yield _single("notes_unreadable", "Notes that cannot be read.", len(accidents.unreadable_notes))
    yield _single("nights_failed", "Days whose notes are all dead letters.", len(accidents.failed_nights))
    yield _single("stranded_saves", "Saves that reached a replaced file.", len(accidents.stranded_saves))
    yield _single("clock_behind", "1 if a future day is closed.", bool(accidents.clock.closed_ahead))


def _topics(status: Status) -> Iterator[Metric]:
    topics = status.topics.items()
    last = {
        name: _seconds(topic.last_brief.published if topic.last_brief else None) for name, topic in topics
    }
    yield _each(
        "last_brief_timestamp_seconds", "When the last brief was published; 0 for never.", "topic", last
    )
    cutoff = {name: _seconds(topic.next_cutoff) for name, topic in topics}
    yield _each("next_cutoff_timestamp_seconds", "When the open window closes.", "topic", cutoff)
    risk = {name: topic.at_risk for name, topic in topics}
    yield _each("cutoff_at_risk", "1 if the next brief may not be on time.", "topic", risk)
    overdue = {name: len(topic.overdue) for name, topic in topics}
    yield _each("briefs_overdue", "Days past their cutoff and grace without a brief.", "topic", overdue)
    candidates = {name: topic.candidates or 0 for name, topic in topics}
    yield _each("candidates", "Stories that deserve a place in tonight's brief so far.", "topic", candidates)


def _outside(status: Status) -> Iterator[Metric]:
    # Sources that differ only in their query share a name: the worst of them stands for all.
    sources = sorted(
        status.sources, key=lambda source: (not source.error, _seconds(source.last_success)), reverse=True
    )
    yield _each("source_up", "0 if the last poll failed.", "source", {s.name: not s.error for s in sources})
    success = {source.name: _seconds(source.last_success) for source in sources}
    yield _each(
        "source_last_success_timestamp_seconds", "The last good poll; 0 for never.", "source", success
    )
    notes = {name: _seconds(agent.last_note) for name, agent in status.agents.items()}
    yield _each("agent_last_note_timestamp_seconds", "The time of the agent's newest note.", "agent", notes)
    failing = {name: channel.failing for name, channel in status.deliveries.items()}
    yield _each("deliveries_failing", "Pushes refused at their last attempt.", "channel", failing)


def _single(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"e1brief_{name}", meaning, value=float(value))


def _each(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"e1brief_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], float(value))
    return family


def _seconds(moment: dt.datetime | None) -> float:
    return moment.timestamp() if moment else 0
