"""Materialising assets through Dagster in this process, so that its UI shows every run."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import ExitStack
from functools import cache
from typing import Any
from uuid import uuid4

import dagster as dg

from ..runtime.asset import Asset, StudyAsset
from ..runtime.dagster_asset import ALL, PARTITION_TAG, dagster_asset, source_spec
from ..runtime.dagster_home import open_instance
from ..runtime.failures import COMMAND_JOB
from ..runtime.liveness import alive
from ..runtime.refresh import in_one_connection
from ..runtime.resources import STUDY_TAG, add_partitions, given_atlas
from ..runtime.session import Session
from ..runtime.step import Step
from .graph import all_assets, assets_with

#: What a study materialises. Reading result files is the inbox's and `cecatlas ingest`'s work.
STUDY_ASSETS = dg.AssetSelection.all() - dg.AssetSelection.groups("ingest")

#: Settings for single assets, by name.
AssetConfig = Mapping[str, Mapping[str, Any]]


def asset_definitions(
    names: Collection[str] | None = None,
) -> list[dg.AssetsDefinition | dg.AssetSpec]:
    """Return the declared assets as Dagster's, with their sources: all, or at least those named."""
    assets = (all_assets() if names is None else assets_with(names)).values()
    return [*map(_definition, assets), *map(source_spec, assets)]


@cache
def _definition(asset: type[Asset]) -> dg.AssetsDefinition:
    return dagster_asset(asset, _open)


def _open(session: Session, assets: Sequence[type[Asset]]) -> None:
    """The imports are late, since they bring in the optimisers."""
    if session.given_study:
        from .runs.ownership import require_own_name

        require_own_name(session)
    if any(issubclass(each, StudyAsset) and each.version for each in assets) and session.study:
        from .probes import probe_own_code

        probe_own_code(Step(session), session.study)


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
        _execute(session, assets, config or {}, instance)


def _execute(
    session: Session,
    assets: Iterable[str] | dg.AssetSelection,
    config: AssetConfig,
    instance: dg.DagsterInstance,
) -> None:
    chosen = assets if isinstance(assets, dg.AssetSelection) else sorted(assets)
    definitions = dg.Definitions(
        assets=asset_definitions(chosen if isinstance(chosen, list) else None),
        jobs=[dg.define_asset_job(COMMAND_JOB, chosen)],
        resources={"atlas": given_atlas(session)},
    )
    run_config = {
        "ops": {name: {"config": dict(values)} for name, values in config.items()},
        "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
    }
    tags = {PARTITION_TAG: session.subject or ALL}
    if study := session.given_study:
        tags[STUDY_TAG] = str(study.origin) if study.origin.is_file() else study.name
    add_partitions(instance, [tags[PARTITION_TAG]])
    job, run_id = definitions.resolve_job_def(COMMAND_JOB), str(uuid4())
    with alive(session.home, run_id):
        job.execute_in_process(run_config, instance, run_id=run_id, tags=tags)
