import codecs
import tomllib
from pathlib import Path

import pytest

from e1brief.pipeline.notes.note import read_note
from e1brief.pipeline.text.cues import NO_CUES

LAYOUTS = tomllib.loads(Path(__file__).with_name("layouts.toml").read_text(encoding="utf-8"))
SAVED_AS = {
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "gb18030": lambda text: text.encode("gb18030"),
    "stray nul bytes": lambda text: text.replace("e", "e\0", 3).encode() + b"\0" * 100,
    "no last line feed": lambda text: text.rstrip("\n").encode(),
}


def outline(data):
    return [
        [item.title, *(item.keys[:1] or [""]), *item.lines, *item.keys[1:]]
        for item in read_note(data, NO_CUES).items
    ]


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_gives_its_items(name):
    assert outline(LAYOUTS[name]["note"].encode()) == LAYOUTS[name]["items"]


@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_the_way_a_note_is_saved_changes_nothing(saved_as):
    changed = [
        name
        for name, layout in LAYOUTS.items()
        if read_note(SAVED_AS[saved_as](layout["note"]), NO_CUES)
        != read_note(layout["note"].encode(), NO_CUES)
    ]
    # A limit that the manual names: these bytes are valid UTF-8 too, and the note loses its dashes.
    assert changed == (["a_line_for_each_paper"] if saved_as == "utf-16 without a mark" else [])


@pytest.mark.parametrize("name", LAYOUTS)
def test_full_width_punctuation_gives_the_same_links_and_lines(name):
    note = LAYOUTS[name]["note"]
    wide = note.replace("]: ", "]:\t").replace(": ", "：").replace(", ", "，").replace("; ", "；")
    assert [item[1:] for item in outline(wide.encode())] == [item[1:] for item in LAYOUTS[name]["items"]]


@pytest.mark.parametrize("space", ["\xa0", "\u3000"])
def test_a_checkbox_with_other_spaces_is_still_a_to_do(space):
    layout = LAYOUTS["to_dos_and_a_reading_list"]
    note = layout["note"].replace("- [ ] ", f"-{space}[{space}]{space}")
    assert outline(note.encode()) == layout["items"]
