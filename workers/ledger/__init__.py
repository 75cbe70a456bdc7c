"""The database: notes as received, document snapshots, pending work, briefs and deliveries.

All SQL is here. Each module holds the queries on one subject, as functions that take a `Transaction`.
"""
