"""Materialising assets through Dagster in this process, so that its UI shows every run."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from functools import cache
from typing import Any

import dagster as dg

from ..home import Home
from ..runtime.dagster_asset import ALL, PARTITION_TAG, dagster_asset, partitions, selected_names
from ..runtime.dagster_home import open_instance
from ..runtime.resources import STUDY_TAG, add_partitions
from ..runtime.session import Session
from ..runtime.workers import Workers
from ..study.loading import StudyLike, load_study
from .graph import all_assets

#: What a study materialises. Reading result files is the inbox's and `cecatlas ingest`'s work.
STUDY_ASSETS = dg.AssetSelection.all() - dg.AssetSelection.groups("ingest")

#: Settings for single assets, by name.
AssetConfig = Mapping[str, Mapping[str, Any]]


@cache
def asset_definitions() -> list[dg.AssetsDefinition]:
    """Return every declared asset as Dagster's."""
    return [dagster_asset(asset, _relaunch) for asset in all_assets().values()]


def launch(
    session: Session, assets: Iterable[str] | dg.AssetSelection, config: AssetConfig | None = None
) -> None:
    """Materialise assets in the session's partition.

    Raises:
        Exception: Whatever an asset raised, unwrapped; `CheckError` for a failed check.
    """
    assert session.warehouse  # One that cannot be used is refused before Dagster is touched.
    with open_instance(session.home) as instance:
        _execute(session, assets, config or {}, instance, "command_line")


def materialize(
    selection: dg.AssetSelection,
    home: Home,
    *,
    study: StudyLike | None = None,
    config: AssetConfig | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> list[str]:
    """Materialise assets for a study, or else for every collection, and return their notes."""
    loaded = load_study(study, home) if study else None
    with closing(Workers(workers, scheduler)) as pool:
        session = Session(home, loaded.name if loaded else None, loaded, pool)
        launch(session, selection, config)
    return list(dict.fromkeys(session.notes))


def _execute(
    session: Session,
    assets: Iterable[str] | dg.AssetSelection,
    config: AssetConfig,
    instance: dg.DagsterInstance,
    job_name: str,
) -> None:
    chosen = assets if isinstance(assets, dg.AssetSelection) else sorted(assets)
    definitions = dg.Definitions(
        assets=asset_definitions(),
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
