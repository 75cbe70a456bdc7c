"""Leaves out what is not written yet or is only to be done: templates, placeholders and to-dos."""

import re
from functools import lru_cache

from e1brief.pipeline.markdown.inline import Text
from e1brief.pipeline.notes.labels import width
from e1brief.pipeline.notes.nodes import Node
from e1brief.pipeline.text.cues import Cues, cue

CHECKBOX = re.compile(r"(?m)^([ \t>]*+(?:[-*+]|\d{1,3}[.)]))[^\S\n]+\[([xX/>-]|[^\S\n])\][^\S\n]")
# Logseq's words. "NOW AVAILABLE" is a headline.
TASK_WORD = re.compile(
    r"(?:(?P<done>DONE)|TODO|DOING|WAITING|CANCELL?ED|IN-PROGRESS|(?:NOW|LATER|WAIT)(?! [A-Z]{4,}\b))"
    r"\s(?:\[#[ABC]\]\s)?"
)
EXPLANATION = re.compile(r"\s*(?:[:：—–.。]|- ).{12}")
PLACEHOLDER = re.compile(r"\{\{[^{}\n]{1,80}\}\}|<%[^\n]{1,120}?%>|\$\{[^{}\n]{1,80}\}")
UNFILLED = re.compile(rf"(?:[^\w{{<$]*+(?:{PLACEHOLDER.pattern}))++\W*")
UNFINISHED_ADDRESS = re.compile(r"[{<$]|%7B|[/=]$")
EMPTY_FIELD = re.compile(
    r"(?m)^[-* ]{0,4}+\w[\w ]{0,24}+[*]{0,2}(?:::?|：)(?:[*\"' ]|\[\])*+$(?!\n*[ \t]*[-*] [^:：\n]+$)"
)
WIDEST_PROMPT = 20
"""How much text a template may have for each of its blanks, besides its questions."""


def with_task_words(text: str) -> str:
    """Write each checkbox as a task word, which the parser keeps."""
    if not re.search(r"\[[\sxX/>-]\]\s", text):
        return text
    return CHECKBOX.sub(lambda found: found[1] + (" DONE " if found[2] in "xX" else " TODO "), text)


def after_task(text: Text, start: int) -> int:
    """Where the words start after a task word, and after a verb such as "read" before a linked title."""
    link = text.links[0] if text.links else None
    is_verb = link and link.start > start and len(text.text[start : link.start].split()) == 1
    return link.start if link and is_verb and link.end - link.start > link.start - start else start


def is_chore(node: Node) -> bool:
    """Whether it is a placeholder, or a task that tells of nothing."""
    part = node.part
    if part.task:
        return not (_tells_of_a_link(node) or (part.task == "done" and _has_notes(node)))
    return not (node.children or node.linked) and bool(UNFILLED.fullmatch(part.text.text, part.start))


def without_todo_lists(nodes: list[Node]) -> list[Node]:
    """Of all that a heading or label such as "To do" stands over, keep only a reading list."""
    kept = []
    for node in nodes:
        label = node.part.text.text if node.is_heading else node.part.label
        if not label or not _names_todos(label, node.cues):
            kept.append(node)
        elif node.part.refs:
            kept += [node] * bool(EXPLANATION.match(node.part.text.text, node.part.refs[0].end))
        else:
            kept += filter(_tells_of_a_link, node.children)
    return kept


@lru_cache(maxsize=4096)
def _names_todos(label: str, cues: Cues) -> bool:
    return bool(cue("label_todo", cues).fullmatch(re.sub(r"^\W+|\W+$", "", label[:40].lower())))


def _tells_of_a_link(node: Node) -> bool:
    """Whether a task is an entry of a reading list: it has a link, and a title or something said about it."""
    part = node.part
    explained = part.refs and EXPLANATION.match(part.text.text, part.refs[0].end)
    return node.linked and bool(part.lead or _has_notes(node) or explained)


def _has_notes(task: Node) -> bool:
    return any(child.kind != "field" for child in task.children)


def is_template(note: Node, text: str) -> bool:
    """Whether a note links nothing real, and has a placeholder for its title or little else but blanks."""
    urls = (ref.url for node in note.walk() for ref in node.part.refs)
    if note.linked and not (all(map(UNFINISHED_ADDRESS.search, urls)) and PLACEHOLDER.search(text)):
        return False
    if any(UNFILLED.fullmatch(title) for title in re.findall(r"(?m)^(?:# |title: )(.*)", text)):
        return True
    statements = [node.part.words.strip() for node in note.walk() if not node.is_heading]
    said = sum(width(words) for words in statements if not words.endswith(("?", "？", ":", "：")))
    blanks = len(PLACEHOLDER.findall(text)) + len(EMPTY_FIELD.findall(text))
    return blanks > 1 and said < WIDEST_PROMPT * blanks
