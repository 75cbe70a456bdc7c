"""Parses a brief by any author, for the note reader, the audit and the recovery of a lost ledger."""
