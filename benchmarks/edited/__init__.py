"""Measures briefs as a capable model has edited them, from its recorded replies."""
