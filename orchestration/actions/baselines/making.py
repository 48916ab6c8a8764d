"""Making the shards that are missing or out of date.

    python -m cecatlas.orchestration.actions.baselines.making [STUDY]... [OPTION]...
    python -m cecatlas.orchestration.actions.baselines.making --features

Each shard is written as soon as it is complete, so the command can be stopped and started again.
"""

import argparse
import importlib
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

import polars as pl

from .... import data
from ....analytics.selection.features import described_problem, feature_rows
from ....models import reference
from ....models.shards import Origin, read_origin, write_shard
from ....models.units import fingerprint
from ....transforms.files import atomic_replace
from ....transforms.optimizers import algorithm
from ....transforms.processor import processor_kind
from ....transforms.suites import problem_info
from ...defs.graph import in_groups
from ...defs.launch import launch
from ...defs.rankings.assets import RANKING
from ...defs.runs.plan import RunPlan
from ...defs.runs.work import compute_runs
from ...defs.selection.features import built_in_sets, feature_inputs
from ...home import Home
from ...runtime.session import Session
from ...runtime.workers import Workers
from ...study import Study, load_study

_CATALOGUES = {
    "algorithms": "FROM algorithms",
    "collections": "FROM collections",
    "problems": "FROM problems SEMI JOIN (FROM runs UNION ALL BY NAME FROM ranks) USING (problem)",
    "studies": "SELECT * EXCLUDE (file) FROM studies",
}


@dataclass(frozen=True)
class ShardPlan:
    """The runs of one optimiser on one set of problems, and the file that holds them."""

    file: Path
    plans: list[RunPlan]

    @property
    def definitions(self) -> dict[str, str]:
        return {plan.problem.key: plan.definition for plan in self.plans}

    def is_current(self) -> bool:
        """Whether the file holds the runs that the study would make today."""
        if not self.file.exists():
            return False
        origin = read_origin(self.file)
        return (origin.definitions, origin.runs) == (self.definitions, self.plans[0].runs)


def plan_shards(study: Study, folder: Path) -> Iterator[ShardPlan]:
    """Split a study's runs by optimiser, suite and dimension, as in `cec2022-d10/jSO.parquet`."""
    plans = list(RunPlan.of(study).values())
    sets = _problem_sets({plan.problem.key: plan.problem.dimension for plan in plans})
    by_file = defaultdict(list)
    for plan in plans:
        file = folder / study.name / sets[plan.problem.key] / f"{plan.algorithm}.parquet"
        by_file[file].append(plan)
    return (ShardPlan(file, own) for file, own in by_file.items())


def _problem_sets(dimensions: dict[str, int]) -> dict[str, str]:
    """Name each problem's set. A suite stays whole if its problems each have their dimension."""
    suites = {key: key.partition("_")[0] for key in dimensions}
    sizes = Counter((suites[key], dimension) for key, dimension in dimensions.items())
    whole = {suite for (suite, _), size in sizes.items() if size == 1}
    return {
        key: suite if suite in whole else f"{suite}-d{dimensions[key]}"
        for key, suite in suites.items()
    }


def make_shard(shard: ShardPlan) -> float:
    """Make a shard's runs as its study does, write it, and return the CPU seconds."""
    started, first = time.process_time(), shard.plans[0]
    rows = {plan.problem.key: list(map(compute_runs, plan.tasks(0))) for plan in shard.plans}
    origin = Origin(
        algorithm_version=int(algorithm(first.contender.method).version),
        study_seed=first.seed,
        runs=first.runs,
        definitions=shard.definitions,
        processor=processor_kind(),
        libraries={name: metadata.version(name) for name in ("cecatlas", "numba", "numpy")},
    )
    write_shard(shard.file, origin, rows)
    return time.process_time() - started


def make_features() -> None:
    """Write the features of every problem that the shipped runs rank."""
    keys = reference.index()["problem"].unique()
    by_dimension = defaultdict(dict)
    for key in sorted({problem_info(key).pooled_key for key in keys}):
        if info := described_problem(key):
            by_dimension[info.dimension][key] = info
    parts = [
        rows.with_columns(
            problem=pl.lit(key),
            feature_set=pl.lit(feature_set.name),
            inputs=pl.lit(fingerprint(feature_inputs(info, feature_set))),
        )
        for dimension, problems in sorted(by_dimension.items())
        for feature_set in built_in_sets(dimension)
        for (key, info), rows in zip(
            problems.items(), feature_rows(list(problems.values()), feature_set), strict=True
        )
    ]
    _write(pl.concat(parts, how="vertical_relaxed"), "features.parquet")


def make_index() -> None:
    """Write `reference.index` from the shards."""
    rows = []
    for file in sorted(data.FOLDER.glob("shards/*/*/*.parquet")):
        origin = read_origin(file)
        budgets = dict(pl.read_parquet(file, columns=["problem", "budget"], glob=False).rows())
        for key, definition in origin.definitions.items():
            info = problem_info(key)
            rows.append(
                {"collection": file.parts[-3], "algorithm": file.stem, "problem": key}
                | {"file": file.relative_to(data.FOLDER).as_posix(), "source_hash": definition}
                | {
                    name: getattr(origin, name)
                    for name in ("runs", "study_seed", "algorithm_version")
                }
                | {name: getattr(info, name) for name in ("suite", "dimension", "optimum_value")}
                | {"budget": budgets[key]}
            )
    _write(pl.DataFrame(rows, infer_schema_length=None), "index.parquet")


def make_tables(studies: Iterable[Study]) -> None:
    """Run the studies in a home of their own, and write the tables that are shipped."""
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        for study in studies:
            assets = in_groups("catalog") | {"runs", *(each.name for each in RANKING)}
            launch(Session(home, study.name, study), assets)
        queries = {table: f"FROM {table}" for each in RANKING for table in each.tables}
        for name, query in (queries | _CATALOGUES).items():
            _write(home.open().read(f"{query} ORDER BY ALL"), f"tables/{name}.parquet")


def _write(rows: pl.DataFrame, name: str) -> None:
    with atomic_replace(data.FOLDER / name) as temporary:
        rows.write_parquet(temporary, compression_level=22)


def main() -> None:
    studies = sorted(file.stem for file in data.STUDIES.glob(f"{reference.PREFIX}*.toml"))
    parser = argparse.ArgumentParser(description="Make the shards that are missing or out of date.")
    parser.add_argument("studies", nargs="*", metavar="STUDY", help="default: all baselines-...")
    parser.add_argument("--only", action="append", metavar="SET", help="such as cec2022-d10")
    parser.add_argument("--into", type=Path, default=data.FOLDER / "shards")
    parser.add_argument("--workers", type=int)
    parser.add_argument(
        "--features", action="store_true", help="make only the index, features and tables"
    )
    options = parser.parse_args()
    if options.features:
        make_index()
        make_features()
        make_tables(map(load_study, studies))
        return
    missing = [
        shard
        for name in options.studies or studies
        for shard in plan_shards(load_study(name), options.into)
        if (not options.only or shard.file.parent.name in options.only) and not shard.is_current()
    ]
    with closing(Workers(options.workers)) as workers:
        for index, seconds in workers.map(make_shard, missing):
            print(f"{missing[index].file.relative_to(options.into)}: {seconds:.1f} s", flush=True)


if __name__ == "__main__":
    # Workers do not import `__main__`, so they need these functions under the module's own name.
    importlib.import_module(f"{__package__}.making").main()
