"""Prints the stars and the things to verify of a workspace's briefs, and a seeded sample to judge.

python -m benchmarks.things_to_verify WORKSPACE FIRST_DAY LAST_DAY
"""

import datetime as dt
import random
import sys
from collections import Counter
from pathlib import Path

from e1brief.pipeline.document.read import read_document
from e1brief.pipeline.doubts import find_checks
from e1brief.pipeline.doubts.caveats import own_caveats
from e1brief.pipeline.stories.gather import tellings_of
from e1brief.pipeline.stories.join import join_stories
from e1brief.schemas.brief import Check
from e1brief.schemas.inputs import Inputs
from e1brief.workers.days.replay import replay
from e1brief.workers.workspace.settings import open_workspace

SEED = 1
SAMPLE = 30


def about_every_story(inputs: Inputs) -> list[Check]:
    """What would be raised if every story were picked: the briefs alone raise too little to sample."""
    document = read_document(inputs.document, inputs.settings.cues)
    stories = join_stories(list(tellings_of(inputs.notes, inputs.settings, document)), inputs.settings.cues)
    return [*find_checks([], stories, inputs, document, []), *own_caveats(stories, inputs)]


def show(title: str, checks: list[Check]) -> None:
    print(f"\n{title}: {dict(Counter(check.kind for check in checks))}")
    for number, check in enumerate(checks, 1):
        side = check.sides[0]
        print(f"{number:2} {check.priority} {check.kind} {check.text} ({side.path}:{side.lines[0]})")


def main(folder: str, first: str, last: str) -> None:
    workspace = open_workspace(Path(folder))
    stars: Counter[int] = Counter()
    listed: dict[str, Check] = {}
    possible: dict[str, Check] = {}
    for day in replay(workspace, workspace.topics(), *map(dt.date.fromisoformat, (first, last))):
        stars.update(increment.credibility.stars for increment in day.brief.increments)
        listed |= {check.id: check for check in day.brief.to_verify}
        possible |= {check.id: check for check in about_every_story(day.inputs)}
    print(f"Increments by stars: {dict(sorted(stars.items()))}")
    show("In the briefs", list(listed.values()))
    population = [possible[name] for name in sorted(possible)]
    show(f"Sample of {len(population)}", random.Random(SEED).sample(population, min(SAMPLE, len(population))))


if __name__ == "__main__":
    main(*sys.argv[1:])
