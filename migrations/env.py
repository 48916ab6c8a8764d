"""Alembic's entry point, for `migrations.upgrade` and for `alembic -x path=FILE revision`."""

import importlib
from typing import Any

import sqlalchemy as sa
from alembic import context


def declared_schema() -> sa.MetaData:
    """Load the declarations. Alembic runs this file outside its package, hence the full name."""
    return importlib.import_module("cecatlas.models.tables").all_tables()[0].metadata


def render_item(kind: str, item: Any, _context: object) -> Any:
    """Write plain SQLAlchemy types, so that a revision does not depend on SQLModel."""
    if kind == "type" and isinstance(item, sa.TypeDecorator):
        return "sa.String()"
    if kind == "type" and isinstance(item, sa.Float):
        return "sa.Double()"
    return False


path = context.config.attributes.get("path")
drafting = path is None
url = sa.URL.create("duckdb", database=str(path or context.get_x_argument(True)["path"]))
with sa.create_engine(url, poolclass=sa.NullPool).connect() as connection:
    context.configure(
        connection=connection,
        target_metadata=declared_schema() if drafting else None,
        render_item=render_item,
        # DuckDB cannot alter a table in the transaction that has updated its rows.
        transactional_ddl=True,
        transaction_per_migration=True,
    )
    context.run_migrations()
