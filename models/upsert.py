"""Keeping a small table's rows current, by natural key."""

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from .change import Change, quote
from .declarations import declarations
from .warehouse import Warehouse


def upsert(warehouse: Warehouse, name: str, rows: Sequence[Mapping[str, Any]]) -> Change:
    """Describe storing those of the rows that are new or differ. Columns left out are null."""
    stored = warehouse.read(f"FROM {quote(name)}")
    changed = pl.DataFrame(rows, stored.schema).join(
        stored, on=stored.columns, how="anti", nulls_equal=True, maintain_order="left"
    )
    keys = changed.select(declarations()[name].natural_key())
    return Change().delete_matching(name, keys).insert(name, changed)
