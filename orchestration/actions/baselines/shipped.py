"""Finding the shipped runs, and reading them as the warehouse's rows."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import polars as pl

from ....analytics.performance.results import Results
from ....analytics.performance.settings import OFFICIAL_THRESHOLD
from ....data import SHARDS, STUDIES
from ....transforms.errors import InputError
from ....transforms.optimizers import ALGORITHMS
from ....transforms.suites import problem_info, problem_row
from . import shards

PREFIX = "baselines-"
_JUST_UNSOLVED = 1.001 * OFFICIAL_THRESHOLD


@dataclass(frozen=True)
class Shard:
    """One optimiser's shipped runs on one set of problems."""

    file: Path

    @property
    def study(self) -> str:
        return self.file.parent.parent.name

    @property
    def problem_set(self) -> str:
        """The name of its folder, such as `cec2017-d10` or `cec2011`."""
        return self.file.parent.name

    @property
    def suite(self) -> str:
        return self.problem_set.partition("-")[0]

    @property
    def algorithm(self) -> str:
        return self.file.stem

    @cached_property
    def origin(self) -> shards.Origin:
        return shards.read_origin(self.file)

    @cached_property
    def budgets(self) -> dict[str, int]:
        """The evaluations that a run was allowed, by problem."""
        return dict(pl.read_parquet(self.file, columns=["problem", "budget"], glob=False).rows())

    @property
    def is_outdated(self) -> bool:
        """Whether the optimiser's version has changed since these runs were made."""
        return self.origin.algorithm_version != ALGORITHMS[self.algorithm].version

    def runs(self) -> pl.DataFrame:
        """Return its rows of `runs`, less the collection."""
        return self._named(shards.read_runs(self.file)).with_columns(
            algorithm_version=pl.lit(self.origin.algorithm_version),
            source_hash=pl.col("problem").replace_strict(self.origin.definitions),
        )

    def checkpoints(self) -> pl.DataFrame:
        """Return its rows of `checkpoints`, less the collection."""
        rows = self._named(shards.read_checkpoints(self.file))
        # Rounding must not make a run look solved before it was.
        is_early = (pl.col("evaluations") < pl.col("fe_term")) & (
            pl.col("error") <= OFFICIAL_THRESHOLD
        )
        raised = pl.when(is_early).then(_JUST_UNSOLVED - pl.col("error")).otherwise(0)
        return rows.with_columns(pl.col("value", "error") + raised).drop("fe_term")

    def _named(self, rows: pl.DataFrame) -> pl.DataFrame:
        optima = {key: problem_info(key).optimum_value for key in self.origin.definitions}
        optimum = pl.col("problem").replace_strict(optima, return_dtype=pl.Float64)
        return rows.with_columns(algorithm=pl.lit(self.algorithm), error=pl.col("value") - optimum)


def shipped_studies(suite: str | None = None) -> dict[str, Path]:
    """Map the names of the studies whose runs are shipped to their files: all, or one suite's.

    A suite with no study of its own gets the studies of several suites that cover it.
    """
    studies = {file.stem: file for file in sorted(STUDIES.glob(f"{PREFIX}*.toml"))}
    names = [name for name in studies if suite in (None, suite_of(name))] or [
        shard.study for shard in all_shards() if shard.suite == suite
    ]
    if not names:
        known = ", ".join(sorted({*map(suite_of, studies), *(s.suite for s in all_shards())}))
        raise InputError(f"No reference runs are shipped for {suite!r}. Choose from: {known}.")
    return {name: studies[name] for name in names}


def suite_of(study: str) -> str:
    """Return `cec2022` for `baselines-cec2022` and for `baselines-cec2022-100d`."""
    return study.removeprefix(PREFIX).partition("-")[0]


def all_shards() -> list[Shard]:
    """List every shard. None is read yet."""
    return [Shard(file) for file in sorted(SHARDS.glob("*/*/*.parquet"))]


def shipped_results(
    chosen: Sequence[Shard], problems: Collection[str] | None = None, checkpoints: bool = False
) -> Results:
    """Read shards as one collection, on some of their problems or on all."""
    keys = problems or {key for shard in chosen for key in shard.origin.definitions}
    wanted = pl.col("problem").is_in(list(keys))
    traces = [shard.checkpoints().filter(wanted) for shard in chosen if checkpoints]
    return Results(
        runs=pl.concat(shard.runs().filter(wanted) for shard in chosen),
        checkpoints=pl.concat(traces or [pl.DataFrame()]),
        problems=pl.DataFrame(
            [problem_row(problem_info(key)) for key in keys], infer_schema_length=None
        ),
    )


def outdated_lines(chosen: Sequence[Shard]) -> list[str]:
    """Say which optimisers have changed since their runs were shipped."""
    return list(
        dict.fromkeys(
            f"The shipped runs of {shard.algorithm} are out of date: version "
            f"{shard.origin.algorithm_version} made them, and this is version "
            f"{ALGORITHMS[shard.algorithm].version}."
            for shard in chosen
            if shard.is_outdated
        )
    )
