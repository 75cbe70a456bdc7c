"""Finds a quotation in the lines that it was taken from, whatever markup they have."""

from collections.abc import Mapping

from e1brief.pipeline.markdown.inline import Span

_SHORTEST_PROBE = 8


def quoted_spans(lines: Mapping[int, str], starts: str, ends: str) -> dict[int, Span]:
    """The part of each line from a quotation's first words to its last, if they are there."""
    places = [
        (number, at) for number, line in lines.items() for at, letter in enumerate(line) if letter.isalnum()
    ]
    letters = "".join(lines[number][at].lower()[0] for number, at in places)
    head, tail = ("".join(one.lower()[0] for one in words if one.isalnum()) for words in (starts, ends))
    # A link's address may stand in the middle of the words, so shorter parts of them are tried too.
    heads = (letters.find(head[:size]) for size in (len(head), _SHORTEST_PROBE))
    if not head or (first := next((found for found in heads if found >= 0), None)) is None:
        return {}
    probes = (tail, tail[-_SHORTEST_PROBE:]) if tail else (head, head[-_SHORTEST_PROBE:])
    skipped = max(len(head) - _SHORTEST_PROBE, 0) if tail else 0
    tails = (found + len(probe) for probe in probes if (found := letters.find(probe, first + skipped)) >= 0)
    spans: dict[int, Span] = {}
    for number, at in places[first : next(tails, len(places))]:
        spans[number] = (spans.get(number, (at, at))[0], at + 1)
    return spans
