"""Says in words what is wrong."""

from collections.abc import Iterator
from typing import Literal

from e1brief.ops.status.forecast import is_stalled
from e1brief.ops.status.spans import span
from e1brief.pipeline.phrases import say
from e1brief.schemas.base import Language
from e1brief.schemas.status import Accidents, Problem, Status

Wording = tuple[str, dict[str, object]]
"""The name of a phrase in `status.toml`, which is also the problem's code, and its values."""


def problems_of(status: Status, language: Language) -> tuple[Problem, ...]:
    """List the errors, which endanger a brief, and then the warnings, which do not."""

    def worded(severity: Literal["error", "warning"], phrases: Iterator[Wording]) -> list[Problem]:
        return [
            Problem(code=code, severity=severity, message=say(language, f"status.{code}", **values))
            for code, values in phrases
        ]

    return (*worded("error", _errors(status)), *worded("warning", _warnings(status, language)))


def _errors(status: Status) -> Iterator[Wording]:
    if status.broker.state == "down":
        yield "broker_down", {"error": status.broker.error}
    if status.settings_error:
        yield "settings_broken", {"error": status.settings_error}
    if status.ledger.state == "down":
        yield "ledger_down", {"error": status.ledger.error}
    elif status.ledger.state == "absent":
        yield "never_served", {}
    elif not status.last_run:
        yield from _stopped(status)
    yield from _accidents(status.accidents)
    for topic, state in status.topics.items():
        if state.overdue:
            yield "overdue", {"topic": topic, "date": state.overdue[0], "count": len(state.overdue)}
    if at_risk := [topic for topic, state in status.topics.items() if state.at_risk]:
        yield "at_risk", {"topics": ", ".join(at_risk)}


def _stopped(status: Status) -> Iterator[Wording]:
    if status.idle:
        yield "all_down", {}
        return
    if not status.watcher.up:
        yield "watcher_down", {}
    elif (problem := status.watcher.problem) and not (
        status.settings_error and status.settings_error in problem
    ):
        yield "watcher_problem", {"error": problem}
    for name, role in status.roles.items():
        if not role.up:
            yield "worker_down", {"role": name, "depth": role.depth}
        elif role.problem and status.broker.state == "absent":
            # This command was given no broker to ask, so only the worker can tell that Redis is away.
            yield "worker_problem", {"role": name, "error": role.problem}
        elif is_stalled(role):
            yield "worker_stalled", {"role": name, "depth": role.depth}


def _accidents(accidents: Accidents) -> Iterator[Wording]:
    if notes := accidents.unreadable_notes:
        yield "notes_unreadable", {"count": len(notes), "path": notes[0].path, "error": notes[0].error}
    if nights := accidents.failed_nights:
        yield "night_failed", {"date": nights[-1], "count": len(nights)}
    for path in accidents.stranded_saves:
        yield "stranded_save", {"path": path}
    for topic, date in accidents.clock.closed_ahead.items():
        yield "clock_behind", {"topic": topic, "date": date}


def _warnings(status: Status, language: Language) -> Iterator[Wording]:
    clock = status.accidents.clock
    if clock.set_back_at and clock.set_back_seconds:
        time, length = f"{clock.set_back_at:%F %R}", span(clock.set_back_seconds, language)
        yield "clock_set_back", {"time": time, "span": length}
    for topic, days in clock.withdrawn.items():
        yield "briefs_withdrawn", {"topic": topic, "first": days.first, "last": days.last}
    if status.dead_letters:
        yield "dead_letters", {"count": len(status.dead_letters)}
    if silent := [name for name, agent in status.agents.items() if agent.silent]:
        yield "silent_agents", {"agents": ", ".join(silent)}
    if thin := [name for name, topic in status.topics.items() if topic.thin_at_noon]:
        yield "thin_at_noon", {"topics": ", ".join(thin)}
    for source in status.sources:
        if source.error:
            yield "source_failing", {"source": source.name, "error": source.error}
    for name, channel in status.deliveries.items():
        if channel.failing:
            yield "delivery_failing", {"channel": name, "error": channel.error}
