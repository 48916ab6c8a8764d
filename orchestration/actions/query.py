"""`sql`: a user's query, on the warehouse and on the shipped data."""

import re
import textwrap
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any

import duckdb
import polars as pl

from ... import sql
from ...models import memory, reference
from ...models.change import Cause
from ...models.history import recording
from ...models.memory import Parameters
from ...models.units import waiting
from ...models.warehouse import Warehouse
from ...transforms.errors import InputError
from ..home import Home

_VIEWS = "SELECT lower(view_name), sql FROM duckdb_views() WHERE NOT internal"
_RANKED = ("ranks", "scores", "oracle", "oracle_picks", "problem_tests", "signed_rank_tests")
# Today's ranks always come with a record of the asset `curves`, which that release did not have.
_WITHOUT_CURVES = """
SELECT scope FROM units WHERE stage = 'ranks'
EXCEPT SELECT scope FROM units WHERE stage = 'curves' ORDER BY 1
"""
_WRITES = ("insert", "update", "delete", "truncate", "merge", "copy", "replace")
_OWN_SCHEMA = "FROM duckdb_schemas() WHERE lower(schema_name) = 'reference'"


def answer(
    home: Home, query: str, parameters: Parameters, write: bool, frames: Mapping[str, Any]
) -> pl.DataFrame:
    """Run the query. Without a warehouse it still has the macros, `reference` and the frames."""
    if home.database.exists() or write:
        warehouse = home.open_existing()
        opened = warehouse.writing() if write else warehouse.reading()
    else:
        warehouse, opened = None, memory.connect()
    with opened as connection:
        try:
            words = _words(connection, query)
            if "reference" in words and not connection.sql(_OWN_SCHEMA).fetchall():
                # A query that names no view may be asking which there are.
                views = {each.name.partition(".")[2] for each in sql.definitions(shipped=True)}
                reference.attach(connection, words & views or views)
            for name, frame in frames.items():
                connection.register(name, frame)
            with _recorded(warehouse, query) if warehouse and write else nullcontext():
                rows = connection.sql(query, params=parameters)
                return pl.DataFrame() if rows is None else rows.pl()
        except duckdb.Error as error:
            if isinstance(error, duckdb.CatalogException) and not home.database.exists():
                raise InputError(
                    f"{error}\n{home.absence} The shipped runs need none: see `reference.results`."
                ) from None
            hint = " Add --write, or write=True, to change the warehouse."
            raise InputError(f"{error}{hint if 'read-only mode' in str(error) else ''}") from None


@contextmanager
def _recorded(warehouse: Warehouse, query: str) -> Iterator[None]:
    """Put what a statement does to runs and summaries into the history, like any other write."""
    words = set(re.findall(r"\w+", query.lower()))
    if words.isdisjoint(_WRITES) or words.isdisjoint(("runs", "checkpoints", "summaries")):
        yield
        return
    from ..defs.results import changed_collections, losses
    from ..runtime.locks import require_unclaimed
    from ..runtime.progress import announce

    cause = Cause(f"sql {textwrap.shorten(query, 80)}")
    with warehouse.writing() as connection:
        if "begin" in words:  # It commits by itself, before we know what it has changed.
            require_unclaimed(warehouse, warehouse.read("FROM collections")["collection"])
            with recording(connection, warehouse.path, cause, None):
                yield
        else:
            with warehouse.transaction(connection):
                with recording(connection, warehouse.path, cause, None):
                    yield
                require_unclaimed(warehouse, changed_collections(warehouse, cause))
        announce(*losses(warehouse, cause))


def unready(warehouse: Warehouse, query: str) -> tuple[list[str], dict[str, list[str]]]:
    """Find what is not ready among the tables that a query may read.

    Returns:
        The collections whose ranks release 0.1.0 stored, and the waiting analyses by collection.
    """
    earlier, awaited = [], {}
    with warehouse.reading() as connection:
        words = _words(connection, query)
        if not words.isdisjoint(_RANKED):
            earlier = warehouse.read(_WITHOUT_CURVES)["scope"].to_list()
        for collection, asset, tables in waiting(warehouse):
            if not words.isdisjoint(tables):
                awaited.setdefault(collection, []).append(asset)
    return earlier, awaited


def _words(connection: duckdb.DuckDBPyConnection, query: str) -> set[str]:
    """The words of a query and of the views that it names, the user's own included."""
    views, words, texts = dict(connection.execute(_VIEWS).fetchall()), set(), [query]
    while texts:
        new = set(re.findall(r"\w+", re.sub(r"(?m)^\s*--.*", "", texts.pop()).lower())) - words
        words |= new
        texts += [views[word] for word in new if word in views]
    return words
