"""Decides whether two figures contradict each other. In doubt they do not."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from e1brief.pipeline.doubts.accounts import Account
from e1brief.pipeline.doubts.claims import Claim
from e1brief.pipeline.doubts.clauses import PLAIN
from e1brief.pipeline.links.key import Key, numbered_apart
from e1brief.pipeline.text.figures import RELATIVE_UNITS, agree
from e1brief.pipeline.text.terms import terms_of
from e1brief.schemas.base import Quote
from e1brief.schemas.evidence import Figure

MOST_SIDES = 80
"""How many figures of one story or one name are compared, each with each."""

_ALIKE = 0.6
_PACE = frozenset({"measure_speed", "measure_throughput"})


class Side(NamedTuple):
    account: Account
    claim: Claim
    quote: Quote

    @property
    def holder(self) -> tuple[str, ...]:
        return self.claim.holder or self.account.subject


def sides_of(accounts: Iterable[Account]) -> list[Side]:
    return [Side(account, claim, quote) for account in accounts for claim, quote in account.claims]


def by_holder(accounts: Iterable[Account]) -> dict[str, list[Side]]:
    groups: dict[str, list[Side]] = {}
    for side in sides_of(accounts):
        if side.holder and len(group := groups.setdefault("".join(side.holder), [])) < MOST_SIDES:
            group.append(side)
    return groups


def comparable(a: Side, b: Side, *, same_story: bool) -> bool:
    """Whether both are of one subject, measure and conditions."""
    return (
        _same_measure(a.claim, b.claim)
        and _same_holder(a, b, same_story=same_story)
        and _same_conditions(a, b)
        and (same_story or _same_setting(a, b))
    )


def contradict(a: Side, b: Side) -> bool:
    """Whether the values differ. A text that gives the other's value too is only telling more."""
    return not (
        agree(_admitted(a.claim, b.claim), _admitted(b.claim, a.claim))
        or _also_gives(a.account, b.claim.figure)
        or _also_gives(b.account, a.claim.figure)
    )


def _also_gives(account: Account, figure: Figure) -> bool:
    return any(claim.role != "denied" and agree(claim.figure, figure) for claim, _ in account.claims)


def _admitted(claim: Claim, other: Claim) -> Figure:
    """ "Up to 3×" admits a plain 2×, but not "up to 2×"."""
    if claim.bound in {None, other.bound}:
        return claim.figure
    figure = claim.figure
    return (
        figure._replace(low=min(figure.low, 1e-9))
        if claim.bound == "at_most"
        else figure._replace(high=math.inf)
    )


def _same_measure(a: Claim, b: Claim) -> bool:
    units = {a.figure.unit, b.figure.unit}
    if a.role != b.role or a.role == "denied" or a.scopes != b.scopes:
        return False
    if len(units) > 1:
        same = a.measure == b.measure or {a.measure, b.measure} == _PACE
        return units == {"%", "x"} and a.measure is not None and same
    if "/s" in a.figure.unit:
        return True
    if a.measure and b.measure:
        return a.measure == b.measure or (
            units == {"s"} and {a.measure, b.measure} == {"measure_latency", "measure_duration"}
        )
    return bool(a.terms) and len(a.terms & b.terms) >= _ALIKE * len(a.terms | b.terms)


def _same_holder(a: Side, b: Side, *, same_story: bool) -> bool:
    if a.account.versions and b.account.versions and a.account.versions.isdisjoint(b.account.versions):
        return False
    if a.holder and "".join(a.holder) == "".join(b.holder):
        return True
    if not same_story:
        return False
    if a.claim.holder and b.claim.holder:
        short, long = sorted((a.holder, b.holder), key=len)
        return short == long[-len(short) :] or (short == long[:-1] and long[-1][-1:].isdigit())
    named = a.claim.holder or b.claim.holder
    return not named or any(named[:1] == side.account.subject[:1] for side in (a, b))


def _same_conditions(a: Side, b: Side) -> bool:
    """They differ where each side states one that the other lacks. One side may just say more."""
    mine, theirs = _only(a, b), _only(b, a)
    if any(_rival_words(one, other) for one in _unnumbered(mine) for other in _unnumbered(theirs)):
        return False
    return not (_lacked_codes(a, mine, b, theirs) and _lacked_codes(b, theirs, a, mine))


def _rival_words(one: str, other: str) -> bool:
    """Two unknown words in different scripts may well be translations of each other."""
    return one.isascii() == other.isascii() or "condition_" in one + other


def _lacked_codes(side: Side, mine: frozenset[str], other: Side, theirs: frozenset[str]) -> frozenset[str]:
    """What the side was run on and the other was not. Words ("on a laptop") count where it names no codes."""
    in_words = not _codes(side.claim.conditions) and _codes(theirs) and not _words(theirs)
    elsewhere = side.account.codes - other.account.codes - other.claim.nearby
    return _codes(mine) or elsewhere or (mine if in_words else frozenset())


def _only(side: Side, other: Side) -> frozenset[str]:
    mine, theirs = side.claim, other.claim
    extra = (mine.conditions - theirs.conditions) | _codes(mine.nearby - theirs.nearby)
    stated = {condition.removeprefix(PLAIN) for condition in theirs.conditions}
    stated |= {*side.holder, *other.holder, *filter(str.isalpha, terms_of(other.account.title))}
    return frozenset(condition for condition in extra if condition.removeprefix(PLAIN) not in stated)


def _words(conditions: frozenset[str]) -> frozenset[str]:
    return frozenset(condition for condition in conditions if condition.startswith((PLAIN, "condition_")))


def _unnumbered(conditions: frozenset[str]) -> list[str]:
    return [condition for condition in conditions if not any(map(str.isdigit, condition))]


def _codes(conditions: frozenset[str]) -> frozenset[str]:
    return conditions - _words(conditions)


def _same_setting(a: Side, b: Side) -> bool:
    """Texts that only share a name need more in common: a product has many figures, all of them true."""
    mine, theirs = (_codes(side.claim.conditions) for side in (a, b))
    forms = {Key(side.account.keys[0]).kind for side in (a, b) if side.account.keys}
    own = [side.holder[:1] == side.account.subject[:1] for side in (a, b)]
    # Each paper has a set-up of its own, and two may even share a name.
    if numbered_apart(a.account.keys, b.account.keys) and forms == {"paper"}:
        return False
    if forms & {"ticket", "release"}:
        absolute = a.claim.role == "level" and a.claim.figure.unit not in RELATIVE_UNITS
        return bool(mine) and mine == theirs and (absolute or "ticket" not in forms)
    return bool(mine & theirs) or (mine == theirs and any(own))
