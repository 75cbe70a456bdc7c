"""Gives each paper of a brief, or of its near misses, a numbered card unless it has one."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from filelock import FileLock

from e1brief.pipeline.evidence.own_text import length_of, own_passages
from e1brief.pipeline.links.identity import clean_url
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.markdown.escaping import escape
from e1brief.pipeline.notes.cards import CARD_MARK
from e1brief.pipeline.text.cues import cue
from e1brief.pipeline.text.display import clip
from e1brief.pipeline.text.sentences import sentences
from e1brief.schemas.brief import Brief, Increment, PassedOver
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.notes import Item
from e1brief.workers.workspace.files import locate, write_new
from e1brief.workers.workspace.formats.writing import web_link
from e1brief.workers.workspace.inbox import list_texts
from e1brief.workers.workspace.layout import CARDS, STATE_FOLDER

NUMBER = re.compile(r"(?!\d{4}-\d{4,5}(?!\d|[-._]\d{4}))(\d{1,12})[-_ ]")
"""The number that a card's name starts with, which the month of a bare arXiv id is not."""
TLDR_COLUMNS = 500
AUTHORS_COLUMNS = 500
MOST_LINKS = 5

Paper = Increment | PassedOver


def write_cards(root: Path, brief: Brief, inputs: Inputs) -> None:
    papers = dict(_papers(brief))
    if not papers:
        return
    items = _items_by_key(inputs)
    # Two topics may be published at once, and must not take the same number.
    with FileLock(root / STATE_FOLDER / "cards.lock"):
        names = [file.path.rpartition("/")[2] for file in list_texts(root, CARDS)]
        number = max((int(found[1]) for name in names if (found := NUMBER.match(name))), default=0)
        existing = _dashed("\n".join(names))
        for key, paper in papers.items():
            dashed = _dashed(Key(key).arxiv)
            if dashed not in existing or not re.search(rf"(?<!\d){re.escape(dashed)}(?!\d)", existing):
                number += 1
                text = _card(key, paper, items[key], brief, inputs)
                write_new(locate(root, f"{CARDS}/{number}-{dashed}.md"), text.encode())


def near_misses(brief: Brief) -> list[PassedOver]:
    return [story for story in brief.passed_over if story.reason == "overflow"]


def paper_key(story: Paper) -> str | None:
    return next((key for key in (story.key, *story.keys) if Key(key).arxiv), None)


def _papers(brief: Brief) -> Iterator[tuple[str, Paper]]:
    stories: list[Paper] = [*brief.increments, *near_misses(brief)]
    return ((key, story) for story in stories if (key := paper_key(story)))


def _dashed(text: str) -> str:
    return re.sub(r"[./_]", "-", text.lower())


def _items_by_key(inputs: Inputs) -> dict[str, list[Item]]:
    items = defaultdict(list)
    for note in sorted(inputs.notes, key=lambda note: note.path):
        for item in note.reading.items:
            if item.keys and not item.roundup:
                items[item.keys[0]].append(item)
    return items


def _card(key: str, paper: Paper, items: Sequence[Item], brief: Brief, inputs: Inputs) -> str:
    authors = _authors_at_arxiv(paper, brief, inputs) or _authors_in(items, inputs)
    own = paper.urls if isinstance(paper, Increment) else [url for item in items for url in item.urls]
    links = dict.fromkeys(filter(None, (clean_url(url or "") for url in (Key(key).url, paper.url, *own))))
    fields = {
        "arXiv": Key(key).arxiv,
        "Authors": escape(clip(authors, AUTHORS_COLUMNS)),
        "Main topic": escape(inputs.topic),
        "TLDR": escape(clip(_tldr(paper, items, inputs), TLDR_COLUMNS)),
        "Links": " · ".join(web_link(url, url) for url in list(links)[:MOST_LINKS]),
    }
    lines = (f"- **{name}**: {value}".rstrip() for name, value in fields.items())
    return "\n".join((f"# {escape(paper.title)}", "", CARD_MARK, "", *lines, ""))


def _authors_at_arxiv(paper: Paper, brief: Brief, inputs: Inputs) -> str:
    answer = inputs.answers.primary.get(paper.key)
    mistaken = any(check.kind == "title_mismatch" and check.story == paper.key for check in brief.to_verify)
    return ", ".join(answer.authors) if answer and not mistaken else ""


def _authors_in(items: Sequence[Item], inputs: Inputs) -> str:
    label = cue("card_authors", inputs.settings.cues)
    fields = (passage for item in items for passage in item.passages if passage.role == "field")
    return next((passage.text for passage in fields if label.search(passage.label.lower())), "")


def _tldr(paper: Paper, items: Sequence[Item], inputs: Inputs) -> str:
    """Take the brief's opening points, or for a near miss the sentence that says what the paper proposes."""
    if isinstance(paper, Increment):
        points = [point.text for point in paper.points[:2]]
        return " ".join(points if sum(map(len, points)) < TLDR_COLUMNS // 2 else points[:1])
    fullest = sorted(items, key=length_of)[-1:]
    said = [one.text for item in fullest for passage in own_passages(item) for one in sentences(passage)]
    proposal = cue("proposal", inputs.settings.cues)
    return next((text for text in said if proposal.search(text.lower())), said[0] if said else "")
