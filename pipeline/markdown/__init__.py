"""Markdown as a tree of blocks with their lines, and escaping text for Markdown."""
