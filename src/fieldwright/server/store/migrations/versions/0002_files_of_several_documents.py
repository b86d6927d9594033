"""Keep each file once for all the documents in it, and index what makes a duplicate."""

import hashlib

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    files = op.create_table(
        "files",
        sa.Column("id", sa.String(36), nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("is_text", sa.Boolean, nullable=False),
        sa.Column("digest", sa.String(32)),
        sa.Column("source", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_files"),
    )
    op.execute(
        "INSERT INTO files (id, name, is_text, source) "
        "SELECT id, name, is_text, source FROM documents JOIN contents ON document_id = id"
    )
    connection = op.get_bind()
    for id in connection.scalars(sa.select(files.c.id).where(~files.c.is_text)).all():
        source = connection.execute(sa.select(files.c.source).where(files.c.id == id)).scalar_one()
        digest = hashlib.sha256(source).hexdigest()[:32]
        connection.execute(files.update().where(files.c.id == id).values(digest=digest))

    op.add_column("documents", sa.Column("part", sa.JSON))
    op.add_column("contents", sa.Column("file_id", sa.String(36)))
    op.execute("UPDATE contents SET file_id = document_id")
    with op.batch_alter_table("contents") as contents:
        contents.drop_column("is_text")
        contents.drop_column("source")
        contents.add_column(sa.Column("options", sa.JSON))
        contents.alter_column("file_id", nullable=False)
        contents.create_foreign_key("fk_contents_file_id", "files", ["file_id"], ["id"])
    op.create_index("ix_contents_file", "contents", ["file_id"])

    op.create_table(
        "identities",
        sa.Column("document_id", sa.String(36), nullable=False),
        sa.Column("digest", sa.String(16), nullable=False),
        sa.PrimaryKeyConstraint("document_id", "digest", name="pk_identities"),
        sa.ForeignKeyConstraint(
            ["document_id"], ["documents.id"], name="fk_identities_document_id", ondelete="CASCADE"
        ),
    )
    op.create_index("ix_identities_digest", "identities", ["digest"])
