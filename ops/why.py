"""Answers `e1brief why`, even for a story that is not in the day's notes."""

from functools import partial

from e1brief.pipeline.decide import draft_day
from e1brief.pipeline.document.read import read_document
from e1brief.pipeline.explain import explain
from e1brief.pipeline.phrases import say
from e1brief.pipeline.picking.missing_keyword import missing_keyword
from e1brief.pipeline.stories.lookup import already_covered
from e1brief.workers.days.replay import Replayed

MOST_PLACES = 5
MOST_QUOTED = 160


def answer_why(replayed: Replayed, query: str) -> str:
    brief = replayed.brief
    if explanation := explain(brief, query, partial(_missing_keyword, replayed)):
        return explanation
    start, end = (f"{edge:%Y-%m-%d %H:%M}" for edge in (brief.window.start, brief.window.end))
    lines = [
        say(brief.language, "workspace.not_seen", query=query, notes=len(brief.notes), start=start, end=end)
    ]
    document = read_document(replayed.inputs.document, replayed.inputs.settings.cues)
    for quote in already_covered(query, document, replayed.state_before)[:MOST_PLACES]:
        where = f"{quote.path}:{quote.lines[0]}" if quote.path else "-"
        lines.append(say(brief.language, "workspace.already_at", where=where, text=quote.text[:MOST_QUOTED]))
    return "\n".join(lines)


def _missing_keyword(replayed: Replayed, key: str) -> str | None:
    draft = draft_day(replayed.state_before, replayed.inputs)
    stories = {key: one.story for key, one in draft.assessments.items()}
    return missing_keyword(stories[key], draft.inputs, draft.state, draft.document, list(stories.values()))
