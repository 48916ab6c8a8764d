"""Dagster's own event log, written faster. The files are the same, so the UI reads them as ever.

The storage is a private part of Dagster. So its version is capped, and
`tests/pipeline/test_dagster.py` reads what is written here through Dagster's own class.
"""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Any, Self

from dagster._core.storage.event_log import SqliteEventLogStorage
from sqlalchemy import Connection, create_engine

_BUSY_SECONDS = 60


class OpenEventLog(SqliteEventLogStorage):
    """Keeps each SQLite file open until the instance is closed.

    Dagster opens, syncs and closes a file for every event, and a study has about a thousand: that
    is most of the time of a run that has nothing to compute.
    """

    def __init__(self, base_dir: str, inst_data: Any = None) -> None:
        self._connections: dict[str, Connection] = {}
        self._partitions: set[tuple[str, str]] = set()
        super().__init__(base_dir, inst_data)
        # Dagster asks some hundred times in a run, and opens the file each time.
        self.has_table = cache(self.has_table)

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Mapping[str, Any]) -> Self:
        return cls(inst_data=inst_data, **config_value)

    def run_connection(self, run_id: str | None = None) -> AbstractContextManager[Connection]:
        return self._transaction(str(run_id))

    def index_connection(self) -> AbstractContextManager[Connection]:
        return self._transaction("index")

    def has_dynamic_partition(self, partitions_def_name: str, partition_key: str) -> bool:
        partition = partitions_def_name, partition_key
        if partition not in self._partitions and super().has_dynamic_partition(*partition):
            self._partitions.add(partition)
        return partition in self._partitions

    def dispose(self) -> None:
        while self._connections:
            _, connection = self._connections.popitem()
            connection.close()
            connection.engine.dispose()
        super().dispose()

    @contextmanager
    def _transaction(self, shard: str) -> Iterator[Connection]:
        if shard not in self._connections:
            self._connections[shard] = self._open(shard)
        with self._db_lock, self._connections[shard].begin():
            yield self._connections[shard]

    def _open(self, shard: str) -> Connection:
        with super().run_connection(shard):
            pass  # Dagster creates a new file's tables here.
        settings = {"timeout": _BUSY_SECONDS, "check_same_thread": False}
        engine = create_engine(self.conn_string_for_shard(shard), connect_args=settings)
        connection = engine.connect()
        # With a write-ahead log, a power cut can then lose the last events but not harm the file.
        connection.exec_driver_sql("PRAGMA synchronous = NORMAL")
        connection.commit()
        return connection
