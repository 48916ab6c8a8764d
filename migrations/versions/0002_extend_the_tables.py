"""Extend the tables of the first release."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _extend_problems()
    _record_files()
    _add_instance_differences()
    _add_anytime_measures()
    _add_run_diagnostics()
    _add_centre_bias_runs()
    _add_feature_sets()
    _add_versions_and_certificates()
    _add_audit_findings()


def _extend_problems() -> None:
    op.add_column("problems", sa.Column("instance_number", sa.Integer(), nullable=True))
    op.add_column("problems", sa.Column("pooled_problem", sa.String(), nullable=True))
    op.add_column("problems", sa.Column("own_dimension", sa.Boolean(), nullable=True))
    op.execute("UPDATE problems SET own_dimension = true WHERE suite = 'cec2011'")


def _record_files() -> None:
    op.add_column("studies", sa.Column("file", sa.String(), nullable=True))
    op.add_column("source_files", sa.Column("dimension_first", sa.Boolean(), nullable=True))
    op.execute(
        "UPDATE source_files "
        "SET dimension_first = contains(detail, 'names give the dimension before the function')"
    )


def _add_instance_differences() -> None:
    op.create_table(
        "instance_differences",
        sa.Column("study", sa.String(), nullable=False),
        sa.Column("problem", sa.String(), nullable=False),
        sa.Column("normalization", sa.String(), nullable=False),
        sa.Column("feature", sa.String(), nullable=False),
        sa.Column("pairs", sa.Integer(), nullable=False),
        sa.Column("rejected", sa.Double(), nullable=True),
        sa.Column("moved", sa.Double(), nullable=True),
        sa.Column("recommended", sa.Boolean(), nullable=False),
    )


def _add_run_diagnostics() -> None:
    op.create_table(
        "run_diagnostics",
        sa.Column("collection", sa.String(), nullable=False),
        sa.Column("algorithm", sa.String(), nullable=False),
        sa.Column("problem", sa.String(), nullable=False),
        sa.Column("run", sa.Integer(), nullable=False),
        sa.Column("nan_points", sa.BigInteger(), nullable=False),
        sa.Column("bounds_read", sa.Boolean(), nullable=False),
        sa.Column("points_hash", sa.BigInteger(), nullable=False),
    )


def _add_centre_bias_runs() -> None:
    op.create_table(
        "centre_bias_runs",
        sa.Column("collection", sa.String(), nullable=False),
        sa.Column("algorithm", sa.String(), nullable=False),
        sa.Column("problem", sa.String(), nullable=False),
        sa.Column("run", sa.Integer(), nullable=False),
        sa.Column("budget", sa.BigInteger(), nullable=False),
        sa.Column("centred_error", sa.Double(), nullable=False),
        sa.Column("moved_error", sa.Double(), nullable=False),
    )


def _add_audit_findings() -> None:
    op.create_table(
        "audit_findings",
        sa.Column("collection", sa.String(), nullable=False),
        sa.Column("finding", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("algorithm", sa.String(), nullable=False),
        sa.Column("problems", sa.Integer(), nullable=False),
        sa.Column("problem", sa.String(), nullable=False),
        sa.Column("source", sa.String(), nullable=True),
        sa.Column("evidence", sa.String(), nullable=False),
        sa.Column("effect", sa.String(), nullable=False),
    )


def _add_feature_sets() -> None:
    names = ("study", "feature_set", "version")
    op.create_table("feature_sets", *(sa.Column(n, sa.String(), nullable=False) for n in names))
    for table in ("feature_shifts", "sensitivity"):
        op.add_column(table, sa.Column("feature_set", sa.String(), nullable=True))
        op.execute(f"UPDATE {table} SET feature_set = 'ela'")
    op.add_column("problem_features", sa.Column("owner", sa.String(), nullable=True))
    op.execute("UPDATE problem_features SET owner = ''")


def _add_versions_and_certificates() -> None:
    op.add_column("algorithms", sa.Column("version", sa.Integer(), nullable=True))
    op.add_column("algorithms", sa.Column("certificate", sa.String(), nullable=True))
    op.add_column("runs", sa.Column("algorithm_version", sa.Integer(), nullable=True))


def _add_anytime_measures() -> None:
    def create(table: str, *columns: sa.Column, **required: type[sa.types.TypeEngine]) -> None:
        types = {"collection": sa.String, "algorithm": sa.String, **required}
        op.create_table(
            table,
            *(sa.Column(name, type_, nullable=False) for name, type_ in types.items()),
            *columns,
        )

    create(
        "expected_running_times",
        problem=sa.String,
        target=sa.Double,
        runs=sa.Integer,
        successes=sa.Integer,
        ert=sa.Double,
        ert_low=sa.Double,
    )
    create(
        "aocc",
        problem=sa.String,
        runs=sa.Integer,
        budget=sa.BigInteger,
        aocc=sa.Double,
        aocc_high=sa.Double,
    )
    create(
        "budget_ranks",
        sa.Column("targets_reached", sa.Double(), nullable=True),
        problem_set=sa.String,
        evaluations=sa.BigInteger,
        problems=sa.Integer,
        mean_rank=sa.Double,
    )
