"""How owed work reaches a process: through Celery on Redis, or straight from the ledger."""
