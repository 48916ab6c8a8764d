"""SQLModel declarations, one module per subject."""

import importlib
import pkgutil

from .base import Table


def all_tables() -> list[type[Table]]:
    """Return every declared table, by name."""
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    for table in Table.__subclasses__():
        grain = " ".join((table.__doc__ or "").split())
        table.__table__.comment = f"{grain} Key: {', '.join(table.natural_key())}."
    return sorted(Table.__subclasses__(), key=lambda table: table.__tablename__)
