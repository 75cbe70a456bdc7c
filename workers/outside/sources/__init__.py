"""Internal: polls the configured sources, and writes what is new into the inboxes."""
