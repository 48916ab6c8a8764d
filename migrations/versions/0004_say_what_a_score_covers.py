"""Say what a score covers, who ties for the Oracle, and what a problem's competition prescribes."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

# What the earlier formats' releases put beside the tables. Any other view or macro is the user's.
_INSTALLED = """
    certificates dimension_ranks entrants false_rejection_rates feature_advice freedom_limits
    instance_advice normalization_effects reduction_sizes shift_curves win_tie_loss wins
    defined_values emd ks_p_value ks_statistic scaled_emd
"""


def upgrade() -> None:
    _extend_problems()
    _extend_scores()
    _extend_oracle()
    names = sa.text("UPDATE units SET unit = :names WHERE stage = 'sql'")
    op.execute(names.bindparams(names=json.dumps(_INSTALLED.split())))


def _extend_problems() -> None:
    op.add_column("problems", sa.Column("official_budget", sa.BigInteger()))
    op.add_column("problems", sa.Column("withdrawn", sa.Boolean()))
    op.execute("""
        UPDATE problems SET
            official_budget = CASE
                WHEN suite = 'cec2011' THEN 150000
                WHEN suite = 'bbob'
                    OR suite IN ('cec2014', 'cec2017') AND dimension IN (10, 30, 50, 100)
                    OR suite IN ('cec2024', 'cec2025', 'cec2026') AND dimension = 30
                    THEN 10000 * dimension
                WHEN suite = 'cec2020'
                    THEN map([5, 10, 15, 20], [50000, 1000000, 3000000, 10000000])[dimension]
                WHEN suite IN ('cec2021', 'cec2022')
                    THEN map([10, 20], [200000, 1000000])[dimension]
            END,
            withdrawn = suite = 'cec2017' AND function = 2 AND dimension IN (10, 30, 50, 100)
                OR suite = 'cec2020' AND function IN (6, 7) AND dimension = 5
    """)


def _extend_scores() -> None:
    for name in ("score", "place"):
        op.alter_column("scores", name, nullable=True)
    for name in ("problems", "field_problems"):
        op.add_column("scores", sa.Column(name, sa.Integer()))
    op.add_column("scores", sa.Column("partial_mean_rank", sa.Double()))
    op.execute("""
        UPDATE scores SET problems = ranked, field_problems = ranked
        FROM (SELECT collection, count(DISTINCT problem) AS ranked FROM ranks GROUP BY ALL) AS own
        WHERE own.collection = scores.collection AND scheme = 'mean_rank'
    """)


def _extend_oracle() -> None:
    op.add_column("oracle_picks", sa.Column("picks_by_name", sa.Integer()))
    op.execute("UPDATE oracle_picks SET picks_by_name = picks")
    op.add_column("oracle", sa.Column("winners", sa.ARRAY(sa.String())))
    op.execute("""
        UPDATE oracle SET winners = (
            SELECT list(algorithm ORDER BY algorithm) FROM ranks
            WHERE (collection, problem, rank) = (oracle.collection, oracle.problem, oracle.rank)
        )
    """)
