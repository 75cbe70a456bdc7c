"""Brings the workspace folder into the ledger by scanning it. File events only make a scan come sooner."""
