"""Everything that Dagster shows and runs."""

import itertools
import re
from pathlib import Path

import dagster as dg

from ..data import STUDIES
from .defs.ingest.jobs import INBOX_JOB, daily_refresh, inbox_sensor, no_drop_is_refused
from .defs.launch import asset_definitions
from .defs.watch.jobs import EVERYTHING, STUDY_JOB, recovery_sensor, state_sensor
from .home import Home
from .runtime.dagster_asset import PARTITION_TAG
from .runtime.resources import STUDY_TAG, atlas
from .study import available_studies, study_name


def build_definitions(home: Home) -> dg.Definitions:
    """Gather the assets, with a job for each study that the home can run by name."""
    studies = [_study_job(name, file) for name, file in _job_names(home).items()]
    return dg.Definitions(
        assets=asset_definitions(),
        asset_checks=[no_drop_is_refused],
        jobs=[*studies, STUDY_JOB, INBOX_JOB],
        sensors=[inbox_sensor, state_sensor, recovery_sensor],
        schedules=[daily_refresh],
        resources={"atlas": atlas},
        # A process per step would cost seconds each; the assets run their own workers.
        executor=dg.in_process_executor,
    )


def _job_names(home: Home) -> dict[str, Path]:
    """Where two files would give one name, as `a_b` and `a-b` do, the second gets a number."""
    files, jobs = available_studies(home), {}
    for stem in sorted(
        files, key=lambda stem: (files[stem].parent != STUDIES, _safe(stem) != stem)
    ):
        numbered = (f"study_{_safe(stem)}_{number}" for number in itertools.count(2))
        names = itertools.chain([f"study_{_safe(stem)}"], numbered)
        jobs[next(name for name in names if name not in jobs)] = files[stem]
    return jobs


def _safe(stem: str) -> str:
    return re.sub(r"\W", "_", stem, flags=re.ASCII)


def _study_job(name: str, file: Path):  # noqa: ANN202 (Dagster keeps the type private)
    return dg.define_asset_job(
        name,
        EVERYTHING,
        tags={STUDY_TAG: file.stem, PARTITION_TAG: study_name(file)},
        description=f"Materialise the study `{file.stem}`, whichever partition is chosen.",
    )


defs = build_definitions(Home.locate())
