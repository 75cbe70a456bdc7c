"""Tells whether values have changed, also from one process to the next."""

from e1brief.workers.ledger.blobs import digest_of


def fingerprint(*values: object) -> str:
    return digest_of(ascii(values).encode())[:16]
