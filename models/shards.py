"""The files of the shipped runs: one Parquet file for each study, problem set and optimiser.

Final values are exact. A checkpoint is kept as its gap above the run's final value, on a
logarithmic scale with 128 steps to a doubling, so the gap is right to 0.3%.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from importlib import metadata
from pathlib import Path

import numpy as np
import polars as pl

from .. import data
from ..transforms.files import atomic_replace
from ..transforms.objective import FloatArray
from ..transforms.processor import processor_kind

_STEPS_PER_DOUBLING = 128
# Step 0 stands for a gap of 2^-64 or less, and the last step for an infinite one.
_LOWEST_POWER, _HIGHEST_POWER = -64, 1024
_SOLVED, _JUST_UNSOLVED = 1e-8, 1.001e-8


@dataclass(frozen=True)
class Origin:
    """What made a shard's runs.

    Attributes:
        algorithm_version: The optimiser's version.
        study_seed: The seed from which the runs' own seeds derive.
        runs: The number of runs on each problem.
        definitions: By problem, the hash of all that decides a run (`RunPlan.definition`).
        processor: The kind of processor. On the same kind a seed repeats exactly.
        libraries: The versions of cecatlas and of what compiled it.
    """

    algorithm_version: int
    study_seed: int
    runs: int
    definitions: dict[str, str]
    processor: str
    libraries: dict[str, str]

    @property
    def machine(self) -> tuple[str, ...]:
        """What must be the same for a seed to repeat exactly."""
        return self.processor, self.libraries["numba"], self.libraries["numpy"]


def this_machine() -> tuple[str, ...]:
    """Return `Origin.machine` for runs that are made here."""
    return processor_kind(), metadata.version("numba"), metadata.version("numpy")


def write_shard(
    file: Path, origin: Origin, by_problem: Mapping[str, Sequence[Mapping[str, pl.DataFrame]]]
) -> None:
    """Write one optimiser's runs. `by_problem` has the results of `compute_runs`."""
    rows = pl.concat(
        _one_row_per_run(part).select(pl.lit(problem).alias("problem"), pl.all())
        for problem, parts in by_problem.items()
        for part in parts
    )
    with atomic_replace(file) as temporary:
        rows.write_parquet(
            temporary,
            compression_level=22,
            statistics=False,
            metadata={"origin": json.dumps(asdict(origin))},
        )


def read_origin(file: Path) -> Origin:
    """Read what made a shard, without its runs."""
    return Origin(**json.loads(pl.read_parquet_metadata(file)["origin"]))


def read_checkpoints(units: pl.DataFrame) -> pl.DataFrame:
    """Return the rows of `checkpoints` for some rows of `reference.index`."""
    names = ["collection", "algorithm", "problem"]
    paths = units.select(
        *names, "runs", "optimum_value", path=f"{data.FOLDER.as_posix()}/" + pl.col("file")
    )
    files = paths["path"].unique().sort().to_list()
    step, final, optimum = pl.col("steps"), pl.col("value"), pl.col("optimum_value")
    gap = 2.0 ** (step / _STEPS_PER_DOUBLING + _LOWEST_POWER)
    # Rounding must not make a run look solved before it was.
    is_early = (pl.col("marks") < pl.col("fe_term")) & (final - optimum <= _SOLVED)
    return (
        pl.scan_parquet(files, glob=False, include_file_paths="path")
        .join(paths.lazy(), on=["path", "problem"], maintain_order="left")
        .filter(pl.col("run") <= pl.col("runs"))
        .with_columns(
            pl.col(names).cast(pl.Categorical),
            step.list.eval(pl.element().cum_sum(reverse=True)),
            checkpoint=pl.int_ranges(1, step.list.len() + 1, dtype=pl.Int32),
        )
        .explode("checkpoint", "marks", "steps")
        .with_columns(value=pl.when(step > 0).then(final + gap).otherwise(final))
        .with_columns(value=pl.when(is_early).then(optimum + _JUST_UNSOLVED).otherwise(final))
        .select(*names, "run", "checkpoint", "value", evaluations="marks", error=final - optimum)
        .collect()
    )


def _one_row_per_run(rows: Mapping[str, pl.DataFrame]) -> pl.DataFrame:
    runs, checkpoints = rows["runs"], rows["checkpoints"]
    marks, traces = (
        checkpoints[column].to_numpy().reshape(runs.height, -1)
        for column in ("evaluations", "value")
    )
    return runs.select("run", "seed", "value", "evaluations", "budget", "fe_term").with_columns(
        marks=pl.Series(marks).arr.to_list(),
        steps=pl.Series(_steps_between(traces, runs["value"].to_numpy())).arr.to_list(),
    )


def _steps_between(traces: FloatArray, finals: FloatArray) -> np.ndarray:
    """Count the steps by which each checkpoint's gap lies above the next. Most counts are small."""
    with np.errstate(divide="ignore", invalid="ignore"):
        gaps = np.where(traces > finals[:, None], traces - finals[:, None], 0)
        powers = np.log2(gaps).clip(_LOWEST_POWER, _HIGHEST_POWER)
    steps = np.rint((powers - _LOWEST_POWER) * _STEPS_PER_DOUBLING)
    return -np.diff(steps, append=0).astype(np.int32)
