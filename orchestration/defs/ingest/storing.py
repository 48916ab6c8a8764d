"""The changes to the warehouse that store a reading, or remove what was stored."""

import polars as pl

from ....models.change import Change
from ....models.upsert import upsert
from ....models.warehouse import Warehouse
from ....transforms.errors import InputError
from ....transforms.readers import Reading, account, frames
from ....transforms.readers.revision import earlier_results, revise, unit
from ....transforms.suites import find_problem, problem_row

_RESULT_TABLES = ("runs", "checkpoints", "summaries", "data_checks")
_HELD = """
    SELECT algorithm, problem, min(source) AS source, min(source_hash) AS source_hash,
        max(digits) AS digits, list(error) AS error, list(value) AS value, list(fe_term) AS fe_term,
        (algorithm, problem) IN (
            SELECT DISTINCT (algorithm, problem) FROM checkpoints WHERE collection = $collection
        ) AS traced
    FROM runs WHERE collection = $collection GROUP BY algorithm, problem
    UNION ALL BY NAME FROM summaries WHERE collection = $collection
"""


def dimension_first(warehouse: Warehouse, collection: str) -> list[str]:
    """The algorithms whose stored files give the dimension before the function."""
    query = "SELECT DISTINCT algorithm FROM source_files WHERE collection = ? AND dimension_first"
    return warehouse.read(query, [collection])["algorithm"].drop_nulls().to_list()


def refusals(warehouse: Warehouse, collection: str | None = None) -> pl.DataFrame:
    """The `source` and the `detail` of each refused drop, for one collection or for all."""
    query = """
        SELECT source, detail FROM source_files
        WHERE status = 'failed' AND collection = coalesce(?, collection) ORDER BY source
    """
    return warehouse.read(query, [collection])


def require_results(reading: Reading) -> None:
    """Refuse a reading in which every file was skipped."""
    if not reading.results:
        empty = "The folder or archive is empty. Results have names such as MyDE_4_10.txt."
        causes = account.skips(reading)[:5] or [empty]
        raise InputError(" ".join(["No results were found.", *causes]))


def storing(warehouse: Warehouse, reading: Reading, collection: str) -> tuple[Change, list[str]]:
    """The change that stores a reading in one transaction, and the lines that report it."""
    change = _collection_row(warehouse, collection, reading) if reading.results else Change()
    revision = revise(reading, earlier_results(warehouse.read(_HELD, {"collection": collection})))
    results, suite = revision.stored, reading.suite
    checks, sources = frames.checks_frame(results), frames.sources_frame(reading)
    rows = {
        "runs": frames.runs_frame(results, suite),
        "checkpoints": frames.checkpoints_frame(results, suite),
        "summaries": frames.summaries_frame(results),
        "data_checks": checks,
        "source_files": sources,
    }
    replaced = (*results, *revision.withdrawn, *revision.superseded)
    units = [(collection, *unit(result)) for result in replaced]
    keys = pl.DataFrame(units, ["collection", "algorithm", "problem"], orient="row")
    for table in _RESULT_TABLES:
        change.delete_matching(table, keys)
    # Data checks were just deleted by unit, those on gaps among them.
    change.delete("units", stage="data_checks", scope=collection)
    change.delete("source_files", collection=collection, source=sources["source"].to_list())
    for table, frame in rows.items():
        change.insert(table, frame.with_columns(collection=pl.lit(collection, pl.Categorical)))

    lines = [f"Stored in {collection}: {account.contents(results) if results else 'nothing new'}."]
    if revision.corrected:
        lines.append(f"Replaced earlier numbers by {account.contents(revision.corrected)}.")
    if revision.withdrawn:
        lines.append(f"Removed {account.contents(revision.withdrawn)}, no longer in their files.")
    if revision.superseded:
        lines.append(f"Replaced {account.contents(revision.superseded)}, on the same functions.")
    lines += account.assumptions(reading) + account.skips(reading) + account.findings(checks)
    return Change.merged([change, _problem_rows(warehouse, reading)]), lines


def _collection_row(warehouse: Warehouse, collection: str, reading: Reading) -> Change:
    row = warehouse.read("FROM collections WHERE collection = ?", [collection])
    if row.is_empty():
        new = {"collection": collection, "origin": "ingest", "suite": reading.suite.name}
        return Change().insert("collections", pl.DataFrame([new]))
    if row["origin"].item() != "ingest":
        raise InputError(
            f"The collection {collection!r} holds a study's runs. Name another with --collection; "
            "`cecatlas compare --with` sets the two side by side."
        )
    if row["suite"].item() in (None, reading.suite.name):
        return Change()
    of_several_suites = row.with_columns(suite=pl.lit(None, pl.String))
    change = Change().delete("collections", collection=collection)
    return change.insert("collections", of_several_suites)


def _problem_rows(warehouse: Warehouse, reading: Reading) -> Change:
    stored = set(warehouse.read("SELECT problem FROM problems")["problem"])
    rows = [
        problem_row(known) if (known := find_problem(row["problem"])) else row
        for row in frames.problems_frame(reading.results, reading.suite).iter_rows(named=True)
        if row["problem"] not in stored
    ]
    return upsert(warehouse, "problems", rows) if rows else Change()


def removing(warehouse: Warehouse, collection: str, algorithms: list[str]) -> Change:
    """The change that removes some algorithms of a collection, or without any the collection."""
    origins = dict(warehouse.read("SELECT collection, origin FROM collections").rows())
    if collection not in origins:
        known = ", ".join(sorted(origins)) or "none"
        raise InputError(f"There is no collection {collection!r}. The collections are: {known}.")
    query = """
        SELECT algorithm FROM runs WHERE collection = $name
        UNION SELECT algorithm FROM summaries WHERE collection = $name ORDER BY algorithm
    """
    held = warehouse.read(query, {"name": collection})["algorithm"].to_list()
    if absent := [name for name in algorithms if name not in held]:
        raise InputError(f"{collection} has no algorithm {absent[0]!r}. It has {', '.join(held)}.")
    whole = not algorithms or set(algorithms) == set(held)
    if (
        not whole
        and origins[collection] == "study"
        and not keeps_stored_runs(warehouse, collection)
    ):
        raise InputError(
            f"{collection} is a study's collection. Take the algorithm out of the study file and "
            "run the study again."
        )
    change = Change()
    for table in (*_RESULT_TABLES, "run_diagnostics", "centre_bias_runs", "source_files"):
        change.delete(table, collection=collection, **({} if whole else {"algorithm": algorithms}))
    if whole:
        change.delete("collections", collection=collection)
    units = """
        SELECT stage, scope, unit FROM units
        WHERE stage IN ('runs', 'centre_bias') AND scope = ?
            AND (? OR list_contains(?::TEXT[], unit ->> '$[1]'))
    """
    return change.delete_matching("units", warehouse.read(units, [collection, whole, algorithms]))


def keeps_stored_runs(warehouse: Warehouse, study: str) -> bool | None:
    """Whether a stored study has `keep_stored` set, or None if there is no such study."""
    query = "SELECT definition ->> '$.algorithms.keep_stored' FROM studies WHERE study = ?"
    stored = warehouse.read(query, [study])
    return stored.item() == "true" if stored.height else None
