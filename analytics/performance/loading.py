"""A collection's results, settings, labels and ranks in the warehouse."""

import polars as pl

from ...models.change import Change
from ...models.warehouse import Warehouse
from ...transforms.errors import InputError
from ...transforms.readers.layouts.logs import LOG_LAYOUTS
from .official import RUN_SCHEMES, suites_scored_by
from .pooling import pool_instances
from .ranks import RankMatrix, rank_matrix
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

    suites = [suite.name for suite in suites_scored_by(*RUN_SCHEMES) if for_scores]
    scored = "problem IN (SELECT problem FROM problems WHERE list_contains(?::TEXT[], suite))"
    with warehouse.reading():
        results = Results(
            runs=read("runs"),
            checkpoints=read("checkpoints")
            if all_checkpoints
            else read("checkpoints", scored, suites),
            summaries=read("summaries"),
            run_diagnostics=read("run_diagnostics"),
            problems=warehouse.read(f"SELECT {', '.join(SCHEMAS['problems'])} FROM problems"),
            origins=warehouse.read(_LOGGED, [collection, list(LOG_LAYOUTS)]),
        )
    return pool_instances(results) if pooled else results


def load_rank_matrix(warehouse: Warehouse, collection: str) -> RankMatrix:
    """Return a collection's stored ranks as a matrix, which is empty if nothing is ranked."""
    query = """
        SELECT algorithm, problem, mean_error AS mean
        FROM ranks LEFT JOIN problems USING (problem)
        WHERE collection = ?
        ORDER BY suite NULLS FIRST, dimension NULLS FIRST, variant NULLS FIRST,
            function NULLS FIRST, problem
    """
    return rank_matrix(warehouse.read(query, [collection]))
