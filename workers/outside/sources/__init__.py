"""Polls the configured sources, and writes what is new into the inboxes."""
