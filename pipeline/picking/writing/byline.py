"""Finds who wrote a story's source, and when it was published, in the fields of its notes."""

import datetime as dt
import re
from collections.abc import Iterator

from e1brief.pipeline.links.arxiv import month_of
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.notes.passages import NAMES, NOT_IN_NAMES
from e1brief.pipeline.phrases import say
from e1brief.pipeline.text.authors import authors_in, listed_authors
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.dates import time_in_field
from e1brief.pipeline.text.display import clip
from e1brief.pipeline.text.short_dates import ShortDate, short_date_in
from e1brief.pipeline.text.terms import fold
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.stories import Candidate, Story

_MOST_NAMES = 3
_WIDEST = 90
_BYLINE = re.compile(r"By ([A-Z][^·|—–\d]{3,80}?)(?<![.:])(?: [·|—–] (.{6,30}))?")
_RECENT = dt.timedelta(days=92)


def with_byline(candidate: Candidate, inputs: Inputs) -> Candidate:
    """Add the authors and the date. An older paper is new to the document only, and its reasons say so."""
    story, increment, cues = candidate.story, candidate.increment, inputs.settings.cues
    published, reasons = published_of(story, cues), increment.importance_reasons
    if month := older_month(story, published, inputs.date):
        language = inputs.settings.language
        new, older = say(language, "picking.paper"), say(language, "picking.older_paper", month=month)
        reasons = tuple(older if reason == new else reason for reason in reasons)
    byline = {"authors": authors_of(story, cues), "published": published, "importance_reasons": reasons}
    return candidate.model_copy(update={"increment": increment.model_copy(update=byline)})


def authors_of(story: Story, cues: Cues) -> str | None:
    """The field that is labelled so or, for a paper, a line that only lists names. A long list is cut."""
    is_paper = Key(story.key).kind_with(cues) == "paper"
    unlabelled = (text for label, text in _fields(story) if is_paper and not label and _lists_names(text))
    if not (text := next(_labelled(story, "label_authors", cues), None) or next(unlabelled, None)):
        return None
    names = authors_in(re.split(r" [·|] ", text)[0])
    return clip(listed_authors(names[:_MOST_NAMES]) + " et al." * (len(names) > _MOST_NAMES), _WIDEST)


def published_of(story: Story, cues: Cues) -> str | None:
    """The earliest date that is labelled so, as `YYYY-MM-DD` or `YYYY-MM`."""
    dates = []
    for text in _labelled(story, "label_published", cues):
        if day := time_in_field(text)[0] or time_in_field(f"{text} 00:00")[0]:  # Mail's dates need a time.
            dates.append(day.isoformat())
        elif month := _spelt(short_date_in(text)):
            dates.append(month)
    return min(dates, default=None)


def older_month(story: Story, published: str | None, today: dt.date) -> str | None:
    """The month of publication, if that is over three months ago. An arXiv id gives it too."""
    months = [_spelt(month_of(Key(story.key).arxiv)), (published or "")[:7]]
    month = min(filter(None, months), default=None)
    return month if month and month < f"{today - _RECENT:%Y-%m}" else None


def _spelt(date: ShortDate | None) -> str:
    """The date's month as `YYYY-MM`. It is empty where the date gives none."""
    return f"{date[0]}-{date[1]:02}" if date and len(date) > 1 else ""


def _labelled(story: Story, name: str, cues: Cues) -> Iterator[str]:
    return (text for label, text in _fields(story) if cue(name, cues).fullmatch(fold(label)))


def _fields(story: Story) -> Iterator[tuple[str, str]]:
    """Only of notes on the story's main link: another outlet's report has another author and date."""
    for telling in story.tellings:
        if not telling.commentary and (not telling.item.keys or telling.item.keys[0] == story.key):
            yield from ((one.label, one.text) for one in telling.item.passages if one.role == "field")
            for one in telling.item.passages[:2]:
                if byline := _BYLINE.fullmatch(one.text):
                    yield from (("by", byline[1]), ("published", byline[2] or ""))


def _lists_names(text: str) -> bool:
    return "," in text and not NOT_IN_NAMES.search(text) and bool(NAMES.fullmatch(text))
