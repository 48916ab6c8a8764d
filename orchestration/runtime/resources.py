"""The one resource that every asset receives, and how a run's study is chosen."""

from collections.abc import Iterator
from contextlib import closing

import dagster as dg
from pydantic import Field

from ..home import Home
from .dagster_asset import ALL, PARTITION_TAG, SUBJECTS
from .session import Session
from .workers import Workers

#: The study that a job stands for. Unlike a job's config, its tags reach every kind of launch.
STUDY_TAG = "cecatlas/study"


class AtlasConfig(dg.Config):
    """Which study to run, into which home, on which workers."""

    study: str | None = Field(
        default=None, description="A study's name or file. By default the job's or the partition's."
    )
    home: str | None = Field(default=None, description="By default CECATLAS_HOME, or ./atlas.")
    workers: int | None = Field(default=None, description="Processes; by default one per core.")
    scheduler: str | None = Field(default=None, description="A Dask scheduler to send work to.")


@dg.resource(config_schema=AtlasConfig.to_fields_dict())
def atlas(context: dg.InitResourceContext) -> Iterator[Session]:
    """The home, the study and the workers of a run."""
    from ..study import load_study

    assert context.run and context.instance
    config, tags = AtlasConfig(**context.resource_config), context.run.tags
    home = Home.locate(config.home)
    reference = config.study or tags.get(STUDY_TAG)
    study = load_study(reference, home) if reference else None
    partition = tags.get(PARTITION_TAG)
    subject = study.name if study else None if partition == ALL else partition
    add_partitions(context.instance, [subject, partition])
    with closing(Workers(config.workers, config.scheduler)) as workers:
        yield Session(home, subject, study, workers)


def add_partitions(instance: dg.DagsterInstance, names: list[str | None]) -> None:
    """Make sure that Dagster knows these studies or collections."""
    instance.add_dynamic_partitions(str(SUBJECTS.name), list(dict.fromkeys(filter(None, names))))
