"""Turns a press of a button into an edit of which stories the brief tells, and checks and stores edits."""

from typing import Literal

from e1brief.ops.web.guards import PageError
from e1brief.ops.web.review.day import Review
from e1brief.pipeline.decide import finish_day, refusals_of
from e1brief.pipeline.editing.pool import Refused
from e1brief.schemas.brief import Increment
from e1brief.schemas.edits import Edit, StoryEdit
from e1brief.workers.workspace.edits import edits_path, replace_edits

Act = Literal["up", "down", "leave_out", "add", "swap", "same", "bundle"]


def arranged(review: Review, act: Act, story: str, other: str) -> Edit:
    """Give the edit that the button stands for. `other` is the increment that `story` replaces or joins."""
    keys, said = list(review.keys), {}
    anchor = other if act in ("swap", "same", "bundle") else story
    if (act in ("add", "swap") and story in keys) or (act != "add" and anchor not in keys) or story == other:
        raise PageError(409, "review.changed_meanwhile")
    place = keys.index(anchor) if anchor in keys else len(keys)
    if act in ("leave_out", "swap") and review.brief.increments[place].pinned:
        raise Refused("pinned")
    if act == "add" and review.is_full:
        raise Refused("too_many")
    match act:
        case "up" | "down":
            keys.insert(max(place - 1, 0) if act == "up" else place + 1, keys.pop(place))
        case "leave_out":
            del keys[place]
        case "add" | "swap":
            keys[place : place + 1] = [story]
        case "same" | "bundle":
            joined = (*_joined(review, other, act), story)
            said[other] = StoryEdit(same=joined) if act == "same" else StoryEdit(bundle=joined)
            keys = [key for key in keys if key != story]
    return Edit(by="editor", select=None if tuple(keys) == review.keys else tuple(keys), increments=said)


def store_edit(review: Review, edit: Edit) -> int | None:
    """Store the edit if all of it holds, and give its number. Otherwise raise Refused."""
    if edit.select is None and not edit.increments:
        return None
    seen = review.file.edits
    tried = review.redrafted(edits=(*seen, edit))
    if refusal := next((one for one in refusals_of(tried) if one.edit == len(tried.inputs.edits)), None):
        raise Refused(refusal.reason)
    was, select = list(review.keys), list(edit.select or ())
    for place, key in _dropped_today(review) if edit.select is not None else ():
        was.insert(place, key)
        select.insert(place, key)
    stored = edit.model_copy(update={"was": tuple(was), "select": edit.select and tuple(select)})
    replace_edits(review.store.workspace.root, edits_path(review.topic, review.day), seen, (*seen, stored))
    return len(seen) + 1


def _joined(review: Review, lead: str, field: str) -> tuple[str, ...]:
    """List the stories that earlier edits have joined to `lead`."""
    joined = (one for edit in review.file.edits for name, one in edit.increments.items() if name == lead)
    names = next((names for one in reversed(list(joined)) if (names := getattr(one, field))), ())
    return tuple(
        name for name in names if (story := review.story(name)) is None or isinstance(story, Increment)
    )


def _dropped_today(review: Review) -> list[tuple[int, str]]:
    """A selection keeps the places of these stories, so that undoing a drop brings its story back."""
    drops = [one for one in review.corrections if one.action == "drop" and one.date == review.day]
    if not drops:
        return []
    draft = review.redrafted(corrections=tuple(c for c in review.draft.inputs.corrections if c not in drops))
    dropped = {story.key for story in review.brief.passed_over if story.reason == "dropped"}
    told = finish_day(draft, draft.inputs.answers)[0].increments
    return [(place, one.key) for place, one in enumerate(told) if one.key in dropped]
