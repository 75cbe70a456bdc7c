"""Reads an answer key: which stories deserved a place in a topic's briefs, and where they belong."""

import datetime as dt
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

PAPER = re.compile(
    r"(?:arxiv\.org/\w+/|alphaxiv\.org/\w+/|huggingface\.co/papers/|arxiv[:. ]\s*)(?P<id>\d{4}\.\d{4,5})"
)
TRACKING_PARAMETER = re.compile(r"utm_.*|ref|f|s")
NOTHING = "-"


@dataclass(frozen=True)
class Story:
    name: str
    day: dt.date
    grade: int
    links: tuple[str, ...]
    chapters: tuple[range, ...] = ()
    """The lines of the living document within which it may be filed."""
    headings: tuple[int | None, ...] = ()
    """The lines of the very headings that are right for it, best first. None stands for no section at all."""

    @property
    def is_paper(self) -> bool:
        return any(link.startswith("arxiv:") for link in self.links)


class AnswerKey:
    def __init__(self, stories: Sequence[Story], minor_prefixes: Iterable[str] = ()) -> None:
        """A link that is unlisted has grade 0, or grade 1 if it starts with one of `minor_prefixes`."""
        self.stories = stories
        self.minor_prefixes = tuple(minor_prefixes)
        self.first_day = min(story.day for story in stories)
        self.last_day = max(story.day for story in stories)
        self._by_link: dict[str, Story] = {}
        for story in stories:
            for link in story.links:
                if story.grade >= self._by_link.get(link, story).grade:
                    self._by_link[link] = story

    def days(self) -> list[dt.date]:
        return list(
            map(dt.date.fromordinal, range(self.first_day.toordinal(), self.last_day.toordinal() + 1))
        )

    def until(self, day: dt.date) -> "AnswerKey":
        return AnswerKey([story for story in self.stories if story.day <= day], self.minor_prefixes)

    def story_of(self, links: Sequence[str]) -> Story | None:
        """The story of the first link that is listed. Of two stories that list it, the better one."""
        return next(filter(None, map(self._by_link.get, links)), None)

    def grade_of(self, links: Sequence[str]) -> int:
        if story := self.story_of(links):
            return story.grade
        return 1 if links and links[0].startswith(self.minor_prefixes) else 0


def read_key(files: Iterable[Path], minor_prefixes: Iterable[str] = ()) -> AnswerKey:
    """Join a topic's files into one key. Those with a `headings` column give the exact sections."""
    rows = [row for file in files for row in _rows(file)]
    headings = {_one_spelling(row["key"]): _headings(row["headings"]) for row in rows if "headings" in row}
    stories = []
    for row in rows:
        if "grade" in row:
            links = tuple(map(_one_spelling, row["keys"].split()))
            day, chapters = dt.date.fromisoformat(row["date"]), tuple(_ranges(row["lines"]))
            exact = headings.get(links[0], ())
            stories.append(Story(row["name"], day, int(row["grade"]), links, chapters, exact))
    return AnswerKey(stories, minor_prefixes)


def as_listed(url: str) -> str:
    """An address in the form in which keys list it: `arxiv:ID`, or lower case without scheme and tracking."""
    if paper := PAPER.search(url.lower()):
        return f"arxiv:{paper['id']}"
    _, host, path, query, _ = urlsplit(url)
    kept = urlencode([pair for pair in parse_qsl(query) if not TRACKING_PARAMETER.fullmatch(pair[0])])
    return _one_spelling(f"{host}{path.rstrip('/')}?{kept}".removesuffix("?").lower())


def _one_spelling(link: str) -> str:
    parts = link.removeprefix("www.").removeprefix("old.").removesuffix(".git").split("/")
    # GitHub numbers pull requests and issues together, and serves either under both paths.
    if parts[0] == "github.com" and parts[3:4] == ["pull"]:
        parts[3] = "issues"
    return "/".join(parts)


def _rows(file: Path) -> Iterator[dict[str, str]]:
    header, *lines = (line.split("\t") for line in file.read_text(encoding="utf-8").split("\n") if line)
    return (dict(zip(header, cells, strict=True)) for cells in lines)


def _ranges(cell: str) -> Iterator[range]:
    for first, last in re.findall(r"(\d+)-(\d+)", cell):
        yield range(int(first), int(last) + 1)


def _headings(cell: str) -> tuple[int | None, ...]:
    return tuple(None if line == NOTHING else int(line) for line in cell.split(","))
