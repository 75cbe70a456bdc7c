"""What the form for one story offers, and the edit that its answers make."""

from pydantic import BaseModel

from e1brief.ops.browse.fingerprint import fingerprint
from e1brief.ops.web.guards import PageError
from e1brief.ops.web.review.day import Review
from e1brief.pipeline.editing.pool import Refused, quotations_of
from e1brief.pipeline.picking.placement.index import section_index_of
from e1brief.pipeline.text.display import one_line
from e1brief.schemas.base import Quote
from e1brief.schemas.brief import Increment, Target
from e1brief.schemas.edits import Edit, SectionEdit, StoryEdit

NOWHERE = -1
_MOST_SENTENCES = 80


class Answers(BaseModel):
    """The form's fields. Points, sentences and sections go by their place in the lists that it showed."""

    story: str
    version: str
    title: str = ""
    point: list[str] = []
    remove: list[int] = []
    take: list[int] = []
    section: int = NOWHERE
    elsewhere: int = NOWHERE
    new: str = ""


class StoryForm:
    def __init__(self, review: Review, key: str) -> None:
        """Raises Refused for a story that no edit can put in the brief."""
        draft = review.draft
        self.number = review.keys.index(key) + 1 if key in review.keys else None
        self.increment: Increment = (
            review.brief.increments[self.number - 1]
            if self.number
            else draft.pool.candidate(draft.pool.key_of(key), "editor").increment
        )
        index = section_index_of(draft.document)
        self.outline = [index.target(number) for number in range(len(index.sections))]
        self.offered = [
            at for one in (self.increment.section, *self.increment.also) if (at := self._at(one)) >= 0
        ]
        stories = (draft.assessments.get(one) for one in dict.fromkeys((key, *self.increment.keys)))
        quotations = (
            quoted for one in filter(None, stories) for quoted in quotations_of(one.story, draft.inputs)
        )
        unused = {
            one.text: one for one in quotations if not any(one.text in p.text for p in self.increment.points)
        }
        self.sentences = list(unused.values())[:_MOST_SENTENCES]
        section, points = self.increment.section, self.increment.points
        self.unchanged = Answers(
            story=self.increment.key,
            version=fingerprint(self.increment.title, section, points, self.sentences, self.outline),
            title=self.increment.title,
            point=[point.text for point in points],
            section=self._at(section),
            new=(section and section.new) or "",
        )

    def edit(self, answers: Answers) -> Edit:
        """Give an edit of only what the answers change."""
        was, said = self.unchanged, dict[str, object]()
        if answers.elsewhere != NOWHERE:  # Choosing from the outline overrides the offers.
            answers = answers.model_copy(update={"section": answers.elsewhere})
        fits = len(answers.point) == len(was.point) and NOWHERE <= answers.section < len(self.outline)
        if not fits or not set(answers.take).issubset(range(len(self.sentences))):
            raise PageError(400, "bad_request", fields="point, take, section")
        if _tidy(answers.title) != _tidy(was.title):
            said["title"] = _tidy(answers.title)
        if answers.remove or answers.take or list(map(_tidy, answers.point)) != list(map(_tidy, was.point)):
            said["points"] = self._points(answers)
        # A name that was proposed for a section in one chapter does not follow the story elsewhere.
        new = (
            ""
            if answers.section != was.section and _tidy(answers.new) == _tidy(was.new)
            else _tidy(answers.new)
        )
        if (answers.section, new) != (was.section, _tidy(was.new)):
            if answers.section == NOWHERE:
                raise Refused("no_section")
            under = self.outline[answers.section]
            said["section"] = SectionEdit(path=under.path, line=under.line, new=new or None)
        return Edit(by="editor", increments={was.story: StoryEdit.model_validate(said)} if said else {})

    def _points(self, answers: Answers) -> list[Quote]:
        points = [
            Quote(path=one.path, lines=one.lines, text=one.text if text == _tidy(one.text) else text)
            for place, (one, text) in enumerate(
                zip(self.increment.points, map(_tidy, answers.point), strict=True)
            )
            if text and place not in answers.remove
        ]
        if not points and not answers.take:
            raise Refused("no_points")
        taken = (self.sentences[place] for place in dict.fromkeys(answers.take))
        return points + [Quote(path=one.path, lines=one.lines, text=one.text) for one in taken]

    def _at(self, target: Target | None) -> int:
        same = (
            at
            for at, one in enumerate(self.outline)
            if target and (one.path, one.line) == (target.path, target.line)
        )
        return next(same, NOWHERE)


def _tidy(text: str) -> str:
    return one_line(text).strip()
