"""Checking the keys and references that the declarations state and the file does not enforce.

A `scope` maps columns to a value, such as the study, or to a list of values. It limits each table
that has the column.
"""

from collections.abc import Mapping

from .change import quote
from .declarations import declarations
from .warehouse import Warehouse

Scope = Mapping[str, str | list[str]]

# Grouping more rows than this at once costs gigabytes, so such tables go problem by problem.
_ROWS_AT_ONCE = 5_000_000


def count_rows(warehouse: Warehouse, table: str, scope: Scope) -> int:
    """Count the table's rows in the scope."""
    rows, values = _rows(table, scope)
    return warehouse.read(f"SELECT count(*) {rows}", values).item()


def find_faults(warehouse: Warehouse, table: str, scope: Scope, count: int) -> list[str]:
    """Describe a few repeated keys and dangling references among the scope's `count` rows."""
    if not count:
        return []
    parts = [scope]
    if count > _ROWS_AT_ONCE and "problem" in declarations()[table].natural_key():
        rows, values = _rows(table, scope)
        problems = warehouse.read(f"SELECT DISTINCT problem {rows}", values)["problem"]
        parts = [{**scope, "problem": problem} for problem in problems]
    repeated = [fault for part in parts for fault in _repeated_keys(warehouse, table, part)]
    return repeated + _dangling_references(warehouse, table, scope)


def _repeated_keys(warehouse: Warehouse, table: str, scope: Scope) -> list[str]:
    rows, values = _rows(table, scope)
    query = f"SELECT {_key(table)} {rows} GROUP BY ALL HAVING count(*) > 1 LIMIT 3"
    keys = warehouse.read(query, values).iter_rows()
    return [f"{table} repeats the key {key}" for key in keys]


def _dangling_references(warehouse: Warehouse, table: str, scope: Scope) -> list[str]:
    rows, values = _rows(table, scope)
    faults = []
    for column in declarations()[table].__table__.columns:
        if parent := column.info["references"]:
            names = _key(parent)
            query = (
                f"FROM (SELECT DISTINCT {names} {rows}) ANTI JOIN {quote(parent)} USING ({names}) "
                f"WHERE {quote(column.name)} IS NOT NULL LIMIT 3"
            )
            for key in warehouse.read(query, values).iter_rows():
                faults.append(f"{table} refers to {key}, which {parent} lacks")
    return faults


def _rows(table: str, scope: Scope) -> tuple[str, list[object]]:
    """Return the FROM and WHERE clauses of the scope's rows, and their parameters."""
    names = [name for name in scope if name in declarations()[table].__table__.columns]
    tests = [f"{quote(name)} {'=' if isinstance(scope[name], str) else 'IN'} ?" for name in names]
    clauses = f"FROM {quote(table)} WHERE {' AND '.join(tests) or 'true'}"
    return clauses, [scope[name] for name in names]


def _key(table: str) -> str:
    return ", ".join(map(quote, declarations()[table].natural_key()))
