"""Putting the macros, views and descriptions into a warehouse file.

The row of `units` with the stage `sql` lists the names that were installed. Any other name is the
user's, and keeps its meaning: ours of that name is then left out, with all that uses it.
"""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

import duckdb

from .. import sql
from .change import literal, quote
from .declarations import declarations

_HELD = """
SELECT lower(table_name), 'VIEW' FROM information_schema.tables WHERE table_schema = 'main'
UNION SELECT lower(function_name), if(function_type = 'macro', 'MACRO', 'MACRO TABLE')
FROM duckdb_functions() WHERE NOT internal AND schema_name = 'main'
"""
_VIEW_COLUMNS = """
SELECT view_name, column_name FROM duckdb_views() AS v JOIN duckdb_columns() ON table_oid = view_oid
WHERE NOT v.internal
"""


def is_installed(connection: duckdb.DuckDBPyConnection) -> bool:
    """Whether the file has this version's definitions, as far as the user's own names allow."""
    names, fingerprint = _record(connection)
    return fingerprint == _fingerprint() and (
        not left_out(connection) or names == [each.name for each in _installable(connection)]
    )


def left_out(connection: duckdb.DuckDBPyConnection) -> list[str]:
    """Name the definitions that the file lacks, because the user has taken a name."""
    names, _ = _record(connection)
    return [each.name for each in sql.definitions() if each.name not in names]


def install(connection: duckdb.DuckDBPyConnection) -> None:
    """Create the macros and views, and describe them and the tables, in one transaction."""
    definitions = _installable(connection)
    names = literal(json.dumps([each.name for each in definitions]))
    connection.begin()
    for definition in definitions:
        connection.execute(definition.text)
    comments = _comments(connection, definitions)
    connection.execute(";".join(f"COMMENT ON {on} IS {literal(text)}" for on, text in comments))
    connection.execute("DELETE FROM units WHERE stage = 'sql'")
    connection.execute(f"INSERT INTO units VALUES ('sql', '', {names}, '{_fingerprint()}')")
    connection.commit()


def _record(connection: duckdb.DuckDBPyConnection) -> tuple[list[str], str]:
    query = "SELECT unit, fingerprint FROM units WHERE stage = 'sql'"
    names, fingerprint = connection.execute(query).fetchone() or ("[]", "")
    return json.loads(names), fingerprint


def _fingerprint() -> str:
    """The declarations are hashed as files, since importing them takes most of a second."""
    tables = sorted(Path(__file__).with_name("tables").glob("*.py"))
    texts = [each.text for each in sql.definitions()] + [f.read_text("utf-8") for f in tables]
    return hashlib.sha256("".join(texts).encode()).hexdigest()[:32]


def _installable(connection: duckdb.DuckDBPyConnection) -> list[sql.Definition]:
    ours, _ = _record(connection)
    taken = {held for held in connection.execute(_HELD).fetchall() if held[0] not in ours}
    return [
        each
        for each in sql.definitions()
        if taken.isdisjoint((used.name, used.kind) for used in (each, *sql.used_by(each.code)))
    ]


def _comments(
    connection: duckdb.DuckDBPyConnection, definitions: list[sql.Definition]
) -> Iterator[tuple[str, str]]:
    """Yield each thing, as `COMMENT ON` names it, with its description."""
    tables = {name: table.__table__ for name, table in declarations().items()}
    described = {name: {c.name: str(c.comment) for c in tables[name].columns} for name in tables}
    for name, table in tables.items():
        yield f"TABLE {quote(name)}", str(table.comment)
        for column, text in described[name].items():
            yield f"COLUMN {quote(name)}.{quote(column)}", text
    for each in definitions:
        yield f"{each.kind} {quote(each.name)}", each.description
    views = {each.name: each for each in definitions if each.kind == "VIEW"}
    for name, column in connection.execute(_VIEW_COLUMNS).fetchall():
        if name in views:
            # A column that a view does not describe means what it does in a table that it reads.
            used = (views[name], *sql.used_by(views[name].code))
            words = [word for each in used for word in each.words]
            sources = [described[word] for word in words if word in tables]
            texts = (
                own[column] for own in (*(each.columns for each in used), *sources) if column in own
            )
            yield (
                f"COLUMN {quote(name)}.{quote(column)}",
                next(texts, views[name].columns.get("others", "")),
            )
