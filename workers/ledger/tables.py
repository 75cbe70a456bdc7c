"""The tables of the pipeline itself. Any change here needs a migration."""

import datetime as dt

import sqlalchemy as sa

metadata = sa.MetaData()


class Timestamp(sa.TypeDecorator[dt.datetime]):
    """An aware time, stored as seconds since the epoch so that both databases compare it alike."""

    impl = sa.Double
    cache_ok = True

    def process_bind_param(self, value: dt.datetime | None, dialect: sa.Dialect) -> float | None:
        return None if value is None else value.timestamp()

    def process_result_value(self, value: float | None, dialect: sa.Dialect) -> dt.datetime | None:
        epoch = dt.datetime.fromtimestamp(0, dt.UTC)
        return None if value is None else epoch + dt.timedelta(seconds=value)


blobs = sa.Table(
    "blobs",
    metadata,
    sa.Column("digest", sa.Text, primary_key=True),
    sa.Column("data", sa.LargeBinary, nullable=False),
)

notes = sa.Table(
    "notes",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("path", sa.Text, nullable=False, index=True),
    sa.Column("digest", sa.Text, nullable=False),
    sa.Column("size", sa.BigInteger, nullable=False),
    sa.Column("signature", sa.Text, nullable=False),
    sa.Column("modified", Timestamp, nullable=False),
    sa.Column("first_seen", Timestamp, nullable=False),
    sa.Column("received", Timestamp, nullable=False),
    sa.Column("removed", Timestamp),
    sa.Column("time", Timestamp, index=True),
    sa.Column("stamp", sa.Text),
    sa.Column("is_brief", sa.Boolean, nullable=False),
    sa.Column("error", sa.Text),
    sqlite_autoincrement=True,
)

identities = sa.Table(
    "identities",
    metadata,
    sa.Column("note", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("content", sa.Text, nullable=False, index=True),
    sa.Column("missed", sa.Boolean, nullable=False),
)

results = sa.Table(
    "results",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("stored", Timestamp, nullable=False, index=True),
    sa.Column("data", sa.LargeBinary, nullable=False),
)

documents = sa.Table(
    "documents",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("topic", sa.Text, nullable=False, index=True),
    sa.Column("digest", sa.Text, nullable=False),
    sa.Column("seen", Timestamp, nullable=False),
)

facts = sa.Table(
    "facts",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("value", sa.Text, nullable=False),
)

work = sa.Table(
    "work",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("role", sa.Text, nullable=False),
    sa.Column("task", sa.Text, nullable=False),
    sa.Column("note", sa.Integer, index=True),
    sa.Column("topic", sa.Text),
    sa.Column("date", sa.Date, index=True),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("attempts", sa.Integer, nullable=False),
    sa.Column("owed", Timestamp, nullable=False),
    sa.Column("due", Timestamp, nullable=False),
    sa.Column("sent", Timestamp),
    sa.Column("started", Timestamp),
    sa.Column("ended", Timestamp),
    sa.Column("error", sa.Text),
    sa.Index("ix_work_state_role", "state", "role"),
    sqlite_autoincrement=True,
)

heartbeats = sa.Table(
    "heartbeats",
    metadata,
    sa.Column("role", sa.Text, primary_key=True),
    sa.Column("process", sa.Text, primary_key=True),
    sa.Column("at", Timestamp, nullable=False),
    sa.Column("problem", sa.Text),
)

briefs = sa.Table(
    "briefs",
    metadata,
    sa.Column("topic", sa.Text, primary_key=True),
    sa.Column("date", sa.Date, primary_key=True),
    sa.Column("revision", sa.Integer, primary_key=True),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("increments", sa.Integer, nullable=False),
    sa.Column("window_end", Timestamp, nullable=False),
    sa.Column("stored", Timestamp, nullable=False),
    sa.Column("path", sa.Text),
    sa.Column("written", Timestamp),
    sa.Column("brief", sa.Text, nullable=False),
    sa.Column("document", sa.Text, nullable=False),
    sa.Column("inputs", sa.Text),
    sa.Column("state_before", sa.Text),
    sa.Column("state_after", sa.Text),
)

admissions = sa.Table(
    "admissions",
    metadata,
    sa.Column("topic", sa.Text, primary_key=True),
    sa.Column("date", sa.Date, primary_key=True),
    sa.Column("revision", sa.Integer, primary_key=True),
    sa.Column("path", sa.Text, primary_key=True),
    sa.Column("digest", sa.Text, nullable=False, index=True),
    sa.Column("cited", sa.Boolean, nullable=False),
)

drafts = sa.Table(
    "drafts",
    metadata,
    sa.Column("topic", sa.Text, primary_key=True),
    sa.Column("date", sa.Date, nullable=False),
    sa.Column("drafted", Timestamp, nullable=False),
    sa.Column("notes", sa.Integer, nullable=False),
    sa.Column("candidates", sa.Integer, nullable=False),
    sa.Column("data", sa.LargeBinary, nullable=False),
)
