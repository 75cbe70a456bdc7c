"""Turns files of other formats into Markdown, which is then read and cited like any note."""
