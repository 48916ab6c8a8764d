"""A collection's runs, and each algorithm's final result on each problem."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import polars as pl

from ...models.memory import evaluate
from ...transforms.suites import all_suites
from ...transforms.suites.optimum import LOWEST_ERROR
from .arithmetic import Floats
from .settings import AnalysisSettings

PAIR = ["algorithm", "problem"]
RUN = [*PAIR, "run"]
STATISTICS = ["best", "worst", "median", "mean", "std"]

_NAMES = dict.fromkeys(PAIR, pl.String)
_READING = {"run": pl.Int64, "evaluations": pl.Int64, "error": pl.Float64, "value": pl.Float64}

#: The columns of each part of `Results`.
SCHEMAS = {
    "runs": _NAMES | _READING | {"budget": pl.Int64, "fe_term": pl.Float64, "digits": pl.Int64},
    "checkpoints": _NAMES | _READING | {"checkpoint": pl.Int64},
    "summaries": _NAMES | dict.fromkeys(STATISTICS, pl.Float64) | {"digits": pl.Int64},
    "run_diagnostics": _NAMES
    | dict.fromkeys(["run", "nan_points", "points_hash"], pl.Int64)
    | {"bounds_read": pl.Boolean},
    "problems": {
        "problem": pl.String,
        "suite": pl.String,
        "function": pl.Int64,
        "dimension": pl.Int64,
        "variant": pl.String,
        "own_dimension": pl.Boolean,
        "withdrawn": pl.Boolean,
        "instance_number": pl.Int64,
        "pooled_problem": pl.String,
    },
    "origins": _NAMES | {"run": pl.Int64, "instance_number": pl.Int64, "logged": pl.Boolean},
}


@dataclass
class Results:
    """The rows of one collection, as in the warehouse tables of the same names.

    Rows may come in any order. A column of `SCHEMAS` that is left out counts as unknown.

    Attributes:
        origins: For any of the runs, the instance that it was made on before it was pooled, and
            whether it is `logged`: recorded when it improved, and not on a schedule.
    """

    runs: pl.DataFrame = field(default_factory=pl.DataFrame)
    checkpoints: pl.DataFrame = field(default_factory=pl.DataFrame)
    summaries: pl.DataFrame = field(default_factory=pl.DataFrame)
    problems: pl.DataFrame = field(default_factory=pl.DataFrame)
    origins: pl.DataFrame = field(default_factory=pl.DataFrame)
    run_diagnostics: pl.DataFrame = field(default_factory=pl.DataFrame)

    def __post_init__(self) -> None:
        for part, schema in SCHEMAS.items():
            frames = [pl.DataFrame(schema=schema), getattr(self, part)]
            whole = pl.concat(frames, how="diagonal_relaxed").select(list(schema))
            setattr(self, part, whole.cast(pl.Schema(schema)).fill_nan(None))
        unsettled = set(self.problems.filter(pl.col("own_dimension").is_null())["suite"])
        fixed = [
            name for name in unsettled & all_suites().keys() if all_suites()[name].own_dimensions
        ]
        own_dimension = pl.col("own_dimension").fill_null(pl.col("suite").is_in(fixed))
        unscored = [
            f"{suite.name} {function} {dimension}"
            for suite in all_suites().values()
            for function, dimension in suite.rules.unscored
        ]
        place = pl.format("{} {} {}", "suite", "function", "dimension")
        withdrawn = pl.col("withdrawn").fill_null(place.is_in(unscored))
        self.problems = self.problems.with_columns(own_dimension, withdrawn)
        named = pl.concat([self.runs.select("problem"), self.summaries.select("problem")]).unique()
        self.problems = named.join(self.problems, on="problem", how="left").sort(
            "suite", "dimension", "variant", "function", "instance_number", "problem"
        )

    @property
    def algorithms(self) -> list[str]:
        """Every algorithm with a run or a summary, by name."""
        return sorted({*self.runs["algorithm"].unique(), *self.summaries["algorithm"].unique()})

    @classmethod
    def stacked(cls, parts: Sequence[Self]) -> Self:
        """Join the results of different algorithms."""
        rows = {name: pl.concat(getattr(part, name) for part in parts) for name in SCHEMAS}
        return cls(**rows | {"problems": rows["problems"].unique("problem")})

    def filtered(self, kept: pl.Expr) -> Self:
        """Keep the rows that meet a condition on `algorithm` and `problem`."""
        return self._changed(lambda rows: rows.filter(kept))

    def first_runs(self, last: int) -> Self:
        """Keep the runs up to this number."""
        kept = pl.col("run") <= last
        return self._changed(lambda rows: rows.filter(kept) if "run" in rows.columns else rows)

    def renumbered(self, runs: pl.DataFrame) -> Self:
        """Keep only the runs with these `algorithm`, `problem` and `run`, under their `number`."""

        def chosen(rows: pl.DataFrame) -> pl.DataFrame:
            if "run" not in rows.columns:
                return rows.clear()
            joined = rows.join(runs, on=[*PAIR, "run"], maintain_order="left")
            return joined.with_columns(run="number").drop("number")

        return self._changed(chosen)

    def renamed(self, names: Mapping[str, str]) -> Self:
        """Give algorithms other names."""
        return self._changed(lambda rows: rows.with_columns(pl.col("algorithm").replace(names)))

    def _changed(self, change: Callable[[pl.DataFrame], pl.DataFrame]) -> Self:
        rows = {name: change(getattr(self, name)) for name in SCHEMAS if name != "problems"}
        return type(self)(**rows, problems=self.problems)


def problem_set() -> pl.Expr:
    """Name the set of a row of `problems`: its suite and dimension, such as ``cec2017_d10``."""
    dimension = pl.when(pl.col("own_dimension").ne_missing(True)).then(
        pl.format("d{}", "dimension")
    )
    suite = pl.col("suite").fill_null("problems")
    return pl.concat_str(suite, dimension, separator="_", ignore_nulls=True).alias("problem_set")


def apply_threshold(error: pl.Expr, threshold: float) -> pl.Expr:
    """Do to checkpoints what the macro `thresholded` does to final errors."""
    solved = error.is_between(LOWEST_ERROR, threshold)
    return pl.when(solved).then(0.0).otherwise(error) if threshold else error


def measured(threshold: float) -> pl.Expr:
    """What is compared in a row with a `measure`: its thresholded error, or its value."""
    error = apply_threshold(pl.col("error"), threshold)
    return pl.when(pl.col("measure") == "error").then(error).otherwise("value")


def problem_measures(results: Results) -> pl.DataFrame:
    """Each problem's `measure`: ``error``, or ``value`` where more runs have only that."""
    entries = _entries(results, AnalysisSettings())
    return evaluate("SELECT problem, measure FROM field_measures(entries)", entries=entries)


