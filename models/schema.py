"""Bringing a warehouse file to this version's tables, views and macros."""

import shutil
from pathlib import Path

import duckdb

from .. import migrations
from ..transforms.files import atomic_replace
from .definitions import install, is_installed
from .errors import WarehouseError
from .locking import beside, connect, write_lock


def prepare(path: Path, timeout: float) -> None:
    """Create or upgrade the file. One that is up to date, or too new, is only read."""
    if path.exists() and _state(path, timeout) == (migrations.head(), True):
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with write_lock(path, timeout):
        if not path.exists():
            _create(path)
        elif _state(path, timeout)[0] != migrations.head():
            _upgrade(path, timeout)
        with connect(path, read_only=False, timeout=timeout) as connection:
            install(connection)


def _state(path: Path, timeout: float) -> tuple[str | None, bool]:
    """Return the file's revision and whether its views are current. Refuse an unknown one."""
    with connect(path, read_only=True, timeout=timeout) as connection:
        revision = _first(connection, "SELECT version_num FROM alembic_version")
        if revision is not None and revision not in migrations.revisions():
            raise WarehouseError(
                f"{path} has format {revision}, from a newer cecatlas than this one, which reads "
                f"formats up to {migrations.head()}. It was not changed: upgrade cecatlas."
            )
        return revision, revision == migrations.head() and is_installed(connection)


def _first(connection: duckdb.DuckDBPyConnection, query: str) -> str | None:
    try:
        row = connection.execute(query).fetchone()
    except duckdb.CatalogException:
        return None
    return row[0] if row else None


def _create(path: Path) -> None:
    """Build the file under another name, so that nobody sees half of it."""
    draft = beside(path, "new")
    for leftover in (draft, beside(draft, "wal"), beside(path, "wal")):
        leftover.unlink(missing_ok=True)
    with atomic_replace(path, draft):
        migrations.upgrade(draft)
        with duckdb.connect(draft) as connection:
            install(connection)


def _upgrade(path: Path, timeout: float) -> None:
    """Migrate the file, keeping a backup until every revision has succeeded."""
    with connect(path, read_only=False, timeout=timeout) as connection:
        connection.execute("CHECKPOINT")
    backup = beside(path, "backup")
    shutil.copy2(path, backup)
    try:
        migrations.upgrade(path)
    except Exception as error:
        raise WarehouseError(
            f"{path} could not be upgraded: {str(error).splitlines()[0]} "
            f"A copy from before the attempt is at {backup}."
        ) from error
    backup.unlink()
