"""States, frozen inputs, documents and filed files are stored in chunks that their versions share.

Every blob keeps its digest. Earlier versions of e1brief cannot read a blob in chunks.
The one new table says which notes have the same text. The next scan fills it.
"""

import sqlalchemy as sa
from alembic import op

from e1brief.workers.ledger.blobs import list_of, put_in_chunks, unpack
from e1brief.workers.ledger.chunks import LINE_END, LINE_END_IN_JSON, OBJECT_END

revision = "0006"
down_revision = "0005"

DOCUMENTS = "SELECT digest FROM documents UNION SELECT document FROM briefs"
STATES_AND_INPUTS = (
    "SELECT state_before FROM briefs UNION SELECT state_after FROM briefs UNION SELECT inputs FROM briefs"
)
blobs = sa.table("blobs", sa.column("digest", sa.Text), sa.column("data", sa.LargeBinary))
changes = sa.table(
    "filing_changes",
    *(sa.column(name) for name in ("topic", "position", "path")),
    *(sa.column(name, sa.LargeBinary) for name in ("before", "after")),
)


def upgrade() -> None:
    op.create_table(
        "identities",
        sa.Column("note", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("content", sa.Text, nullable=False, index=True),
        sa.Column("missed", sa.Boolean, nullable=False),
    )
    db = op.get_bind()
    for query, separator in ((DOCUMENTS, LINE_END_IN_JSON), (STATES_AND_INPUTS, OBJECT_END)):
        for digest in db.scalars(sa.text(query)).all():
            if packed := db.scalar(blobs.delete().where(blobs.c.digest == digest).returning(blobs.c.data)):
                put_in_chunks(db, unpack(db, packed), separator)
    for key in db.execute(sa.select(*changes.c["topic", "position", "path"])).mappings().all():
        for side in changes.c["before", "after"]:
            if packed := db.scalar(sa.select(side).select_from(changes).filter_by(**key)):
                listed = list_of([put_in_chunks(db, unpack(db, packed), LINE_END)])
                db.execute(changes.update().filter_by(**key).values({side: listed}))
