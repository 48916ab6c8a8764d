"""Dagster's own state, which the command line and `cecatlas dev` share."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import dagster as dg
import yaml
from filelock import FileLock

from ...transforms.files import atomic_replace
from ..home import Home
from .event_log import OpenEventLog

_INSTANCE_SETTINGS = """\
telemetry:
  enabled: false
nux:
  enabled: false
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager
"""


def prepare_dagster_home(home: Home) -> None:
    """Make the folder for Dagster's state. Settings that the user has changed are kept."""
    if not (settings := home.dagster / "dagster.yaml").exists():
        with atomic_replace(settings) as temporary:
            temporary.write_text(_INSTANCE_SETTINGS, encoding="utf-8")


def open_instance(home: Home) -> dg.DagsterInstance:
    """Open the home's Dagster instance."""
    prepare_dagster_home(home)
    settings = yaml.safe_load((home.dagster / "dagster.yaml").read_bytes()) or {}
    users_own = "storage" in settings or "event_log_storage" in settings
    with FileLock(home.dagster / "setup.lock"):
        if users_own:
            return dg.DagsterInstance.local_temp(str(home.dagster))
        if not (home.dagster / "history").exists():
            _create_databases(home.dagster)
        return _with_open_log(home.dagster)


def _create_databases(folder: Path) -> None:
    """Make them aside. Dagster never completes a file whose creation a kill has cut short."""
    with TemporaryDirectory(dir=folder) as aside:
        shutil.copy(folder / "dagster.yaml", aside)
        _with_open_log(Path(aside)).dispose()
        for name in ("schedules", "history"):
            if Path(aside, name).exists() and not (folder / name).exists():
                Path(aside, name).rename(folder / name)


def _with_open_log(folder: Path) -> dg.DagsterInstance:
    storage = {
        "module": OpenEventLog.__module__,
        "class": OpenEventLog.__name__,
        "config": {"base_dir": str(folder / "history" / "runs")},
    }
    return dg.DagsterInstance.local_temp(str(folder), {"event_log_storage": storage})
