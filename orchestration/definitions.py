"""Everything that Dagster shows and runs."""

import re
from pathlib import Path

import dagster as dg

from .defs.ingest.jobs import INBOX_JOB, daily_refresh, inbox_sensor, no_drop_is_refused
from .defs.launch import STUDY_ASSETS, asset_definitions
from .home import Home
from .runtime.dagster_asset import PARTITION_TAG
from .runtime.resources import STUDY_TAG, atlas
from .study import available_studies, study_name


def build_definitions(home: Home) -> dg.Definitions:
    """Gather the assets, with a job for each study that the home can run by name."""
    studies = {
        re.sub(r"\W", "_", f"study_{stem}", flags=re.ASCII): file
        for stem, file in available_studies(home).items()
    }
    return dg.Definitions(
        assets=asset_definitions(),
        asset_checks=[no_drop_is_refused],
        jobs=[*(_study_job(name, file) for name, file in studies.items()), INBOX_JOB],
        sensors=[inbox_sensor],
        schedules=[daily_refresh],
        resources={"atlas": atlas},
        # A process per step would cost seconds each; the assets run their own workers.
        executor=dg.in_process_executor,
    )


def _study_job(name: str, file: Path):  # noqa: ANN202 (Dagster keeps the type private)
    return dg.define_asset_job(
        name,
        STUDY_ASSETS,
        tags={STUDY_TAG: file.stem, PARTITION_TAG: study_name(file)},
        description=f"Materialise the study `{file.stem}`, whichever partition is chosen.",
    )


defs = build_definitions(Home.locate())