def final_results(results: Results, settings: AnalysisSettings | None = None) -> pl.DataFrame:
    """The rows of the macro `field_statistics`, in the order of the problems and then by name."""
    entries = _entries(results, settings or AnalysisSettings())
    return in_order(evaluate("FROM field_statistics(entries)", entries=entries), results.problems)


def in_order(rows: pl.DataFrame, problems: pl.DataFrame) -> pl.DataFrame:
    """Sort rows as their problems come in another frame, and then by algorithm."""
    keys = problems.select("problem").unique(maintain_order=True)
    return keys.join(rows.sort("algorithm"), on="problem", maintain_order="left_right")


def run_samples(finals: pl.DataFrame) -> dict[tuple[str, str], Floats]:
    """The ascending results of each (algorithm, problem) of `final_results` that has runs."""
    rows = finals.drop_nulls("sample").select(*PAIR, "sample").iter_rows()
    return {(algorithm, problem): np.array(sample) for algorithm, problem, sample in rows}


def _entries(results: Results, settings: AnalysisSettings) -> pl.DataFrame:
    """The runs and the summaries as one field, with all that `field_statistics` asks of a row."""
    no_optima = [suite.name for suite in all_suites().values() if suite.knows_no_optima]
    problems = results.problems.select(
        "problem", "withdrawn", no_optimum=pl.col("suite").is_in(no_optima)
    )
    runs = results.runs.select(*PAIR, "error", "value", "budget", "digits")
    return (
        pl.concat([runs, results.summaries], how="diagonal")
        .join(problems, on="problem")
        .with_columns(
            field=0,
            threshold=pl.lit(settings.threshold, pl.Float64),
            rank_digits=pl.lit(settings.digits, pl.Int32),
            exact_ties=settings.exact_ties,
        )
    )
