"""Create the tables for documents and profiles."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "documents",
        sa.Column("id", sa.String(36), nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("status", sa.String(16), nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("schema_id", sa.String(64), nullable=False),
        sa.Column("schema_name", sa.Text, nullable=False),
        sa.Column("confidence", sa.Double),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("updated_at", sa.DateTime, nullable=False),
        sa.Column("error", sa.JSON),
        sa.Column("validation_errors", sa.JSON, nullable=False),
        sa.Column("corrections", sa.JSON),
        sa.Column("spans", sa.JSON, nullable=False),
        sa.Column("result", sa.JSON),
        sa.PrimaryKeyConstraint("id", name="pk_documents"),
    )
    op.create_index("ix_documents_queue", "documents", ["status", "created_at"])
    op.create_index("ix_documents_census", "documents", ["schema_id", "schema_name", "status"])
    op.create_table(
        "contents",
        sa.Column("document_id", sa.String(36), nullable=False),
        sa.Column("is_text", sa.Boolean, nullable=False),
        sa.Column("schema_definition", sa.Text, nullable=False),
        sa.Column("layout", sa.Text),
        sa.Column("source", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("document_id", name="pk_contents"),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"], name="fk_contents_document_id", ondelete="CASCADE"),
    )
    op.create_table(
        "profiles",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("schema_id", sa.String(64), nullable=False),
        sa.Column("schema_name", sa.Text, nullable=False),
        sa.Column("active", sa.Boolean, nullable=False),
        sa.Column("documents", sa.Integer, nullable=False),
        sa.Column("unfound", sa.Integer, nullable=False),
        sa.Column("f1_before", sa.Double, nullable=False),
        sa.Column("f1_after", sa.Double, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_profiles"),
        sqlite_autoincrement=True,
    )
