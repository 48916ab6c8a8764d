"""Undoing a change that replaced or removed results."""

import json

import polars as pl

from ..transforms.errors import InputError
from .change import Cause, Change
from .declarations import declarations
from .history import KEPT_TABLES, RESULT, RESULT_TABLES
from .replaced import ReplacedRows
from .units import PROBES
from .warehouse import Warehouse

#: The columns of `runs` that tell one version of an optimiser from another.
OPTIMIZER = ("method", "algorithm_version", "options")

_TOUCHED = f"SELECT {', '.join(RESULT)} FROM changed_results JOIN changes USING (change)"


def restoring(warehouse: Warehouse, number: int) -> tuple[str, Change]:
    """Describe putting each result that a change wrote back as it was before that change.

    Returns:
        The collection, and the write. It is a change too, so it keeps what it replaces.
    """
    collection, kept = _kept_rows(warehouse, number)
    rows = {t: kept.read(t, declarations()[t].natural_key()) for t in KEPT_TABLES}
    touched = warehouse.read(f"{_TOUCHED} WHERE change = ?", [number])
    rivals = _other_versions(warehouse, collection, number, rows["runs"])
    results = pl.concat([touched, rivals])
    change = Change(cause=Cause(f"restore {number}"))
    for table in RESULT_TABLES:
        change.delete_matching(table, results).insert(table, rows[table])
    change.delete("units", stage=["data_checks", PROBES], scope=collection)
    parts = [change, _source_files(warehouse, collection, rows)]
    stored = warehouse.read("SELECT origin FROM collections WHERE collection = ?", [collection])
    origin = rows["collections"]["origin"].item()
    if stored.is_empty():
        change.insert("collections", rows["collections"])
    elif stored.item() != origin:
        now = "a study's runs" if stored.item() == "study" else "ingested results"
        raise InputError(
            f"The collection {collection!r} now holds {now}, which the results of change {number} "
            "cannot join. Remove it first: its runs are kept too."
        )
    if origin == "study":
        parts += [_run_units(results, rows["runs"]), _centre_bias(rows)]
    return collection, Change.merged(parts)


def _kept_rows(warehouse: Warehouse, number: int) -> tuple[str, ReplacedRows]:
    query = """
        SELECT collection, command_id, runs_replaced + summaries_replaced FROM changes
        WHERE change::TEXT = ?
    """
    found = warehouse.read(query, [str(number)])
    if found.is_empty():
        raise InputError(f"There is no change {number}. `cecatlas changes` lists them.")
    collection, command_id, replaced = found.row(0)
    if not replaced:
        raise InputError(
            f"Change {number} replaced no runs, so there are none to bring back. `cecatlas "
            "changes` says which changes did, and `cecatlas remove` takes runs out."
        )
    kept = ReplacedRows.of(warehouse.path, number, command_id)
    if not kept.size:
        raise InputError(
            f"What change {number} replaced is no longer kept. It was purged, or the warehouse was "
            f"copied without the folder {kept.folder.parent.name}."
        )
    return collection, kept


def _other_versions(
    warehouse: Warehouse, collection: str, number: int, runs: pl.DataFrame
) -> pl.DataFrame:
    """Find the later results that another optimiser has made under a label that comes back."""
    query = f"""
        SELECT DISTINCT {", ".join([*RESULT, *OPTIMIZER])} FROM runs
        SEMI JOIN ({_TOUCHED} WHERE change > ?) USING ({", ".join(RESULT)}) WHERE collection = ?
    """
    later = warehouse.read(query, [number, collection]).join(runs, on="algorithm", how="semi")
    return later.join(runs, ["algorithm", *OPTIMIZER], "anti", nulls_equal=True).select(RESULT)


def _source_files(warehouse: Warehouse, collection: str, rows: dict[str, pl.DataFrame]) -> Change:
    """The files of the restored results are described as they were, and so are forgotten ones."""
    sources = pl.concat([rows["runs"]["source"], rows["summaries"]["source"]]).implode()
    known = warehouse.read("SELECT source FROM source_files WHERE collection = ?", [collection])
    files = rows["source_files"].filter(
        pl.col("status") != "failed",
        pl.col("source").is_in(sources) | ~pl.col("source").is_in(known["source"].implode()),
    )
    change = Change().delete_matching("source_files", files.select("collection", "source"))
    return change.insert("source_files", files)


def _run_units(results: pl.DataFrame, runs: pl.DataFrame) -> Change:
    """Tell the study which runs it has, so that it makes none of them again."""

    def records(rows: pl.DataFrame) -> pl.DataFrame:
        keys = pl.Series([json.dumps(key) for key in rows.select(RESULT).rows()], dtype=pl.String)
        return rows.select(stage=pl.lit("runs"), scope="collection", unit=keys)

    definition = pl.col("source_hash").fill_null("").sort_by("run")
    units = runs.group_by(RESULT).agg(
        fingerprint=pl.format("{}:{}", definition.last(), (definition == definition.last()).sum())
    )
    change = Change().delete_matching("units", records(results))
    return change.insert("units", records(units).with_columns(units["fingerprint"]))


def _centre_bias(rows: dict[str, pl.DataFrame]) -> Change:
    """A label's test for a centre bias goes with its runs. A study makes it again if it asks."""
    change, labels = Change(), rows["runs"].select(RESULT[:2]).unique()
    for key in labels.rows():
        change.delete("units", stage="centre_bias", unit=json.dumps(key))
    change.delete_matching("centre_bias_runs", labels)
    return change.insert("centre_bias_runs", rows["centre_bias_runs"])
