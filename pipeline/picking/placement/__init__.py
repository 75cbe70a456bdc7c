"""Finds where in the living document a story belongs, and what it stands beside there."""
