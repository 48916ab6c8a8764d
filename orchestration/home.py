"""The folder that holds a warehouse and everything that goes with it."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from ..transforms.errors import InputError

if TYPE_CHECKING:
    from ..models.warehouse import Warehouse


@dataclass(frozen=True)
class Home:
    """The paths in a home folder."""

    root: Path

    @classmethod
    def locate(cls, given: str | Path | None = None) -> Self:
        """Take the given folder, else `CECATLAS_HOME`, else `./atlas`. Nothing is created."""
        root = _root(given)
        if root.exists() and not root.is_dir():
            raise InputError(f"The home {root} is a file. Name a folder.")
        return cls(root)

    @property
    def is_default(self) -> bool:
        """Whether a command finds this home without `--home`."""
        return self.root == _root(None)

    @property
    def database(self) -> Path:
        return self.root / "warehouse.duckdb"

    @property
    def inbox(self) -> Path:
        return self.root / "inbox"

    @property
    def arrivals(self) -> Path:
        return self.root / "arrivals.json"

    @property
    def report(self) -> Path:
        return self.root / "report"

    @property
    def studies(self) -> Path:
        return self.root / "studies"

    @property
    def dagster(self) -> Path:
        return self.root / "dagster"

    @property
    def absence(self) -> str:
        """What to say if it has no warehouse."""
        return (
            f"There is no warehouse at {self.database}. Fill one with `cecatlas run` or "
            "`cecatlas ingest`, or name another folder with --home."
        )

    def open(self) -> "Warehouse":
        """Open the warehouse, making the home first if it is new."""
        from ..models.warehouse import Warehouse

        warehouse = Warehouse(self.database)
        self.inbox.mkdir(exist_ok=True)
        return warehouse

    def open_existing(self) -> "Warehouse":
        """Open the warehouse for a command that has nothing to do in a new one."""
        from ..models.warehouse import Warehouse

        if not self.database.exists():
            raise InputError(self.absence)
        return Warehouse(self.database)


def _root(given: str | Path | None) -> Path:
    return Path(given or os.environ.get("CECATLAS_HOME") or "atlas").expanduser().resolve()
