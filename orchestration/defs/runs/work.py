"""Runs of one optimiser on one problem."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from ....transforms.custom import CustomProblem
from ....transforms.optimizers import minimize
from ....transforms.optimizers.user import unattended
from ....transforms.references import report_failure
from ....transforms.suites import ProblemInfo, Rules, find_suite, problem_from_key
from ....transforms.suites.optimum import require_not_below

#: The competitions count a run as solved at this error.
SOLVED = 1e-8


@dataclass(frozen=True)
class RunTask:
    """Some runs of `method`. `seeds` maps each run's number to its seed."""

    method: str
    options: Mapping[str, Any]
    problem: ProblemInfo | CustomProblem
    budget: int
    stop_when_solved: bool
    seeds: Mapping[int, int]


def compute_runs(task: RunTask) -> dict[str, pl.DataFrame]:
    """Return the rows of the runs' tables, less collection, algorithm and problem."""
    problem, optimum = task.problem, task.problem.optimum_value
    function = problem if isinstance(problem, CustomProblem) else problem_from_key(problem.key)
    rules = Rules() if isinstance(problem, CustomProblem) else find_suite(problem.suite).rules
    marks = rules.checkpoints(problem.dimension, task.budget)
    target = _target(optimum) if task.stop_when_solved and optimum is not None else None
    terms: dict[str, Any] = {"options": task.options, "checkpoints": marks, "target": target}
    with report_failure(task.method, problem.key), unattended():
        results = [
            minimize(function, function.bounds, task.method, task.budget, seed, **terms)
            for seed in task.seeds.values()
        ]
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
            "value": np.concatenate([result.trace for result in results]),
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


def _target(optimum: float) -> float:
    """Return the greatest value whose error, as it will be stored, counts as solved."""
    target = optimum + SOLVED
    return target if target - optimum <= SOLVED else math.nextafter(target, -math.inf)


def _with_errors(rows: pl.DataFrame, optimum: float | None) -> pl.DataFrame:
    """Add the errors. A run that has seen only NaN is worse than any other."""
    value = pl.col("value").fill_nan(math.inf)
    return rows.with_columns(value, error=value - pl.lit(optimum, pl.Float64))
