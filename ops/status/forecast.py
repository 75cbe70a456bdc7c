"""Estimates whether the queues will be clear by the cutoff."""

import datetime as dt
from collections.abc import Iterator, Mapping

from e1brief.schemas.status import RoleStatus

PERIOD = dt.timedelta(minutes=5)
"""Throughput is measured over this period."""
ASSUMED_SECONDS_EACH = 1.0
"""This is assumed for a role that has finished nothing lately."""
COORDINATOR = "stephen"
NOTE_ROLES = ("jay", "spark", "flyp")
"""Each of these does one task for a note, and hands the note to the next."""


def is_stalled(role: RoleStatus) -> bool:
    """A role is stalled if its worker is alive but finished nothing while work waited a whole period."""
    return role.up and role.lag_seconds >= PERIOD.total_seconds() and not role.throughput_per_minute


def blockers(roles: Mapping[str, RoleStatus]) -> list[str]:
    """The roles that have work, or will get some from those before them, and are not doing it."""
    return [name for name, role, tasks in _loads(roles) if tasks and (not role.up or is_stalled(role))]


def seconds_to_clear(roles: Mapping[str, RoleStatus]) -> float | None:
    """Add up the roles' work as if they shared one core. The answer is None if the backlog is stuck."""
    if blockers(roles):
        return None
    return round(sum(tasks * _pace(role) for _, role, tasks in _loads(roles) if tasks), 1)


def _loads(roles: Mapping[str, RoleStatus]) -> Iterator[tuple[str, RoleStatus, int]]:
    coming = 0
    for name, role in roles.items():
        if name in NOTE_ROLES:
            coming += role.depth
            yield name, role, coming
        else:
            # tom drafts once for any number of notes, and stephen does not wait for them.
            yield name, role, role.depth or int(coming > 0 and name != COORDINATOR)


def _pace(role: RoleStatus) -> float:
    """Estimate the seconds for each task. A role that was never idle lately has shown its real rate."""
    if role.lag_seconds >= PERIOD.total_seconds():
        return 60 / role.throughput_per_minute
    return (ASSUMED_SECONDS_EACH if role.seconds_each is None else role.seconds_each) / role.workers
