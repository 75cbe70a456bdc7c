"""Scores briefs against answer keys. It imports nothing of e1brief, so that no fault can be in both."""
