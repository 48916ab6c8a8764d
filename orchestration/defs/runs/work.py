"""Runs of one optimiser on one problem."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from ....transforms.custom import CustomProblem
from ....transforms.optimizers.apart import Contender
from ....transforms.optimizers.minimization import Run
from ....transforms.suites import ProblemInfo, Rules, find_suite, problem_from_key
from ....transforms.suites.optimum import require_not_below, solved_value


@dataclass(frozen=True)
class RunTask:
    """Some runs of one optimiser. `seeds` maps each run's number to its seed."""

    contender: Contender
    problem: ProblemInfo | CustomProblem
    budget: int
    stop_when_solved: bool
    seeds: Mapping[int, int]

    @property
    def checkpoints(self) -> list[int]:
        """The numbers of evaluations at which a run is recorded. Some may be equal."""
        problem = self.problem
        rules = Rules() if isinstance(problem, CustomProblem) else find_suite(problem.suite).rules
        return list(rules.checkpoints(problem.dimension, self.budget))

    def runs(self) -> list[Run]:
        problem, optimum = self.problem, self.problem.optimum_value
        f = problem if isinstance(problem, CustomProblem) else problem_from_key(problem.key)
        target = solved_value(optimum) if self.stop_when_solved and optimum is not None else None
        first = Run.on(f, problem.key, self.budget, 0, self.checkpoints, target=target)
        return [replace(first, seed=seed) for seed in self.seeds.values()]


def compute_runs(task: RunTask) -> dict[str, pl.DataFrame]:
    """Return the rows of the runs' tables, less collection, algorithm and problem."""
    problem, optimum = task.problem, task.problem.optimum_value
    planned, marks = task.runs(), task.checkpoints
    results, target = task.contender.run(planned), planned[0].target
    places = np.searchsorted(planned[0].checkpoints, marks)
    for result in results:
        require_not_below(problem.key, optimum, result.fun)
    runs = pl.DataFrame(
        {
            "run": list(task.seeds),
            "seed": list(task.seeds.values()),
            "value": [result.fun for result in results],
            "evaluations": [result.nfev for result in results],
            "budget": task.budget,
            "fe_term": [None if target is None else r.solved_at or task.budget for r in results],
        },
        schema_overrides={"fe_term": pl.Float64},
    )
    checkpoints = pl.DataFrame(
        {
            "run": np.repeat(list(task.seeds), len(marks)),
            "checkpoint": np.tile(np.arange(1, len(marks) + 1), len(results)),
            "evaluations": np.tile(marks, len(results)),
            "value": np.concatenate([result.trace[places] for result in results]),
        }
    )
    return {
        "runs": _with_errors(runs, optimum),
        "checkpoints": _with_errors(checkpoints, optimum),
        "run_diagnostics": _diagnostics(dict(zip(task.seeds, results, strict=True))),
    }


def run_cost(task: RunTask) -> float:
    """Return a number in proportion to the time that a task takes."""
    return len(task.seeds) * task.budget * task.problem.dimension


def _diagnostics(results: Mapping[int, Any]) -> pl.DataFrame:
    """Only a user's optimiser has these."""
    rows = [
        (run, result.nan_points, result.bounds_read, result.points_hash)
        for run, result in results.items()
        if "points_hash" in result
    ]
    schema = {"run": int, "nan_points": int, "bounds_read": bool, "points_hash": int}
    return pl.DataFrame(rows, schema, orient="row")


def _with_errors(rows: pl.DataFrame, optimum: float | None) -> pl.DataFrame:
    """Add the errors. A run that has seen only NaN is worse than any other."""
    value = pl.col("value").fill_nan(math.inf)
    return rows.with_columns(value, error=value - pl.lit(optimum, pl.Float64))
