"""Small stories and days, for the tests of rating and of things to verify."""

import datetime as dt

from e1brief.pipeline.document.read import read_document
from e1brief.pipeline.doubts import find_checks
from e1brief.pipeline.evidence.weigh import weigh_note
from e1brief.pipeline.links.identity import keys_in
from e1brief.pipeline.text.cues import NO_CUES
from e1brief.pipeline.windows import sliding_window
from e1brief.schemas.document import DocumentFile, Snapshot
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.notes import Item, Passage, Reading
from e1brief.schemas.settings import Settings
from e1brief.schemas.stories import Story, Telling

DAY = dt.date(2026, 3, 10)
ENGLISH = Settings(language="en")
PAPER = "https://arxiv.org/abs/2603.01234"


def telling(
    *texts, title="Quokka: a faster index", url=PAPER, urls=(), path="a.md", settings=ENGLISH, **more
):
    """One item. A text is a paragraph, or a (label, paragraph) pair."""
    links = tuple(filter(None, (url, *urls)))
    pairs = (("", text) if isinstance(text, str) else text for text in texts)
    passages = tuple(Passage(text, line, label=label) for line, (label, text) in enumerate(pairs, 2))
    keys = tuple(keys_in(" ".join(links)))
    item = Item(title=title, url=url, urls=links, keys=keys, lines=(1, len(texts) + 1), passages=passages)
    (evidence,) = weigh_note(Reading(status="read", items=(item,)), settings)
    return Telling(path=path, item=item, evidence=evidence, **{"day": DAY} | more)


def story(*tellings):
    item = tellings[0].item
    key = item.keys[0] if item.keys else f"text:{item.title}"
    return Story(key=key, keys=(key,), title=item.title, url=item.url, urls=(), tellings=tellings)


def inputs_of(document="", **changes):
    snapshot = Snapshot(path="doc.md", files=(DocumentFile(path="doc.md", text=document),))
    values = {"topic": "search", "date": DAY, "settings": ENGLISH, "notes": (), "document": snapshot}
    return Inputs(window=sliding_window(DAY, ENGLISH), **values | changes)


def checks_of(*stories, document="", told=(), **changes):
    """What is raised about stories that were not picked."""
    inputs = inputs_of(document, **changes)
    return find_checks([], stories, inputs, read_document(inputs.document, NO_CUES), told)
