"""What every table declaration is made of.

Keys and references are declared here only, and enforced by asset checks. In DuckDB an index makes
bulk writes about ten times slower, and a referenced table can be neither altered nor replaced
together with its children in one transaction.
"""

from typing import Any, ClassVar

import sqlalchemy as sa
from sqlalchemy.orm import declared_attr
from sqlmodel import Field, SQLModel

BIGINT = sa.BigInteger()
TEXTS = sa.ARRAY(sa.String())
VECTOR = sa.ARRAY(sa.Double())
MATRIX = sa.ARRAY(sa.Double(), dimensions=2)

#: What `problem` means in the tables that are computed from runs.
RANKED_PROBLEM = "The problem with its instances pooled: `ranked_problem` in `results`."


class Table(SQLModel):
    """A warehouse table. Its docstring opens with what one row is."""

    __tablename__: ClassVar[str]  # pyright: ignore[reportIncompatibleVariableOverride]
    __table__: ClassVar[sa.Table]

    @declared_attr.directive
    def __mapper_args__(cls) -> dict[str, Any]:
        return {"primary_key": cls.natural_key()}

    @classmethod
    def natural_key(cls) -> list[str]:
        """Return the columns that identify a row."""
        return [column.name for column in cls.__table__.columns if column.info["key"]]


def column(description: str, type_: Any = None, *, references: str | None = None) -> Any:
    """Declare a column.

    Args:
        description: What the column holds, for the data dictionary.
        type_: Its SQL type, where the annotation does not settle it.
        references: A table whose natural key this table repeats, under the same column names.
    """
    return _field(description, type_, {"key": False, "references": references})


def key(description: str, type_: Any = None, *, references: str | None = None) -> Any:
    """Declare a column that is part of the natural key. The arguments are those of `column`."""
    return _field(description, type_, {"key": True, "references": references})


def _field(description: str, type_: Any, info: dict[str, Any]) -> Any:
    typed: dict[str, Any] = {} if type_ is None else {"sa_type": type_}
    parent = info["references"]
    comment = f"{description} See `{parent}`." if parent else description
    return Field(
        description=description, sa_column_kwargs={"info": info, "comment": comment}, **typed
    )
