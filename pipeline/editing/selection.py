"""Applies `select`, `same` and `bundle`: which stories a brief tells, and which of them together."""

from collections.abc import Sequence

from e1brief.pipeline.editing.parts import Parts
from e1brief.pipeline.editing.pool import Refused
from e1brief.pipeline.phrases import say
from e1brief.pipeline.picking.choice import choose
from e1brief.pipeline.picking.writing.increment import sources_of
from e1brief.pipeline.stories.queries import story_named
from e1brief.schemas.base import Language
from e1brief.schemas.stories import Candidate, Story

MOST_BUNDLED = 2
_SOLID = 3
"""The importance of a solid addition to the document."""

Group = list[Candidate]
"""An increment's story, then those that are bundled with it."""


def arrange(parts: Parts) -> tuple[list[Group], set[str]]:
    """Give the brief's groups in order, and the keys of all the stories that they tell."""
    by_rules = choose(parts.pool.shortlist, parts.inputs.settings)
    leads, number = _selected(by_rules, parts)
    earned = {one.story.key for one in by_rules if not one.increment.pinned}
    leads = [one if one.story.key in earned else _as_wanted(one, parts.language) for one in leads]
    used: set[str] = set()
    groups: list[Group] = []
    most = parts.inputs.settings.max_increments
    for place, lead in enumerate(leads):
        key = lead.story.key
        if key in used:
            continue
        pins_to_come = sum(one.increment.pinned and one.story.key not in used for one in leads[place:])
        if not lead.increment.pinned and len(groups) + pins_to_come >= most:
            parts.refuse_field(number, "select", "too_many", key)
            continue
        used.add(key)
        group = [_merged(lead, _joined(key, "same", parts, used))]
        bundled = _joined(key, "bundle", parts, used)
        group += [_merged(other, _joined(other.story.key, "same", parts, used)) for other in bundled]
        groups.append(group)
    return groups, used


def overruled(parts: Parts, told: set[str]) -> tuple[list[Story], list[Story]]:
    """The stories that the editor's own selection has put in the brief, and those that it has left out."""
    strongest = next((edit for _, edit in parts.edits if edit.select is not None), None)
    if strongest is None or strongest.by != "editor":
        return [], []
    # What the editor merely kept of a model's selection is not the editor's choice.
    models = next((edit.select for _, edit in parts.edits if edit.by == "model" and edit.select), None)
    stories = [one.story for one in parts.pool.assessments.values()]
    before = [one.story for one in choose(parts.pool.shortlist, parts.inputs.settings)]
    before = [one for name in models if (one := story_named(name, stories))] if models else before
    selected = [one for name in strongest.select or () if (one := story_named(name, stories))]
    keys = {one.key for one in before}
    return [one for one in selected if one.key in told - keys], [one for one in before if one.key not in told]


def _selected(by_rules: Sequence[Candidate], parts: Parts) -> tuple[list[Candidate], int]:
    """The strongest selection of which anything holds, with its edit's number. Pinned stories stay."""
    for number, edit in parts.edits:
        picked: dict[str, Candidate] = {}
        for place, name in enumerate(edit.select or (), 1):
            with parts.checking(number, "select", place=place):
                key = parts.pool.key_of(name)
                picked[key] = parts.pool.candidate(key, edit.by)
        if not picked and edit.select != ():
            continue
        # An author may choose a thin brief, but the rules fill the places that refusals leave. The page
        # stores only edits that hold, so a story that is missing from one of its edits was dropped since.
        least = min(len(edit.select or ()), parts.inputs.settings.min_increments) if edit.was is None else 0
        for one in by_rules:
            if one.increment.pinned or len(picked) < least:
                picked.setdefault(one.story.key, one)
        return list(picked.values()), number
    return list(by_rules), 0


def _as_wanted(candidate: Candidate, language: Language) -> Candidate:
    """Whoever put this story in the brief has overruled the rules, so it is not shown as a slight one."""
    increment = candidate.increment
    if increment.importance >= _SOLID:
        return candidate
    reason = say(language, "picking.pinned" if increment.pinned else "edits.selected")
    raised = increment.model_copy(update={"importance": _SOLID, "importance_reasons": (reason,)})
    return candidate.model_copy(update={"increment": raised})


def _joined(key: str, field: str, parts: Parts, used: set[str]) -> list[Candidate]:
    """The stories that `same` or `bundle` joins to this one. They are added to `used`."""
    found: list[Candidate] = []
    for part in parts.setting(key, field):
        names = getattr(part.edit, field)
        for place, name in enumerate(names, 1):
            with parts.checking(part.number, field, key, place=place):
                other = parts.pool.key_of(name)
                if other == key:  # The rules have joined these reports already.
                    continue
                if other in used:
                    raise Refused("twice")
                if field == "bundle" and len(found) == MOST_BUNDLED:
                    raise Refused("too_many")
                found.append(parts.pool.candidate(other, part.by))
                used.add(other)
        if found or not names:
            break
    return found


def _merged(lead: Candidate, others: Sequence[Candidate]) -> Candidate:
    """Add the other reports' links and notes. Credibility stays, since code did not find them to agree."""
    if not others:
        return lead
    stories = [one.story for one in (lead, *others)]
    urls = dict.fromkeys(url for one in stories for url in (one.url, *one.urls) if url)
    url = next(iter(urls), None)
    links = {
        "keys": tuple(dict.fromkeys(key for one in stories for key in (one.key, *one.keys))),
        "url": url,
        "urls": tuple(urls)[1:],
    }
    story = lead.story.model_copy(update=links | {"tellings": sum((one.tellings for one in stories), ())})
    increment = lead.increment.model_copy(update=links | {"sources": sources_of(story)})
    return lead.model_copy(update={"story": story, "increment": increment})


def as_one(group: Group) -> Candidate:
    """The group as one increment, which the notes of all its stories support."""
    lead, *others = group
    if not others:
        return lead
    story = lead.story.model_copy(update={"tellings": sum((one.story.tellings for one in group), ())})
    increment = lead.increment.model_copy(update={"bundled": tuple(one.increment for one in others)})
    return lead.model_copy(update={"story": story, "increment": increment})
