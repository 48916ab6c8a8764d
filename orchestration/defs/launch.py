"""Materialising assets through Dagster in this process, so that its UI shows every run."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import ExitStack
from functools import cache
from typing import Any

import dagster as dg

from ..runtime.asset import Asset
from ..runtime.dagster_asset import ALL, PARTITION_TAG, dagster_asset, partitions, selected_names
from ..runtime.dagster_home import open_instance
from ..runtime.refresh import in_one_connection
from ..runtime.resources import STUDY_TAG, add_partitions
from ..runtime.session import Session
from .graph import all_assets, assets_with

#: What a study materialises. Reading result files is the inbox's and `cecatlas ingest`'s work.
STUDY_ASSETS = dg.AssetSelection.all() - dg.AssetSelection.groups("ingest")

#: Settings for single assets, by name.
AssetConfig = Mapping[str, Mapping[str, Any]]


def asset_definitions(names: Collection[str] | None = None) -> list[dg.AssetsDefinition]:
    """Return the declared assets as Dagster's: all, or at least those that are named."""
    return list(map(_definition, (all_assets() if names is None else assets_with(names)).values()))


@cache
def _definition(asset: type[Asset]) -> dg.AssetsDefinition:
    return dagster_asset(asset, _relaunch)


def launch(
    session: Session,
    assets: Collection[str] | dg.AssetSelection,
    config: AssetConfig | None = None,
    is_brief: bool = False,
) -> None:
    """Materialise assets in the session's partition.

    Args:
        is_brief: Whether they take so little time that other processes may wait for all of it.

    Raises:
        Exception: Whatever an asset raised, unwrapped; `CheckError` for a failed check.
    """
    assert session.warehouse  # One that cannot be used is refused before Dagster is touched.
    with open_instance(session.home) as instance, ExitStack() as held:
        if is_brief and not isinstance(assets, dg.AssetSelection):
            held.enter_context(in_one_connection(session, assets))
        _execute(session, assets, config or {}, instance, "command_line")


def _execute(
    session: Session,
    assets: Iterable[str] | dg.AssetSelection,
    config: AssetConfig,
    instance: dg.DagsterInstance,
    job_name: str,
) -> None:
    chosen = assets if isinstance(assets, dg.AssetSelection) else sorted(assets)
    definitions = dg.Definitions(
        assets=asset_definitions(chosen if isinstance(chosen, list) else None),
        jobs=[dg.define_asset_job(job_name, chosen)],
        resources={"atlas": dg.ResourceDefinition.hardcoded_resource(session)},
    )
    run_config = {
        "ops": {name: {"config": dict(values)} for name, values in config.items()},
        "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
    }
    tags = {PARTITION_TAG: session.subject or ALL}
    if study := session.given_study:
        tags[STUDY_TAG] = str(study.origin) if study.origin.is_file() else study.name
    add_partitions(instance, [tags[PARTITION_TAG]])
    definitions.resolve_job_def(job_name).execute_in_process(run_config, instance, tags=tags)


def _relaunch(context: dg.AssetExecutionContext, session: Session) -> None:
    """Do a run's work in runs of its own, since Dagster credits a step to the run's partition.

    That is needed when a study's job is launched for another partition, and for a range of them.
    """
    study = session.given_study
    config: Any = context.run.run_config.get("ops", {})
    settings = {name: given.get("config", {}) for name, given in config.items()}
    for subject in [study.name] if study else partitions(context):
        context.log.info(f"Materialising `{subject}` in a run of its own partition.")
        own = Session(session.home, None if subject == ALL else subject, study, session.workers)
        _execute(own, selected_names(context), settings, context.instance, _job_name(context))


def _job_name(context: dg.AssetExecutionContext) -> str:
    """Name a run after the job that it stands in for. Dagster keeps names with `__` to itself."""
    return context.job_name.lstrip("_")
