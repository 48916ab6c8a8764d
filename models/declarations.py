"""Finding a table's declaration by its name. SQLModel is slow to import, so that happens late."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .tables import Table


@cache
def declarations() -> dict[str, type["Table"]]:
    """Return every declared table, by its name."""
    from .tables import all_tables

    return {table.__tablename__: table for table in all_tables()}
