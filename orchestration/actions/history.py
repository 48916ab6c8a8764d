"""`changes` and `purge`: the history, and the replaced results that it keeps."""

from collections.abc import Sequence
from functools import cache, partial

import polars as pl

from ...analytics.history import History
from ...models.replaced import ReplacedRows
from ...models.warehouse import Warehouse
from ...transforms.errors import InputError
from ...transforms.wording import counted, listing, size_text
from ..result import Result
from .summary import wrapped

_CHANGES = "FROM changes WHERE collection = coalesce(?, collection) ORDER BY change"
_RANKINGS = """
FROM ranking_history WHERE collection = coalesce(?, collection) ORDER BY change, place, algorithm
"""


def changes_result(warehouse: Warehouse, collection: str | None) -> Result:
    """Tell each change, oldest first, with the frames `changes` and `ranking_history`."""
    history_of = cache(partial(History, warehouse))
    with warehouse.reading():
        changes = _with_sizes(warehouse, collection)
        if collection is not None and changes.is_empty():
            known = warehouse.read(_CHANGES, [None])["collection"].unique().sort()
            choice = f" Choose from: {', '.join(known)}." if len(known) else ""
            raise InputError(f"No collection {collection!r} has a history.{choice}")
        blocks = [_told(row, history_of(row["collection"])) for row in changes.rows(named=True)]
        frames = {"changes": changes, "ranking_history": warehouse.read(_RANKINGS, [collection])}
    if kept := int(changes["kept_bytes"].sum()):
        blocks.append(f"The replaced results take {size_text(kept)}. `cecatlas purge` frees that.")
    return Result("\n\n".join(blocks) or "No results have been stored yet.", frames=frames)


def purge(warehouse: Warehouse, numbers: Sequence[int], everything: bool) -> Result:
    """Delete what some changes, or all, have kept. The history itself stays."""
    # The writer's lock keeps out a change that is being stored.
    with warehouse.writing():
        changes = _with_sizes(warehouse, None)
        if unknown := sorted(set(numbers) - set(changes["change"])):
            raise InputError(f"There is no change {unknown[0]}. `cecatlas changes` lists them.")
        if everything == bool(numbers):
            kept = changes.filter(pl.col("kept_bytes") > 0)
            sizes = listing(
                (f"{n} ({size_text(size)})" for n, size in kept["change", "kept_bytes"].rows()), 20
            )
            raise InputError(
                "Give either the numbers of changes or --all. What is purged cannot be restored. "
                + (f"These changes keep results: {sizes}." if sizes else "Nothing is kept now.")
            )
        chosen = changes if everything else changes.filter(pl.col("change").is_in(list(numbers)))
        own = [
            ReplacedRows.of(warehouse.path, *row) for row in chosen["change", "command_id"].rows()
        ]
        folders = ReplacedRows.all_of(warehouse.path) if everything else own
        freed = sum(folder.size for folder in folders)
        for folder in folders:
            folder.delete()
    if not freed:
        return Result("Nothing was kept, so nothing was deleted.")
    purged = chosen.filter(pl.col("kept_bytes") > 0)
    return Result(
        f"Deleted what {counted(purged.height, 'change')} had kept, with "
        f"{counted(int(purged['runs_replaced'].sum()), 'run')}. That frees {size_text(freed)}."
    )


def _with_sizes(warehouse: Warehouse, collection: str | None) -> pl.DataFrame:
    changes = warehouse.read(_CHANGES, [collection])
    keys = changes["change", "command_id"].rows()
    sizes = [ReplacedRows.of(warehouse.path, *key).size for key in keys]
    return changes.with_columns(kept_bytes=pl.Series(sizes, dtype=pl.Int64))


def _told(row: dict, history: History) -> str:
    number, lines = row["change"], history.story(row["change"])
    if row["runs_replaced"] or row["summaries_replaced"]:
        lines.append(
            f"`cecatlas restore {number}` brings the earlier results back "
            f"({size_text(row['kept_bytes'])})."
            if row["kept_bytes"]
            else "The earlier results are no longer kept."
        )
    time = f"{row['changed_at']:%Y-%m-%d %H:%M} UTC"
    heading = f"Change {number}, {time}, in {row['collection']}: {row['cause']}"
    return "\n".join([heading, *map(wrapped, lines)])
