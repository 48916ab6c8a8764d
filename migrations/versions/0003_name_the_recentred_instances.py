"""Rename the recentred instances of suites' problems, which were stored as `original`."""

from alembic import op

revision = "0003"
down_revision = "0002"

_COLUMNS = (
    ("instances", "instance"),
    ("instances", "transformation"),
    ("sample_values", "instance"),
    ("features", "instance"),
    ("instance_runs", "instance"),
    ("embeddings", "instance"),
    ("map_clusters", "transformation"),
)


def upgrade() -> None:
    # A user's function was never recentred.
    for table, column in _COLUMNS:
        op.execute(
            f"UPDATE {table} SET {column} = 'recentred' WHERE {column} = 'original' "
            "AND problem NOT IN (SELECT problem FROM problems WHERE suite = 'custom')"
        )
