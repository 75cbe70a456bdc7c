"""Pushes briefs and alerts to chat groups and mailboxes, through the ledger."""
