"""The status for a terminal."""

import sys
from collections.abc import Iterable, Iterator

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from e1brief.ops.output import printable
from e1brief.ops.status.spans import ago, span
from e1brief.schemas.status import Process, Status, TopicStatus

TableCell = str | Text
MOST_DEAD_LETTERS = 10
PIPE_COLUMNS = 500


def terminal() -> Console:
    """Into a pipe, lines are not wrapped: whoever reads them there searches them."""
    return Console(width=None if sys.stdout.isatty() else PIPE_COLUMNS)


def status_tables(status: Status) -> Group:
    return Group(*_verdict(status), *(Group(Text(), table) for table in _tables(status) if table.row_count))


def _verdict(status: Status) -> Iterator[RenderableType]:
    verdict = ("Healthy", "bold green") if status.healthy else ("Unhealthy", "bold red")
    broker = "not used" if status.broker.state == "absent" else status.broker.state
    driver = (
        f"run from cron, last {ago(status.last_run, status.time)}" if status.last_run else f"Redis {broker}"
    )
    yield Text.assemble(
        verdict, f" at {status.time:%Y-%m-%d %H:%M:%S %z} · ledger {status.ledger.state} · {driver}"
    )
    for problem in status.problems:
        colour = "red" if problem.severity == "error" else "yellow"
        yield Text.assemble((f"{problem.severity}: ", colour), printable(problem.message))


def _tables(status: Status) -> Iterator[Table]:
    now = status.time
    yield _table(
        ("topic", "last brief", "next cutoff", "candidates", "outlook"),
        ((name, *_topic_cells(topic, status)) for name, topic in status.topics.items()),
    )
    roles: list[tuple[TableCell, ...]] = [
        (
            name,
            _state(role),
            str(role.depth),
            span(role.lag_seconds),
            f"{role.throughput_per_minute:g}",
            _beat(role, status),
        )
        for name, role in status.roles.items()
    ]
    for name, process in (("watcher", status.watcher), ("scheduler", status.scheduler)):
        if process.up or name == "watcher":
            roles.append((name, _state(process), "", "", "", _beat(process, status)))
    if status.ledger.state != "down" and not status.last_run:
        yield _table(("role", "worker", "depth", "lag", "done/min", "heartbeat"), roles)
    yield _table(
        (f"dead letter ({len(status.dead_letters)})", "role", "about", "error"),
        (
            (str(d.id), d.role, d.path or d.topic or d.task, d.error)
            for d in status.dead_letters[:MOST_DEAD_LETTERS]
        ),
    )
    yield _table(
        ("source", "last success", "last error"),
        ((source.name, ago(source.last_success, now), source.error or "") for source in status.sources),
    )
    yield _table(
        ("agent", "last note"), ((name, ago(agent.last_note, now)) for name, agent in status.agents.items())
    )
    yield _table(
        ("channel", "last push", "waiting", "failing"),
        (
            (name, ago(c.last_sent, now), str(c.waiting), str(c.failing))
            for name, c in status.deliveries.items()
        ),
    )


def _topic_cells(topic: TopicStatus, status: Status) -> tuple[TableCell, ...]:
    last = topic.last_brief
    outlook = Text("on time", "green")
    if topic.at_risk:
        outlook = Text(f"at risk: {'; '.join(topic.risks)}", "red")
    elif topic.clears_in_seconds and topic.clears_in_seconds >= 1:
        outlook.append(f", clear in {span(topic.clears_in_seconds)}")
    return (
        f"{last.date} ({last.increments})" if last else "none",
        f"{topic.next_cutoff:%H:%M}, in {span((topic.next_cutoff - status.time).total_seconds())}",
        "-" if topic.candidates is None else str(topic.candidates),
        outlook,
    )


def _state(process: Process) -> Text:
    return Text("up", "green") if process.up else Text("down", "red")


def _beat(process: Process, status: Status) -> str:
    return ago(process.heartbeat, status.time) if process.heartbeat else "none"


def _table(header: tuple[str, ...], rows: Iterable[tuple[TableCell, ...]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in header:
        table.add_column(name, overflow="fold")
    for row in rows:
        # A plain string would be read as Rich's markup.
        table.add_row(*(Text(printable(cell)) if isinstance(cell, str) else cell for cell in row))
    return table
