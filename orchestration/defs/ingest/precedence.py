"""What a drop in the inbox must leave alone, because it came later."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from ....models.warehouse import Warehouse
from ....transforms.readers.accumulation import RESULT
from ....transforms.readers.results import Result
from ....transforms.readers.revision import Unit

_BY_COMMANDS = """
SELECT algorithm, problem, max(change) FROM changed_results JOIN changes USING (change)
WHERE collection = ? GROUP BY ALL HAVING NOT starts_with(arg_max(cause, change), 'inbox ')
"""


@dataclass(frozen=True)
class Precedence:
    """A drop is read again whenever it or a manifest changes. That must undo nothing later.

    Attributes:
        inbox: The inbox, as the drop's files are named now.
        later: The files and folders of the drops that arrived after it.
        first_read: For the hash of each of its files, the last change before it was first read.
    """

    inbox: Path
    later: Sequence[str]
    first_read: Mapping[str, int]

    def relocated(self, stored: pl.DataFrame) -> pl.DataFrame:
        """Name the stored sources as they lie now, since the home may have been moved or copied."""
        inside = pl.col("source").str.extract("^.*?/inbox/(.*)$")
        here = pl.col("source").str.starts_with(f"{self.inbox.as_posix()}/")
        moved = pl.when(~here).then(pl.lit(f"{self.inbox.as_posix()}/") + inside)
        return stored.with_columns(source=pl.coalesce(moved, "source"))

    def from_later_drops(self, rows: pl.DataFrame) -> set[Unit]:
        """Return the results of those stored rows whose `source` lies in a later drop."""
        paths = [path for path in rows["source"].drop_nulls().unique() if self._is_later(path)]
        return set(rows.filter(pl.col("source").is_in(paths)).select(RESULT).rows())

    def changed_by_commands(
        self, warehouse: Warehouse, collection: str, results: Sequence[Result]
    ) -> set[Unit]:
        """Return the results that were ingested, removed or restored since their file was read."""
        if not self.first_read:
            return set()
        last = {
            (a, p): change for a, p, change in warehouse.read(_BY_COMMANDS, [collection]).rows()
        }
        return {
            key
            for result in results
            if (key := (result.algorithm or "", result.problem)) in last
            and all(
                self.first_read.get(s.hash or "", last[key]) < last[key] for s in result.sources
            )
        }

    def _is_later(self, path: str) -> bool:
        return any(path == each or path.startswith(f"{each}/") for each in self.later)
