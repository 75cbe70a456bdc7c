import unicodedata

import pytest

from e1brief.pipeline.document.read import read_document
from e1brief.pipeline.picking.proposal import propose
from e1brief.schemas.document import DocumentFile, Snapshot
from e1brief.schemas.settings.cues import NO_CUES


def proposed(text, topic="topic"):
    snapshot = Snapshot(path="a.md", files=(DocumentFile(path="a.md", text=text),))
    return propose(read_document(snapshot, NO_CUES), topic)


def test_the_titles_word_its_phrases_and_the_themes_of_the_headings_are_proposed():
    description, keywords = proposed(
        "# Awesome Water Law\n\nWater rights are old. Water rights are traded. The law lags.\n\n"
        "## Prior appropriation\n\nPrior appropriation ranks the users of water by date.\n\n"
        "## Dams\n\nA dam stores water. Dams silt up.\n\n"
        "### Costs\n\nCosts rise, and real-time gauges add costs. Real-time data is dear.\n"
    )
    assert set(keywords) == {"water", "Water rights", "Prior appropriation", "Dams"}
    assert description == "Awesome Water Law: Dams, Prior appropriation"


def test_an_acronym_is_spelt_out_and_gives_its_first_word():
    text = (
        "# CRT\n\nCRT helps. Cardiac Resynchronisation Therapy (CRT), or cardiac resynchronisation therapy."
    )
    assert proposed(text).keywords[:3] == ("CRT", "Cardiac Resynchronisation Therapy", "cardiac")


SCANS = (
    "MRI safety is taught. MRI safety is audited. An MRI scanner, or magnetic resonance imaging, is loud.\n\n"
    "An MRI scanner has a magnet, as all magnetic resonance imaging does. So MRI needs safety rules.\n\n"
)


def test_an_acronym_that_names_the_field_is_proposed_only_in_phrases():
    keywords = proposed(f"Awesome MRI Safety\n\n{SCANS}Safety comes first.").keywords
    assert set(keywords) == {"MRI safety", "safety", "MRI scanner"}


def test_a_subject_that_the_headings_give_with_its_field_is_not_proposed_alone():
    text = f"# What is MRI safety?\n\n{SCANS}## Implants\n\nImplants heat up. Their safety is tested."
    keywords = {word.lower() for word in proposed(text, "safety").keywords}
    assert {"mri safety", "implants"} <= keywords
    assert not {"mri", "safety"} & keywords


@pytest.mark.parametrize(
    ("text", "subject", "of_other_subjects"),
    [
        (
            "# Tidal Power\n\nTidal power is steady, tidal power is dear. " + "Wind power, solar power. " * 2,
            "tidal power",
            {"power", "wind power", "solar power"},
        ),
        (
            "# 潮汐发电\n\n潮汐发电很稳定。风力发电，火力发电。\n\n风力发电便宜，火力发电污染，潮汐发电贵。",
            "潮汐发电",
            {"发电", "风力发电", "火力发电"},
        ),
    ],
    ids=["English", "Chinese"],
)
def test_a_fixed_phrase_of_the_title_is_the_subject_and_its_commoner_word_is_not(
    text, subject, of_other_subjects
):
    keywords = [word.lower() for word in proposed(text).keywords]
    assert keywords[0] == subject
    assert not of_other_subjects & set(keywords)


def test_a_line_that_every_chapter_repeats_gives_no_keyword():
    text = "".join(
        f"# {title}\n\nFrom the Bees Handbook.\n\nBees have {title}, as bees do.\n\n"
        for title in ("Brood", "Swarms", "Honey")
    )
    assert {word.lower() for word in proposed(text, "bees").keywords} == {"bees", "brood", "swarms", "honey"}


def test_a_phrase_that_a_small_heading_mentions_in_passing_is_no_keyword():
    text = (
        f"# Bees\n\n## Swarms\n\n{'Bees swarm. Bees rest. ' * 10}{'It is so. ' * 1000}\n\n"
        "## Is cold weather a risk to them?\n\nCold weather kills. Cold weather lasts."
    )
    keywords = {word.lower() for word in proposed(text).keywords}
    assert "bees" in keywords
    assert "cold weather" not in keywords


def test_a_numbered_chapters_title_is_a_keyword_and_a_heading_that_every_chapter_has_is_none():
    chapters = ("Brood", "Swarms", "Honey", "Mites")
    text = "".join(
        f"# Chapter {number}: {title}\n\nBees have {title}, as bees do.\n\n## Review questions\n\nAsk.\n\n"
        for number, title in enumerate(chapters, 1)
    )
    assert {word.lower() for word in proposed(text, "bees").keywords} == {"bees", *map(str.lower, chapters)}


def test_a_word_that_a_chapter_pairs_with_the_subject_is_proposed():
    text = (
        "Licensing for drones\n\n# Licensing and Permits\n\nLicensing varies.\n\n# Tools\n\nDrones need them."
    )
    assert {"Licensing", "Permits"} <= set(proposed(text).keywords)


def test_a_chinese_document_gives_chinese_keywords():
    text = "# 水权交易\n\n## 水权市场\n\n水权交易，水权市场。\n\n## 水价改革\n\n水价改革影响水权交易。"
    assert {"水权交易", "水权市场", "水价改革"} <= set(proposed(text).keywords)


def test_decomposed_accents_change_no_keyword():
    text = "# Crèmes brûlées\n\n## Pâte sablée\n\nCrèmes, pâte sablée, crèmes brûlées."
    assert "Pâte sablée" in proposed(text).keywords
    assert proposed(unicodedata.normalize("NFD", text)).keywords == proposed(text).keywords


@pytest.mark.parametrize("text", ["", "!!!", "# 1", "https://example.org/a-long-address"])
def test_a_document_without_words_gives_no_keywords(text):
    assert proposed(text).keywords == ()
