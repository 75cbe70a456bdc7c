import json

from tests.support.inbox_files import FINDING, page


def test_the_lines_of_a_converted_file_are_those_of_its_text(e1brief, tmp_path):
    (file := tmp_path / "saved.html").write_text(page())
    (item,) = json.loads(e1brief("items", file, "--json").stdout)
    lines = e1brief("items", file, "--text").stdout.split("\n")
    assert [lines[number - 1] for number in item["lines"]] == [f"# {item['title']}", FINDING]
