"""Turns a topic's briefs and its answer key into figures. docs/picking.md defines each of them."""

import datetime as dt
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from benchmarks.quality.answer_key import AnswerKey, Story, as_listed
from benchmarks.quality.grounding import Json, is_grounded, note_lines

FEWEST_INCREMENTS, MOST_INCREMENTS = 3, 8
ON_TOPIC, WORTHY, TOP = 1, 2, 3


class Share(NamedTuple):
    part: int
    whole: int

    @property
    def value(self) -> float | None:
        return self.part / self.whole if self.whole else None

    def __str__(self) -> str:
        return f"{self.part}/{self.whole}"


Figures = dict[str, int | Share]
Briefs = Mapping[dt.date, Json]


@dataclass(frozen=True)
class Telling:
    """One story as one brief tells it."""

    day: dt.date
    title: str
    grade: int
    story: Story | None
    kind: Literal["pick", "update", "repeat"]
    headings: tuple[int | None, ...]
    """The line of its section, then those of the others that it offers."""

    @property
    def placed(self) -> bool | None:
        """None where the key does not say."""
        if not (self.story and self.story.chapters):
            return None
        return any(self.headings[0] in chapter for chapter in self.story.chapters)

    def names_right_heading(self, among: int) -> bool | None:
        if not (self.story and self.story.headings):
            return None
        return any(line in self.story.headings for line in self.headings[:among])


def read_briefs(folder: Path, topic: str, days: Iterable[dt.date]) -> Briefs:
    return {day: json.loads((folder / f"{day}-{topic}-e1prep.json").read_bytes()) for day in days}


def score(briefs: Briefs, key: AnswerKey, workspace: Path) -> Figures:
    told = list(tellings(briefs, key, workspace))
    picks = [telling for telling in told if telling.kind == "pick"]
    top = [story for story in key.stories if story.grade == TOP]
    absent = missed(told, key)
    return {
        "picks": len(picks),
        "worthy_picks": sum(pick.grade >= WORTHY for pick in picks),
        "on_topic": _share(pick.grade >= ON_TOPIC for pick in picks),
        "worthy": _share(pick.grade >= WORTHY for pick in picks),
        "top_recall": _share(story not in absent for story in top),
        "non_paper_recall": _share(story not in absent for story in top if not story.is_paper),
        "placed": _share(pick.placed for pick in picks),
        "exact": _share(pick.names_right_heading(among=1) for pick in picks),
        "offered": _share(pick.names_right_heading(among=3) for pick in picks),
        "grounded": _share(_grounded_points(briefs, workspace)),
        "updates": sum(telling.kind == "update" for telling in told),
        "repeats": sum(telling.kind == "repeat" for telling in told),
        "bad_count": sum(map(_has_bad_count, briefs.values())),
    }


def tellings(briefs: Briefs, key: AnswerKey, workspace: Path) -> Iterator[Telling]:
    """A bundled story is a telling of its own, filed where its increment is."""
    last_told: dict[Story | str, dt.date] = {}
    for day, brief in sorted(briefs.items()):
        for increment in brief["increments"]:
            sections = [increment["section"], *increment.get("also", ())]
            headings = tuple(section.get("line") if section else None for section in sections)
            for entry in [increment, *increment.get("bundled", ())]:
                links = _links(entry, workspace)
                story = key.story_of(links)
                subject = story or next(iter(links), entry["title"])
                kind = _kind(entry.get("verdict", "new"), day, last_told.get(subject))
                last_told[subject] = day
                yield Telling(day, entry["title"], key.grade_of(links), story, kind, headings)


def missed(told: Iterable[Telling], key: AnswerKey) -> list[Story]:
    """The top stories that reached no brief."""
    reached = {telling.story for telling in told}
    return [story for story in key.stories if story.grade == TOP and story not in reached]


def _kind(verdict: str, day: dt.date, last_told: dt.date | None) -> Literal["pick", "update", "repeat"]:
    if last_told is None:
        return "pick"
    return "repeat" if last_told == day or verdict == "new" else "update"


def _links(entry: Json, workspace: Path) -> list[str]:
    """Its main link, then `note:PATH` for each note that it mostly covers, as an article may have no link."""
    links = [as_listed(entry["url"])] if entry.get("url") else []
    for source in entry.get("sources", ()):
        if path := source.get("path"):
            first, last = source["lines"]
            if last - first > len(note_lines(workspace / path)) / 2:
                links.append(f"note:{path}")
    return links


def _grounded_points(briefs: Briefs, workspace: Path) -> Iterator[bool]:
    for brief in briefs.values():
        for increment in brief["increments"]:
            checks = [is_grounded(point, increment["sources"], workspace) for point in increment["points"]]
            yield from checks or [False]


def _has_bad_count(brief: Json) -> bool:
    count = len(brief["increments"])
    if brief["status"] == "thin":
        return count >= FEWEST_INCREMENTS
    return not FEWEST_INCREMENTS <= count <= MOST_INCREMENTS


def _share(outcomes: Iterable[bool | None]) -> Share:
    judged = [outcome for outcome in outcomes if outcome is not None]
    return Share(sum(judged), len(judged))
