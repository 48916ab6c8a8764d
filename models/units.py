"""The `units` table, the one record of which work is stored and what it was computed from."""

import hashlib
import json
from collections.abc import Callable, Sequence
from typing import Any

import polars as pl

from .change import Change
from .warehouse import Warehouse

#: The values that identify a unit's rows. The first is its scope, such as its study.
Key = tuple[Any, ...]
#: The fingerprint of a unit that must be computed again, whatever its inputs.
FORCED = "forced"
#: The stage of the units that record what a study's own code gave in a small test.
PROBES = "probes"
#: The start of the fingerprint of an analysis that nobody has asked for yet. Its tables follow.
WAITING = "waiting "


def fingerprint(*inputs: object) -> str:
    """Hash JSON-like values: a unit's inputs and the version of its definition."""
    return hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()[:32]


def stored_units(warehouse: Warehouse, stage: str, scope: str | None = None) -> dict[Key, str]:
    """Return the fingerprints of an asset's stored units, in one scope or in all."""
    query = "SELECT unit, fingerprint FROM units WHERE stage = ? AND (? IS NULL OR scope = ?)"
    units = warehouse.read(query, [stage, scope, scope]).sort("unit")
    return {tuple(json.loads(unit)): stored for unit, stored in units.iter_rows()}


def record_unit(stage: str, key: Key, fingerprint: str | None) -> Change:
    """Describe replacing a unit's record or, without a fingerprint, removing it."""
    record = {"stage": stage, "scope": str(key[0]), "unit": json.dumps(key)}
    change = Change().delete("units", **record)
    if fingerprint is not None:
        change.insert("units", pl.DataFrame([record | {"fingerprint": fingerprint}]))
    return change


def waiting(warehouse: Warehouse) -> list[tuple[str, str, list[str]]]:
    """List the analyses that nobody has asked for: each collection, asset and its tables."""
    query = f"SELECT scope, stage, fingerprint FROM units WHERE fingerprint LIKE '{WAITING}%'"
    return sorted((*unit, mark.split()[1:]) for *unit, mark in warehouse.read(query).rows())


def forcing(
    warehouse: Warehouse,
    scopes: Sequence[str],
    chosen: Callable[[str, Key], bool] = lambda _stage, _key: True,
) -> Change:
    """Describe having units of these scopes computed again. Their rows stay until then."""
    units = warehouse.read("FROM units WHERE list_contains(?, scope)", [list(scopes)])
    wanted = [
        chosen(stage, tuple(json.loads(unit))) for stage, unit in units["stage", "unit"].rows()
    ]
    units = units.filter(pl.Series(wanted, dtype=pl.Boolean))
    change = Change().delete_matching("units", units.select("stage", "scope", "unit"))
    return change.insert("units", units.with_columns(fingerprint=pl.lit(FORCED)))


def collection_fingerprints(warehouse: Warehouse, collection: str | None = None) -> dict[str, str]:
    """Hash the settings, runs and summaries of one collection or of each, in any order of rows.

    Checkpoints need no hashing: they change only with their run's `source_hash` or by force.
    """
    contents = warehouse.read(
        """
        SELECT collection, sum(row_hash)::VARCHAR FROM (
            SELECT collection, hash(collections) AS row_hash FROM collections
            UNION ALL SELECT collection, hash(runs) FROM runs
            UNION ALL SELECT collection, hash(summaries) FROM summaries
        ) WHERE $1 IS NULL OR collection = $1 GROUP BY collection ORDER BY collection
        """,
        [collection],
    )
    return {name: fingerprint(total) for name, total in contents.iter_rows()}
