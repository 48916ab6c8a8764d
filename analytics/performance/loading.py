"""A collection's results, settings, labels and ranks in the warehouse."""

from collections.abc import Sequence

import polars as pl

from ...models import reference
from ...models.change import Change
from ...models.shards import read_checkpoints
from ...models.warehouse import Warehouse
from ...transforms.errors import InputError
from .official import RUN_SCHEMES, suites_scored_by
from .pooling import pool_instances
from .ranks import RankMatrix, rank_subset
from .results import SCHEMAS, Results
from .settings import AnalysisSettings

_LOGGED = """
SELECT runs.algorithm, runs.problem, run, true AS logged
FROM runs JOIN source_files USING (collection, source)
WHERE collection = ? AND list_contains(?, layout)
"""


def load_settings(warehouse: Warehouse, collection: str) -> AnalysisSettings:
    """Return a collection's stored settings.

    Raises:
        InputError: There is no such collection.
    """
    stored = dict(warehouse.read("SELECT collection, settings FROM collections").iter_rows())
    if collection not in stored:
        known = f"Choose from: {', '.join(sorted(stored))}." if stored else ""
        remedy = known or "There is none yet: make one with `cecatlas ingest` or `cecatlas run`."
        raise InputError(f"There is no collection {collection!r}. {remedy}")
    return AnalysisSettings.model_validate_json(stored[collection] or "{}")


def load_labels(warehouse: Warehouse, collection: str) -> dict[str, str]:
    """Return each algorithm's label, in which a dagger marks our reconstructions."""
    query = "SELECT algorithm, label FROM entrants WHERE collection = ? ORDER BY algorithm"
    return dict(warehouse.read(query, [collection]).iter_rows())


def store_settings(warehouse: Warehouse, collection: str, settings: AnalysisSettings) -> None:
    """Make these an ingested collection's settings.

    Raises:
        InputError: The collection belongs to a study, whose file holds its settings.
    """
    row = warehouse.read("FROM collections WHERE collection = ?", [collection])
    if row["origin"].item() == "study":
        raise InputError(
            f"{collection!r} is a study. Put its settings in the [analysis] section of its file."
        )
    changed = row.with_columns(settings=pl.lit(settings.model_dump_json()))
    change = Change().delete("collections", collection=collection)
    warehouse.write(change.insert("collections", changed))


def load_results(
    warehouse: Warehouse,
    collection: str,
    all_checkpoints: bool = False,
    for_scores: bool = True,
    pooled: bool = True,
) -> Results:
    """Read a collection.

    Args:
        warehouse: Where it is.
        collection: Its name.
        all_checkpoints: Curves and anytime measures need them all.
        for_scores: Otherwise, whether to read those that some scores need, or none.
        pooled: Whether the instances of a function become one problem.
    """

    def read(table: str, condition: str = "true", *values: object) -> pl.DataFrame:
        columns = ", ".join(SCHEMAS[table])
        query = f"SELECT {columns} FROM {table} WHERE collection = ? AND {condition}"
        return warehouse.read(query, [collection, *values])

    with warehouse.reading():
        tables = {name: read(name) for name in ("runs", "summaries", "run_diagnostics")}
        problems = warehouse.read(f"SELECT {', '.join(SCHEMAS['problems'])} FROM problems")
        suites = [suite.name for suite in suites_scored_by(*RUN_SCHEMES) if for_scores]
        scored = problems.filter(pl.col("suite").is_in(suites)).join(
            tables["runs"], on="problem", how="semi"
        )
        if all_checkpoints:
            from ...transforms.readers.layouts.logs import LOG_LAYOUTS

            tables["checkpoints"] = read("checkpoints")
            tables["origins"] = warehouse.read(_LOGGED, [collection, list(LOG_LAYOUTS)])
        elif scored.height:
            keys = scored["problem"].to_list()
            tables["checkpoints"] = read("checkpoints", "problem IN (SELECT unnest(?))", keys)
    results = Results(**tables, problems=problems)
    return pool_instances(results) if pooled else results


def load_shipped_results(units: pl.DataFrame, checkpoints: bool = False) -> Results:
    """Read the shipped runs of some rows of `reference.index`, as one collection."""
    return Results(
        runs=reference.runs(units),
        checkpoints=read_checkpoints(units) if checkpoints else pl.DataFrame(),
        problems=pl.read_parquet(reference.table_files()["problems"], glob=False),
    )


def load_rank_matrix(
    warehouse: Warehouse, collection: str, algorithms: Sequence[str] = ()
) -> RankMatrix:
    """Return a collection's stored ranks, or rank some of its algorithms among themselves."""
    if algorithms:
        results = load_results(warehouse, collection, for_scores=False)
        return rank_subset(results, algorithms, load_settings(warehouse, collection))
    query = """
        SELECT algorithm, problem, measure, mean_error, rank
        FROM ranks LEFT JOIN problems USING (problem)
        WHERE collection = ?
        ORDER BY suite NULLS FIRST, dimension NULLS FIRST, variant NULLS FIRST,
            function NULLS FIRST, problem
    """
    return RankMatrix.of(warehouse.read(query, [collection]))
