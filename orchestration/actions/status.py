"""What a home holds, what in it is stale, and what failed."""

from collections.abc import Iterator

import dagster as dg

from ...analytics.tables import render
from ...models.warehouse import Warehouse
from ...transforms.errors import InputError
from ...transforms.wording import counted
from ..defs.graph import all_assets, outdated
from ..defs.ingest.storing import refusals
from ..home import Home
from ..result import Result
from ..runtime.dagster_asset import PARTITION_TAG
from ..runtime.dagster_home import open_instance
from ..runtime.resources import STUDY_TAG
from ..runtime.session import Session

_RECENT_RUNS = 200
# Studies share the two catalogues, and the report is built when it is asked for.
_NOT_REPORTED = {"problems", "algorithms", "report"}

_STUDIES = """
SELECT study, count(DISTINCT problem) AS problems, count(instance) AS instances,
    (SELECT count(*) FROM features WHERE features.study = studies.study) AS feature_values
FROM studies LEFT JOIN instances USING (study) GROUP BY study ORDER BY study
"""

_COLLECTIONS = """
SELECT collection, origin, count(DISTINCT algorithm) AS algorithms,
    count(DISTINCT problem) AS problems, count(run) AS runs
FROM collections LEFT JOIN (
    SELECT collection, algorithm, problem, run FROM runs
    UNION ALL SELECT collection, algorithm, problem, NULL FROM summaries
) USING (collection) GROUP BY ALL ORDER BY collection
"""


def status_result(home: Home) -> Result:
    """Describe the home, with the frames `studies` and `collections`. It only reads."""
    if not home.database.exists():
        advice = "Start with `cecatlas run` or `cecatlas ingest`."
        return Result(f"{home.root} holds no warehouse yet. {advice}")
    warehouse = home.open_existing()
    with warehouse.reading():
        held = {"studies": warehouse.read(_STUDIES), "collections": warehouse.read(_COLLECTIONS)}
        subjects = sorted({*held["studies"]["study"], *held["collections"]["collection"]})
        stale = [line for subject in subjects for line in _stale(home, warehouse, subject)]
    blocks = [f"{home.database} ({home.database.stat().st_size / 1e6:,.0f} MB)"]
    for name, table in held.items():
        rows = f"\n{render(table).rstrip()}" if table.height else ": none"
        blocks.append(name.capitalize() + rows)
    for title, lines in {"Stale": stale, "Failed": _failures(home, warehouse)}.items():
        blocks.append("\n  ".join([title, *lines]) if lines else f"{title}: nothing")
    return Result("\n\n".join(blocks), frames=held)


def _stale(home: Home, warehouse: Warehouse, subject: str) -> Iterator[str]:
    """Ask each asset whether it has work to do, with the study's file as it stands now."""
    session = Session(home, subject)
    session.warehouse = warehouse  # Its own would store what is pending.
    try:
        for name, work in outdated(session, set(all_assets()) - _NOT_REPORTED):
            units = f" in {counted(len(work.stale), 'unit')}" if len(work.stale) > 1 else ""
            yield f"{subject}: `{name}` is out of date{units}, and so is what depends on it."
    except InputError as error:
        yield f"{subject} cannot be checked. {error}"


def _failures(home: Home, warehouse: Warehouse) -> list[str]:
    """Describe unfinished runs, refused inbox drops and results that wait for the file."""
    lines = list(_failed_runs(home)) if home.dagster.exists() else []
    lines += [f"{source}: {detail}" for source, detail in refusals(warehouse).iter_rows()]
    if warehouse.pending():
        lines.append("Some results met another writer and wait beside the file for the next run.")
    return lines


def _failed_runs(home: Home) -> Iterator[str]:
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
