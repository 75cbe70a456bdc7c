"""Writes the paper cards and the work queue's block from briefs. Neither feeds back into a brief."""
