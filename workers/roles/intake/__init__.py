"""Brings the workspace folder into the ledger. File events are hints; the scan is the truth."""
