"""Keeping a run's planned materialisations in force, so that Dagster shows it if the run fails.

Dagster marks a partition as failed when an asset's last event there is the plan of a failed run.
A materialisation that has no run, and comes after the plan, would hide that.
"""

import dagster as dg
from dagster._core.events import AssetMaterializationPlannedData
from dagster._core.storage.event_log import SqlEventLogStorage
from dagster._core.storage.event_log.schema import (
    AssetCheckExecutionsTable,
    SqlEventLogStorageTable,
)
from filelock import FileLock

from ..home import Home
from .dagster_asset import PARTITION_TAG, SUBJECTS
from .locks import locks_folder


def plans_lock(home: Home) -> FileLock:
    """Return the lock under which one looks at the plans and then writes an event."""
    return FileLock(locks_folder(home.root) / "plans.lock")


def status_of(instance: dg.DagsterInstance, name: str, partition: str) -> str | None:
    """Return "IN_PROGRESS", "FAILED" or "MATERIALIZED", as the UI shows an asset's partition."""
    statuses = instance.get_status_by_partition(dg.AssetKey(name), [partition], SUBJECTS) or {}
    status = statuses.get(partition)
    return status and status.name


def plans_of(instance: dg.DagsterInstance, run_id: str) -> dict[dg.AssetKey, dg.EventLogEntry]:
    """Return a run's latest plan for each of its assets."""
    entries = instance.all_logs(run_id, dg.DagsterEventType.ASSET_MATERIALIZATION_PLANNED)
    return {key: entry for entry in entries if (key := entry.get_dagster_event().asset_key)}


def move_plans(instance: dg.DagsterInstance, run_id: str, partition: str) -> None:
    """File a run's planned materialisations and checks under another partition."""
    storage = instance.event_log_storage
    assert isinstance(storage, SqlEventLogStorage)
    with storage.index_transaction() as connection:
        for table in (SqlEventLogStorageTable, AssetCheckExecutionsTable):
            planned = table.update().where(table.c.run_id == run_id, table.c.partition.is_not(None))
            connection.execute(planned.values(partition=partition))


def renew_plans(instance: dg.DagsterInstance, home: Home, run: dg.DagsterRun) -> None:
    """At a run's start, plan again each asset that was materialised while the run waited."""
    if not (partition := run.tags.get(PARTITION_TAG)):
        return
    storage = instance.event_log_storage
    open_plans = (
        storage.get_latest_asset_partition_materialization_attempts_without_materializations
    )
    with plans_lock(home):
        for key, entry in plans_of(instance, run.run_id).items():
            if partition not in open_plans(key):
                plan = AssetMaterializationPlannedData(key, partition)
                event = entry.get_dagster_event()._replace(event_specific_data=plan)
                instance.report_dagster_event(event, run.run_id)
