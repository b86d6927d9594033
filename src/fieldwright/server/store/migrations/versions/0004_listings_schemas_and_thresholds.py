"""Add what the queue searches, saved schemas, thresholds and the outcome of learning. `Database` fills `listings`."""

import hashlib

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("documents", sa.Column("approved_unread", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("profiles", sa.Column("is_better", sa.Boolean, nullable=False, server_default=sa.true()))
    op.execute("UPDATE profiles SET is_better = (f1_after >= f1_before)")

    files = sa.table("files", sa.column("id"), sa.column("digest"), sa.column("source", sa.LargeBinary))
    connection = op.get_bind()
    for id in connection.scalars(sa.select(files.c.id).where(files.c.digest.is_(None))).all():
        source = connection.execute(sa.select(files.c.source).where(files.c.id == id)).scalar_one()
        connection.execute(
            files.update().where(files.c.id == id).values(digest=hashlib.sha256(source).hexdigest()[:32])
        )
    op.create_index("ix_files_digest", "files", ["digest"])

    op.create_table(
        "listings",
        sa.Column("document_id", sa.String(36), nullable=False),
        sa.Column("status", sa.String(16), nullable=False),
        sa.Column("schema_id", sa.String(64), nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("priority", sa.Double, nullable=False),
        sa.Column("clean_confidence", sa.Double),
        sa.Column("corrected", sa.Boolean, nullable=False),
        sa.Column("key_values", sa.JSON, nullable=False),
        sa.Column("words", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("document_id", name="pk_listings"),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"], name="fk_listings_document_id", ondelete="CASCADE"),
    )
    op.create_index("ix_listings_schema", "listings", ["schema_id", "created_at"])
    op.create_table(
        "schemas",
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("schema_id", sa.String(64), nullable=False),
        sa.Column("definition", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_schemas"),
    )
    op.create_table(
        "thresholds",
        sa.Column("schema_id", sa.String(64), nullable=False),
        sa.Column("confidence", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("schema_id", name="pk_thresholds"),
    )
    op.create_table(
        "unfound",
        sa.Column("document_id", sa.String(36), nullable=False),
        sa.Column("profile_id", sa.Integer, nullable=False),
        sa.Column("labels", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("document_id", "profile_id", name="pk_unfound"),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"], name="fk_unfound_document_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["profile_id"], ["profiles.id"], name="fk_unfound_profile_id", ondelete="CASCADE"),
    )
