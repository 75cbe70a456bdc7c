"""Files one invented story in a document that is given as text."""

import datetime as dt

from e1brief.pipeline.document.read import read_document, trail_of
from e1brief.pipeline.filing.revise import FilingRequest, revise
from e1brief.pipeline.filing.saved import as_read
from e1brief.pipeline.text.cues import NO_CUES
from e1brief.schemas.brief import Target, Window
from e1brief.schemas.document import Snapshot
from e1brief.schemas.settings import Settings
from tests.support.briefs import CUTOFF, DAY, DOCUMENT, a_brief, a_point, an_increment

SETTINGS = Settings(timezone="Asia/Shanghai", topics={"storage": {"document": DOCUMENT}})
PROSE = (
    "# 存储\n\nv3.34 · 2026-03-09 05:00\n\n## Compaction\n\n合并与写入争用带宽。\n\n"
    "---\n\n## Caches\n\n缓存很快。\n"
)
LINK = "[arXiv:2603.00001](https://arxiv.org/abs/2603.00001)"
HEAD = f"**Tier1** {LINK}（预备级 · 2026-03-10）<!-- e1brief 2026-03-10 -->"
RECENT = "*近期进展* <!-- e1brief recent -->"


def snapshot(files):
    return Snapshot(path=DOCUMENT, files=[as_read(*file) for file in files.items()])


def order_for(files, heading="Compaction", *, nth=0, days=0, brief=None, **changes):
    document = read_document(snapshot(files), NO_CUES)
    section = heading and [one for one in document.sections if one.title == heading][nth]
    target = section and Target(
        path=section.path, line=section.line, title=heading, trail=trail_of(section, document)
    )
    fields = {
        "title": f"Tier{days + 1}",
        "section": target,
        "points": [a_point("It is 31% faster")],
    } | changes
    end = CUTOFF + dt.timedelta(days)
    dated = {"date": DAY + dt.timedelta(days), "window": Window(start=end - dt.timedelta(1), end=end)}
    return FilingRequest(
        a_brief(increments=[an_increment(days + 1, **fields)], **dated, **(brief or {})), [1], snapshot(files)
    )


def filed(text, heading="Compaction", *, now=None, settings=SETTINGS, **changes):
    order = order_for({DOCUMENT: text.encode()}, heading, **changes)
    return revise({DOCUMENT: (now or text).encode()}, order, settings).files[DOCUMENT].decode()
