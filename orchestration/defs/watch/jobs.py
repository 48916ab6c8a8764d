"""The job that runs any study, and the sensors that watch the warehouse and Dagster's own runs."""

from typing import Any

import dagster as dg

from ...home import Home
from ...runtime.dagster_asset import PARTITION_TAG
from ...runtime.failures import DIED, Unfinished, error_of, own_runs, unfinished_runs
from ...runtime.liveness import is_dead
from ...runtime.resources import STUDY_TAG, add_partitions
from ...study import study_names
from ..graph import in_groups
from ..ingest.jobs import INBOX_JOB
from ..rankings.assets import PROMPT
from .partitions import Watched, check_partitions

ATTEMPT_TAG = "cecatlas/attempt"
_MOST_ATTEMPTS = 3
_RUNNING = dg.DefaultSensorStatus.RUNNING

#: Every asset but the sources. A study has nothing to ingest, but its ranks would miss that asset.
EVERYTHING = dg.AssetSelection.all()
STUDY_JOB = dg.define_asset_job(
    "study",
    EVERYTHING,
    description="Materialise the study of the partition that you choose. A new file in the home's "
    "`studies` folder is a partition within seconds, and a job once you reload the definitions.",
)


@dg.sensor(minimum_interval_seconds=5, default_status=_RUNNING)
def state_sensor(context: dg.SensorEvaluationContext) -> dg.SensorResult:
    """Keep the partitions, their row counts and what is unsynced as `cecatlas status` has them."""
    add_partitions(context.instance, sorted(study_names(home := Home.locate())))
    known = Watched.model_validate_json(context.cursor or "{}")
    checked = check_partitions(context.instance, home, known)
    reason = f"Checked {', '.join(checked)}." if checked else "Nothing has changed."
    return dg.SensorResult(skip_reason=reason, cursor=known.model_dump_json())


@dg.sensor(job=STUDY_JOB, minimum_interval_seconds=5, default_status=_RUNNING)
def recovery_sensor(context: dg.SensorEvaluationContext) -> dg.SensorResult:
    """Fail each run whose process has died, and take up the work that such runs have left.

    A study that you stopped is not started again. What it has stored is ranked.
    """
    home, instance = Home.locate(), context.instance
    for run in (record.dagster_run for record in own_runs(instance)):
        if is_dead(instance, home, run):
            _end(instance, run.run_id)
    ended = [r.dagster_run for r in own_runs(instance) if r.dagster_run.is_failure_or_canceled]
    new = {run.run_id: run for run in ended if run.run_id[:8] not in (context.cursor or "")}
    partitions = {run.tags[PARTITION_TAG] for run in new.values()}
    requests = [
        request
        for each in unfinished_runs(instance, partitions)
        if each.run.run_id in new and not error_of(instance, each.run) and (request := _rest(each))
    ]
    reason = None if requests else "No run was cut short."
    cursor = " ".join(run.run_id[:8] for run in ended) or "none"
    return dg.SensorResult(requests, skip_reason=reason, cursor=cursor)


def _end(instance: dg.DagsterInstance, run_id: str) -> None:
    """The run is read again, since it may have ended by itself a moment ago."""
    run = instance.get_run_by_id(run_id)
    if run and run.status == dg.DagsterRunStatus.CANCELING:
        instance.report_run_canceled(run, DIED)
    elif run and not run.is_finished:
        instance.report_run_failed(run, DIED)


def _rest(unfinished: Unfinished) -> dg.RunRequest | None:
    """Ask for what a run has left: all of it, or only the inbox and the ranking."""
    run, assets = unfinished.run, set(unfinished.assets)
    attempt = int(run.tags.get(ATTEMPT_TAG, 1)) + 1
    died_with_server = run.is_failure and run.remote_job_origin is not None
    if not (died_with_server or run.job_name == INBOX_JOB.name):
        assets &= {*in_groups("ingest"), *PROMPT}
    if not assets or attempt > _MOST_ATTEMPTS:
        return None
    tags = {ATTEMPT_TAG: str(attempt)}
    if died_with_server and STUDY_TAG in run.tags:
        tags[STUDY_TAG] = run.tags[STUDY_TAG]
    return dg.RunRequest(
        run_key=f"after {run.run_id}",
        run_config=_config_for(run, assets) if died_with_server else None,
        tags=tags,
        asset_selection=[dg.AssetKey(name) for name in sorted(assets)],
        partition_key=unfinished.partition,
    )


def _config_for(run: dg.DagsterRun, assets: set[str]) -> dict[str, Any]:
    given: dict[str, Any] = dict(run.run_config)
    return given | {"ops": {op: own for op, own in given.get("ops", {}).items() if op in assets}}
