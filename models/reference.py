"""The shipped runs and their tables, as the database `reference`. It reads the package's files.

A shard holds one optimiser's runs on one set of problems. `index.parquet` has a row for each
problem of each shard, and `tables/` has what a warehouse computes from them.
"""

import glob
import re
import threading
from collections.abc import Collection, Iterable
from pathlib import Path

import duckdb
import polars as pl

from .. import data, sql
from ..transforms.errors import InputError
from . import memory
from .change import literal, quote

#: The names of the shipped collections start with this.
PREFIX = "baselines-"

_ATTACHING = threading.Lock()


def attach(
    connection: duckdb.DuckDBPyConnection, words: Collection[str], units: pl.DataFrame | None = None
) -> None:
    """Give a connection those of the views `reference.*` whose names are among some words.

    Args:
        units: Rows of `index`. Only their shards are read, and not all.
    """
    folder = data.FOLDER.as_posix()
    files = ["shards/*/*/*.parquet"] if units is None else units["file"].unique().sort()
    shards = ", ".join(literal(f"{glob.escape(folder)}/{file}") for file in files)
    statements = [
        "ATTACH IF NOT EXISTS ':memory:' AS reference (READ_WRITE)",
        f"SET VARIABLE shipped = {literal(folder)}",
        f"SET VARIABLE shards = [{shards}]",
    ]
    for name, file in table_files().items():
        rows = f"read_parquet({literal(glob.escape(file.as_posix()))})"
        statements.append(f"CREATE OR REPLACE VIEW reference.{quote(name)} AS FROM {rows}")
    views = sql.used_by(" ".join(f"FROM reference.{word}" for word in words))
    with _ATTACHING:
        connection.execute(";".join([*statements, *(v.text for v in views if v.is_shipped)]))


def read(query: str, units: pl.DataFrame | None = None) -> pl.DataFrame:
    """Run a query on `reference.*`. Given rows of `index`, it knows them as `units`."""
    frames = {} if units is None else {"units": units}
    with memory.connect(sql.used_by(query), **frames) as connection:
        attach(connection, re.findall(r"reference\.(\w+)", query), units)
        return pl.DataFrame(connection.sql(query))


def runs(units: pl.DataFrame) -> pl.DataFrame:
    """Return the rows of `runs` for some rows of `index`, up to their numbers of `runs`."""
    query = """
        SELECT shipped.* FROM reference.runs AS shipped
        JOIN units USING (collection, algorithm, problem)
        WHERE run <= runs ORDER BY units.rowid, run
    """
    return read(query, units)


def index() -> pl.DataFrame:
    """Return a row per shipped `collection`, `algorithm` and `problem`.

    It has the `file`, the number of `runs`, their `budget`, `source_hash`, `algorithm_version` and
    `study_seed`, and the problem's `suite`, `dimension` and `optimum_value`.
    """
    return pl.read_parquet(data.FOLDER / "index.parquet", glob=False)


def longest(units: pl.DataFrame) -> pl.DataFrame:
    """Of the rows of `index` that have the same optimiser and problem, keep that with most runs."""
    ordered = units.sort("runs", "collection", descending=[True, False], maintain_order=True)
    return ordered.unique(["algorithm", "problem"], keep="first", maintain_order=True)


def table_files() -> dict[str, Path]:
    """Map the names of the warehouse's tables that are shipped to their files."""
    return {file.stem: file for file in sorted((data.FOLDER / "tables").glob("*.parquet"))}


def collections(suite: str | None = None) -> list[str]:
    """Name the shipped collections: all, or one suite's.

    A suite with no collection of its own gets the collections of several suites that cover it.
    """
    held = index().select("collection", "suite").unique().sort("collection").rows()
    own = [name for name, _ in held if suite in (None, suite_of(name))]
    if names := own or [name for name, covered in held if covered == suite]:
        return list(dict.fromkeys(names))
    known = ", ".join(
        sorted({each for name, covered in held for each in (suite_of(name), covered)})
    )
    raise InputError(f"No reference runs are shipped for {suite!r}. Choose from: {known}.")


def shipped_among(names: Iterable[str]) -> list[str]:
    """Return those of some collections' names that are shipped."""
    held = {folder.name for folder in (data.FOLDER / "shards").iterdir()}
    return [name for name in names if name in held]


def suite_of(collection: str) -> str:
    """Return `cec2022` for `baselines-cec2022` and for `baselines-cec2022-100d`."""
    return collection.removeprefix(PREFIX).partition("-")[0]
