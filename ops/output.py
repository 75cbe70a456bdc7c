"""Formats JSON and untrusted text for the terminal."""

import json


def json_text(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2, default=str)


def printable(text: str) -> str:
    """Titles, file names and errors come from outside, and must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
