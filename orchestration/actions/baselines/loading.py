"""Copying shipped collections into a warehouse, with their ranks and scores."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import duckdb
import polars as pl

from ....models import reference
from ....models.change import Cause, Change
from ....models.declarations import declarations
from ....models.history import latest_change, record_ranking, recording
from ....models.memory import add_frame
from ....models.shards import read_checkpoints
from ....models.units import collection_fingerprints
from ....models.warehouse import Warehouse
from ....transforms.errors import InputError
from ....transforms.wording import counted
from ...defs.rankings.assets import RANKING, shipped_records
from ...home import Home

if TYPE_CHECKING:
    from dagster import DagsterInstance

_HELD = """
SELECT DISTINCT collection, algorithm, problem, source_hash AS stored FROM runs
WHERE list_contains(?, collection)
"""
_RUNS = """
INSERT INTO runs BY NAME
FROM reference.runs SEMI JOIN missing USING (collection, algorithm, problem)
"""
# The order of rows means nothing, and these methods of compression gain little for their time.
_IN_BULK = """
SET preserve_insertion_order = false; SET disabled_compression_methods = 'fsst,alp,alprd,zstd'
"""
_UNITS = """
INSERT INTO units
SELECT 'runs', collection, printf('["%s", "%s", "%s"]', collection, algorithm, problem),
    source_hash || ':' || runs
FROM missing
"""
# `ProblemFeatures` takes these rows for its own once it has compared them with its inputs.
_FEATURES = """
CREATE TEMP TABLE described AS
FROM reference.problem_features SEMI JOIN ranks USING (problem)
ANTI JOIN problem_features USING (problem, feature_set, owner);
INSERT INTO problem_features BY NAME FROM described;
INSERT INTO units
SELECT DISTINCT 'problem_features', problem, printf('["%s", "%s", ""]', problem, feature_set), ''
FROM described
"""


def load_shipped(home: Home, collections: Sequence[str]) -> tuple[list[str], list[str]]:
    """Add what the warehouse lacks of some shipped collections. No stored run is replaced.

    Returns:
        Notes, and the collections that were there before. The others get their ranks and scores.
    """
    warehouse = home.open()
    origins = dict(warehouse.read("SELECT collection, origin FROM collections").rows())
    if taken := [name for name in collections if origins.get(name, "study") != "study"]:
        raise InputError(f"The collection {taken[0]!r} holds ingested results. Remove it first.")
    units = reference.index().filter(pl.col("collection").is_in(collections))
    held = warehouse.read(_HELD, [list(collections)])
    units = units.join(held, on=["collection", "algorithm", "problem"], how="left")
    missing = units.filter(pl.col("stored").is_null())
    new = [name for name in collections if name not in origins]
    if missing.height:
        declarations()  # Both threads need SQLAlchemy, and must not import it at once.
        # DuckDB leaves Python free while it copies, so Dagster's slow start costs less.
        with ThreadPoolExecutor(1) as thread:
            opening = thread.submit(_open_dagster, home)
            _copy(warehouse, missing, new)
        with opening.result() as instance:
            _tell_dagster(instance, warehouse, new)
    differing = units.filter(pl.col("stored") != pl.col("source_hash"))["collection"]
    notes = [
        f"{name} keeps its stored runs of {counted(count, 'pair')} of optimiser and problem, which "
        f"are not those that are shipped now. `cecatlas run {name}` replaces them."
        for name, count in differing.value_counts().sort("collection").rows()
    ]
    return notes, [name for name in collections if name not in new]


def _open_dagster(home: Home) -> "DagsterInstance":
    from ...runtime.dagster_home import open_instance

    return open_instance(home)


def _copy(warehouse: Warehouse, missing: pl.DataFrame, new: list[str]) -> None:
    with warehouse.writing() as connection:
        reference.attach(connection, ["runs", "problem_features"], missing)
        add_frame(connection, "missing", missing)
        with warehouse.transaction(connection):
            with recording(connection, warehouse.path, Cause("baselines"), missing):
                _copy_runs(connection, missing)
            _copy_tables(connection, new)
            for name in new:
                record_ranking(connection, name, latest_change(connection, name) or 0)
            contents = collection_fingerprints(warehouse)
            Change.merged(shipped_records(name, contents[name]) for name in new).apply(connection)


def _copy_runs(connection: duckdb.DuckDBPyConnection, missing: pl.DataFrame) -> None:
    for statement in (_IN_BULK, _RUNS, _UNITS):
        connection.execute(statement)
    for units in missing.partition_by("collection"):
        # Each thread writes whole batches, so they have the size of DuckDB's row groups.
        connection.register("given", read_checkpoints(units).to_arrow().to_reader(122_880))
        connection.execute("INSERT INTO checkpoints BY NAME FROM given")


def _copy_tables(connection: duckdb.DuckDBPyConnection, new: list[str]) -> None:
    """Add the rows of new collections, and the problems and optimisers that are not listed yet."""
    for name in reference.table_files():
        first = declarations()[name].natural_key()[0]
        rows = f"FROM reference.{name} ANTI JOIN {name} AS stored USING ({first})"
        if first in ("collection", "study"):
            connection.execute(
                f"INSERT INTO {name} BY NAME {rows} WHERE list_contains(?::TEXT[], {first})", [new]
            )
        else:
            connection.execute(f"INSERT INTO {name} BY NAME {rows}")
    connection.execute(_FEATURES)


def _tell_dagster(instance: "DagsterInstance", warehouse: Warehouse, new: list[str]) -> None:
    """Report the copied rankings. Each asset's main table has the asset's name."""
    from ...defs.mirror import report
    from ...runtime.refresh import State

    counts = " UNION ALL ".join(
        f"SELECT '{name}', collection, count(*) FROM {name} WHERE collection IN $new GROUP BY ALL"
        for name in ("runs", *(each.name for each in RANKING))
    )
    for name, collection, count in warehouse.read(counts, {"new": new}).rows():
        state = State({name: count}, [], "shipped", {})
        report(instance, name, collection, state, "Copied from the package.")
