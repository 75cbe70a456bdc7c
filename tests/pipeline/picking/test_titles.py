"""Which of its notes' titles a story gets."""

from e1brief.pipeline.picking.writing.titles import given_title
from e1brief.pipeline.stories.gather import tellings_of
from e1brief.pipeline.stories.join import join_stories
from e1brief.pipeline.text.cues import NO_CUES
from tests.support.days import Days

NOTE = """\
# Digest

- **Quokka gains tiered compaction; a fork ships prebuilt binaries.** \
Both help the storage engine, which now needs half the disk and installs in a minute. Sources: \
[one](https://forum.example/t/tiered-compaction), [two](https://{site}/t/binaries)
- [Quokka fork ships prebuilt binaries](https://{site}/t/binaries) - They help to install the storage engine.
"""


def title_with(site):
    days = Days()
    inputs = days.inputs(NOTE.format(site=site))
    (story,) = join_stories(tellings_of(inputs.notes, inputs.settings), NO_CUES)
    assert story.url == "https://forum.example/t/tiered-compaction"
    return given_title(story, "en", NO_CUES)


def test_a_story_never_has_the_title_of_another_post_on_its_site():
    assert title_with("forum.example").startswith("Quokka gains tiered compaction")


def test_it_may_have_that_of_another_sites_report():
    assert title_with("news.example") == "Quokka fork ships prebuilt binaries"
