"""The runs that Dagster has recorded as failed or unfinished."""

from collections.abc import Iterator

import dagster as dg

from ..home import Home
from .dagster_asset import PARTITION_TAG
from .dagster_home import open_instance
from .resources import STUDY_TAG

_RECENT_RUNS = 200


def failed_runs(home: Home) -> Iterator[str]:
    """Look at the latest run of each study, of each ingest and of each collection's analyses."""
    with open_instance(home) as instance:
        latest: dict[tuple[object, ...], dg.DagsterRun] = {}
        for run in instance.get_runs(limit=_RECENT_RUNS):
            if subject := run.tags.get(PARTITION_TAG):
                work = subject, STUDY_TAG in run.tags, repr(run.run_config.get("ops") or None)
                latest.setdefault(work, run)
        for (subject, *_), run in latest.items():
            if why := _failure(instance, run):
                yield f"{subject} (run {run.run_id[:8]}): {why}"


def _failure(instance: dg.DagsterInstance, run: dg.DagsterRun) -> str | None:
    if run.is_success:
        return None
    if not run.is_finished:
        return "has not finished: it is still going, or it was killed."
    for entry in instance.all_logs(run.run_id, dg.DagsterEventType.STEP_FAILURE):
        error = entry.get_dagster_event().step_failure_data.error
        if error:
            return f"`{entry.step_key}` failed. {(error.cause or error).message.strip()}"
    return "was stopped."
