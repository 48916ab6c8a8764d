"""Keep a history of runs and rankings, and let each run say which optimiser made it."""

import itertools
import json
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_COUNTS = ("runs_added", "runs_replaced", "summaries_added", "summaries_replaced")
_NAME_OPTIMIZER = """
UPDATE runs SET method = :method, options = :options, study_seed = :seed
WHERE collection = :collection AND algorithm = :label
"""


def upgrade() -> None:
    for name in ("method", "options"):
        op.add_column("runs", sa.Column(name, sa.String()))
    op.add_column("runs", sa.Column("study_seed", sa.BigInteger()))
    op.add_column("runs", sa.Column("source_run", sa.String()))
    _create_history()
    _name_optimizers()
    _open_history()


def _create_history() -> None:
    def required(type_: type[sa.types.TypeEngine], *names: str) -> list[sa.Column]:
        return [sa.Column(name, type_, nullable=False) for name in names]

    op.create_table(
        "changes",
        *required(sa.Integer, "change"),
        *required(sa.DateTime, "changed_at"),
        *required(sa.String, "collection", "cause"),
        *required(sa.BigInteger, *_COUNTS),
        *required(sa.String, "command_id"),
    )
    op.create_table(
        "changed_results",
        *required(sa.Integer, "change"),
        *required(sa.String, "algorithm", "problem"),
        *required(sa.BigInteger, *_COUNTS),
    )
    op.create_table(
        "ranking_history",
        *required(sa.Integer, "change"),
        *required(sa.String, "collection", "algorithm"),
        sa.Column("mean_rank", sa.Double()),
        sa.Column("place", sa.Integer()),
        sa.Column("problems", sa.Integer()),
    )


def _name_optimizers() -> None:
    """Take what the stored studies say. One that keeps its runs may not have made them all."""
    studies = """
        SELECT study, definition FROM studies JOIN collections ON study = collection
        WHERE origin = 'study'
    """
    for name, definition in op.get_bind().execute(sa.text(studies)).all():
        study = json.loads(definition)
        section = study.get("algorithms") or {}
        if section.get("keep_stored") and not name.startswith("baselines-"):
            continue
        for label, method, options in _entries(section):
            values = {"collection": name, "label": label, "seed": study["seed"]}
            values |= {"method": method, "options": json.dumps(options, sort_keys=True)}
            op.get_bind().execute(sa.text(_NAME_OPTIMIZER), values)


def _entries(section: dict[str, Any]) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Yield each label with its optimiser and parameters, as format 0002 expanded them."""
    variants = {name: {} for name in section.get("algorithms", [])} | section.get("variants", {})
    for label, variant in variants.items():
        method, grid = variant.get("algorithm") or label, variant.get("grid", {})
        method = method.rpartition(":")[2] if method.startswith("<") else PurePath(method).name
        options = section.get("parameters", {}).get(label, {}) | variant.get("parameters", {})
        for values in itertools.product(*grid.values()):
            chosen = dict(zip(grid, values, strict=True))
            words = ", ".join(f"{name}={value}" for name, value in chosen.items())
            yield f"{label}({words})" if grid else label, method, options | chosen


def _open_history() -> None:
    """Make what each collection holds its first change."""
    op.execute("""
        INSERT INTO changes
        SELECT row_number() OVER (ORDER BY collection), make_timestamp(epoch_us(now())), collection,
            'upgrade of a warehouse without a history', sum(runs), 0, sum(summaries), 0, 'upgrade'
        FROM (
            SELECT collection, 1 AS runs, 0 AS summaries FROM runs
            UNION ALL SELECT collection, 0, 1 FROM summaries
        ) GROUP BY collection
    """)
    op.execute("""
        INSERT INTO changed_results
        SELECT change, algorithm, problem, sum(runs), 0, sum(summaries), 0
        FROM (
            SELECT collection, algorithm, problem, 1 AS runs, 0 AS summaries FROM runs
            UNION ALL SELECT collection, algorithm, problem, 0, 1 FROM summaries
        ) JOIN changes USING (collection) GROUP BY change, algorithm, problem
    """)
    op.execute("""
        INSERT INTO ranking_history
        SELECT change, collection, algorithm, score, place, problems
        FROM scores JOIN changes USING (collection) WHERE scheme = 'mean_rank'
    """)
