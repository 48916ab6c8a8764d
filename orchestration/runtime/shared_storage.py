"""What the checkout's `dagster.yaml` names, so that a plain `dagster dev` uses the home's state."""

from typing import Any

from dagster._core.storage.sqlite_storage import DagsterSqliteStorage

from ..home import Home
from .dagster_home import open_instance


class HomeStorage(DagsterSqliteStorage):
    """Dagster's usual files, in the home that `CECATLAS_HOME` names, or else in `./atlas`."""

    @classmethod
    def config_type(cls) -> Any:
        return {}

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> DagsterSqliteStorage:
        home = Home.locate()
        if not (home.dagster / "history").exists():
            open_instance(home).dispose()
        return DagsterSqliteStorage.from_local(str(home.dagster), inst_data)
