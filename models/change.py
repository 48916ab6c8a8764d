"""Rows to delete and rows to insert, applied together or not at all."""

import itertools
import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self
from uuid import uuid4

import duckdb
import polars as pl


def quote(identifier: str) -> str:
    """Quote a table or column name for SQL."""
    return '"' + identifier.replace('"', '""') + '"'


def literal(text: str) -> str:
    """Quote text for a statement that takes no parameters."""
    return "'" + text.replace("'", "''") + "'"


@dataclass(frozen=True)
class Cause:
    """Why results are written. The writes with one cause are one row of `changes`.

    Attributes:
        text: The command, and what it was given.
        replaces: Whether some write will replace runs. The others are then undone with it.
    """

    text: str
    replaces: bool = False
    command_id: str = field(default_factory=lambda: uuid4().hex[:12])


@dataclass
class Change:
    """A write that is plain data, so that it can be merged with others or wait on disk.

    All deletions happen before all insertions, whatever the order in which they were added.

    Attributes:
        rankings: For each collection whose scores it stores, the change that they were computed
            after.
    """

    deletions: list[tuple[str, pl.DataFrame]] = field(default_factory=list)
    insertions: list[tuple[str, pl.DataFrame]] = field(default_factory=list)
    cause: Cause | None = None
    rankings: dict[str, int] = field(default_factory=dict)

    def delete(self, table: str, /, **where: object) -> Self:
        """Delete the rows whose columns have these values. A list stands for any of its items."""
        options = [value if isinstance(value, list) else [value] for value in where.values()]
        keys = pl.DataFrame(list(itertools.product(*options)), schema=list(where), orient="row")
        return self.delete_matching(table, keys)

    def delete_matching(self, table: str, keys: pl.DataFrame) -> Self:
        """Delete the rows that equal a row of `keys` in all of its columns."""
        if keys.height:
            self.deletions.append((table, keys))
        return self

    def insert(self, table: str, rows: pl.DataFrame) -> Self:
        """Insert rows by column name. A column that is left out is null."""
        if rows.height:
            self.insertions.append((table, rows))
        return self

    @classmethod
    def merged(cls, changes: Iterable["Change"]) -> Self:
        """Join changes into one."""
        whole = cls()
        for change in changes:
            whole.deletions += change.deletions
            whole.insertions += change.insertions
            whole.cause = whole.cause or change.cause
            whole.rankings |= change.rankings
        return whole

    def __bool__(self) -> bool:
        return bool(self.deletions or self.insertions)

    def stacked_deletions(self) -> list[tuple[str, pl.DataFrame]]:
        """Return the deletions, with one frame for each table and set of columns."""
        self.deletions = _stacked(self.deletions)
        return self.deletions

    def apply(self, connection: duckdb.DuckDBPyConnection) -> None:
        """Apply the change inside the caller's transaction, with few statements."""
        for table, keys in self.stacked_deletions():
            match = " AND ".join(f"stored.{c} = given.{c}" for c in map(quote, keys.columns))
            connection.register("given", keys.to_arrow())
            connection.execute(f"DELETE FROM {quote(table)} AS stored USING given WHERE {match}")
        for table, rows in _stacked(self.insertions):
            connection.register("given", rows.to_arrow())
            connection.execute(f"INSERT INTO {quote(table)} BY NAME FROM given")

    def save(self, folder: Path) -> None:
        """Write the change into an existing folder as Parquet files."""
        for action, parts in (("delete", self.deletions), ("insert", self.insertions)):
            for number, (table, frame) in enumerate(_stacked(parts)):
                frame.write_parquet(folder / f"{action}.{number}.{table}.parquet")
        history = {"cause": self.cause and asdict(self.cause), "rankings": self.rankings}
        (folder / "history.json").write_text(json.dumps(history), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Read a change that `save` wrote."""
        change = cls()
        if (file := folder / "history.json").exists():
            history = json.loads(file.read_bytes())
            change.cause = Cause(**history["cause"]) if history["cause"] else None
            change.rankings = history["rankings"]
        for path in sorted(folder.glob("*.parquet")):
            action, _, table = path.stem.split(".")
            add = change.delete_matching if action == "delete" else change.insert
            add(table, pl.read_parquet(path, glob=False))
        return change


def _stacked(parts: list[tuple[str, pl.DataFrame]]) -> list[tuple[str, pl.DataFrame]]:
    """Stack the frames that have the same table and columns."""
    groups: dict[tuple[str, tuple[str, ...]], list[pl.DataFrame]] = defaultdict(list)
    for table, frame in parts:
        groups[table, tuple(frame.columns)].append(frame)
    return [
        (table, pl.concat(frames, how="vertical_relaxed", rechunk=len(frames) > 1))
        for (table, _), frames in groups.items()
    ]
