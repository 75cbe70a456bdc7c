"""The choices from which placement learns: among the chapters, and among the sections of a right chapter."""

from collections.abc import Iterator

from benchmarks.fitting.choices import Choice
from benchmarks.fitting.days import Labelled
from e1brief.pipeline.picking.writing.increment import comparison_of


def placement_choices(story: Labelled) -> Iterator[Choice]:
    listed = story.listed
    if not (listed and listed.chapters):
        return
    comparison = comparison_of(story.assessment.story, story.assessor)
    index = comparison.index
    placed = [any(section.line in lines for lines in listed.chapters) for section in index.sections]
    exact = [section.line in listed.headings for section in index.sections] if listed.headings else placed
    yield Choice(
        [comparison.chapter_signals(head) for head in index.chapters],
        [any(placed[number] for number in numbers) for numbers in index.chapters.values()],
    )
    for head, numbers in index.chapters.items():
        if any(right := [exact[number] for number in numbers]):
            yield Choice([comparison.section_signals(number, head) for number in numbers], right)
