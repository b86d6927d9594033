"""Keep each document's form, in which rows have ids. One that has none yet gets it from its data when it is read."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("documents", sa.Column("form", sa.JSON))
    op.add_column("documents", sa.Column("result_version", sa.Integer, nullable=False, server_default="0"))
