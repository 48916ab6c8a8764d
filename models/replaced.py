"""The rows that changes have replaced. They lie beside the warehouse, so that space can be freed.

A change has a folder, with a Parquet file for each table and each of its writes.
"""

import shutil
from dataclasses import dataclass
from pathlib import Path

import polars as pl
from duckdb import DuckDBPyRelation

from ..transforms.files import atomic_replace
from .locking import beside


@dataclass(frozen=True)
class ReplacedRows:
    """The rows of one change, as they were before it."""

    folder: Path

    @classmethod
    def of(cls, database: Path, change: int, command_id: str) -> "ReplacedRows":
        """A write that failed, or an earlier warehouse of this name, may have had the number."""
        return cls(beside(database, "replaced") / f"{change}-{command_id}")

    @classmethod
    def all_of(cls, database: Path) -> list["ReplacedRows"]:
        return [cls(folder) for folder in sorted(beside(database, "replaced").glob("*/"))]

    @property
    def size(self) -> int:
        """The bytes that they take; 0 if none are kept."""
        return sum(file.stat().st_size for file in self.folder.glob("*.parquet"))

    def add(self, tables: dict[str, DuckDBPyRelation]) -> None:
        """Write rows to the disk. They are there before the warehouse lets go of them."""
        number = len(list(self.folder.glob("*.runs.parquet")))
        for name, rows in tables.items():
            with atomic_replace(self.folder / f"{number:06}.{name}.parquet") as temporary:
                rows.write_parquet(str(temporary), compression="zstd")

    def read(self, table: str, key: list[str]) -> pl.DataFrame:
        """Return a table's rows. Of those with one key, the earliest is from before the change."""
        files = sorted(self.folder.glob(f"*.{table}.parquet"))
        rows = pl.concat((pl.read_parquet(f, glob=False) for f in files), how="diagonal_relaxed")
        return rows.unique(key, keep="first", maintain_order=True)

    def delete(self) -> None:
        # Moved first: half of a folder must never be restored.
        if self.folder.exists():
            shutil.rmtree(self.folder.rename(self.folder.with_suffix(".deleted")))
