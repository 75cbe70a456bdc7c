"""Finds notes that disagree on whether a reported fault has a fix."""

from collections.abc import Iterator, Sequence

from e1brief.pipeline.doubts.checks import phrased_check
from e1brief.pipeline.doubts.quoting import quote_with, short_name_of
from e1brief.pipeline.text.prose import prose_of
from e1brief.schemas.brief import Check
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.stories import Story


def fix_conflicts(stories: Sequence[Story], inputs: Inputs) -> Iterator[Check]:
    """Raises a check where a note says "no fix" on or after the day on which another reported a fix."""
    for story in stories:
        tellings = [t for t in story.tellings if t.evidence.kind == "issue" and not t.item.roundup]
        fixed, unfixed = [], []
        for telling in tellings if len(tellings) > 1 else ():
            prose = prose_of(telling.item, inputs.settings)
            present, absent = (
                next(prose.asserted("fix_present"), None),
                next(iter(prose.statements("fix_absent")), None),
            )
            if present and not absent:
                fixed.append((telling, present.word))
            elif absent and not present:
                unfixed.append((telling, absent.word))
        pairs = ((a, b) for a in fixed for b in unfixed if a[0].path != b[0].path and a[0].day <= b[0].day)
        if pair := next(pairs, None):
            yield phrased_check(
                "checks.fix_conflict",
                inputs,
                kind="conflict",
                priority="P2",
                story=story.key,
                sides=[quote_with(*side) for side in pair],
                about="fix",
                subject=short_name_of(story),
            )
