"""Fixed-budget and ECDF curves from the checkpoints of runs."""

import numpy as np
import polars as pl

from .arithmetic import Floats, quantile
from .notes import Note, some_problems
from .results import PAIR, Results, measured, problem_measures, problem_set

#: The ECDF's error targets: five to a decade from 1e-8 to 1e2.
TARGETS = np.array([float(f"{10 ** (step / 5):.12e}") for step in range(-40, 11)])

_MOST_POINTS = 64
# Joining and grouping ten million checkpoints at once would take gigabytes.
_ROWS_AT_ONCE = 500_000
_QUARTILES = {"lower_quartile": 0.25, "median": 0.5, "upper_quartile": 0.75}
_TRACE = ["run", "checkpoint", "evaluations", "result"]
_CURVE = ["mean", *_QUARTILES]


def curve_tables(
    results: Results, threshold: float, field: list[str]
) -> tuple[dict[str, pl.DataFrame], list[Note]]:
    """The tables `fixed_budget_curves` and `ecdf_curves`, where checkpoints allow them.

    A run's result at a budget is that of its last checkpoint within it. One algorithm's curves
    on one problem set share their budgets: the recorded ones, thinned to 64 on a log scale.
    Only the algorithms of the `field` get an ECDF.
    """
    traces = _traces(results, threshold)
    notes = _without_checkpoints(results, traces)
    if traces.is_empty():
        return {}, notes
    ranked = pl.col("algorithm").is_in(field)
    entrants = pl.col("algorithm").filter(ranked).n_unique().over("problem_set")
    everyone = ranked.sum().over("problem") == entrants
    traces = traces.with_columns(in_ecdf=ranked & everyone & (pl.col("measure") == "error"))
    fixed, ecdf = zip(
        *map(_set_curves, traces.partition_by("algorithm", "problem_set")), strict=True
    )
    return {"fixed_budget_curves": pl.concat(fixed), "ecdf_curves": pl.concat(ecdf)}, notes


def _traces(results: Results, threshold: float) -> pl.DataFrame:
    """One row per algorithm and problem, with its checkpoints as lists."""
    problems = results.problems.select("problem", problem_set()).join(
        problem_measures(results), on="problem", maintain_order="left"
    )
    slices = list(results.checkpoints.iter_slices(_ROWS_AT_ONCE)) or [results.checkpoints]
    keys = [*PAIR, "problem_set", "measure"]
    parts = (
        rows.join(problems, on="problem")
        .with_columns(result=measured(threshold))
        .drop_nulls(["evaluations", "result"])
        .group_by(keys)
        .agg(_TRACE)
        for rows in slices
    )
    return pl.concat(parts).group_by(keys).agg(pl.col(_TRACE).explode()).sort(PAIR)


def _without_checkpoints(results: Results, traces: pl.DataFrame) -> list[Note]:
    if results.checkpoints.is_empty():
        return [Note("curves", "withheld", "There are no checkpoints to draw curves from.")]
    missing = results.runs.select(PAIR).unique().join(traces, on=PAIR, how="anti").sort(PAIR)
    return [
        Note(
            "curves",
            "left_out",
            f"No checkpoints with known evaluations on {some_problems(problems)}.",
            algorithm,
        )
        for algorithm, problems in missing.group_by("algorithm", maintain_order=True).all().rows()
    ]


def _set_curves(traces: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Both curves of one algorithm on one problem set."""
    budgets = thinned(traces["evaluations"].explode().unique().sort().to_numpy(), _MOST_POINTS)
    fixed, reached = [], []
    for in_ecdf, *lists in zip(*traces["in_ecdf", *_TRACE], strict=True):
        runs, numbers, evaluations, values = (items.to_numpy() for items in lists)
        order = np.lexsort((numbers, evaluations, runs))
        at_budget = _carry_forward(runs[order], evaluations[order], values[order], budgets)
        fixed.append(_describe(at_budget))
        if in_ecdf:
            reached.append(_reached(np.fmin.accumulate(at_budget, axis=0)))
    grid = pl.DataFrame({"evaluations": budgets})
    fixed_budget = (
        traces.select(PAIR)
        .join(grid, how="cross", maintain_order="left_right")
        .hstack(pl.DataFrame(np.concatenate(fixed), schema=_CURVE, orient="row"))
        .filter(pl.col("mean").is_not_nan())
    )
    ecdf = grid.with_columns(
        algorithm=pl.lit(traces["algorithm"][0]),
        problem_set=pl.lit(traces["problem_set"][0]),
        problems=len(reached),
        proportion=pl.Series(np.mean(reached, axis=0) if reached else np.zeros(len(budgets))),
    )
    return fixed_budget, ecdf.filter(pl.col("problems") > 0)


def thinned(recorded: np.ndarray, most: int) -> np.ndarray:
    """At most so many of some ascending evaluation counts, evenly spread on a log scale."""
    if len(recorded) <= most:
        return recorded
    spaced = np.geomspace(max(1, recorded[0]), recorded[-1], most).round()
    return np.unique(recorded[np.searchsorted(recorded, spaced)])


def _carry_forward(
    runs: np.ndarray, evaluations: np.ndarray, values: Floats, budgets: np.ndarray
) -> Floats:
    """Each run's latest result, of shape (budgets, runs); NaN before its first checkpoint."""
    _, first, run = np.unique(runs, return_index=True, return_inverse=True)
    stride = budgets[-1] + 1
    wanted = budgets[:, None] + stride * np.arange(len(first))
    latest = np.searchsorted(evaluations + stride * run, wanted, side="right") - 1
    return np.where(latest >= first, values[latest], np.nan)


def _describe(at_budget: Floats) -> Floats:
    ordered = np.sort(at_budget, axis=1)
    mean = (ordered / ordered.shape[1]).sum(axis=1)
    return np.column_stack([mean, *(quantile(ordered, share) for share in _QUARTILES.values())])


def _reached(errors: Floats) -> Floats:
    """The share of (run, target) pairs reached at each budget. NaN sorts last and reaches none."""
    return 1 - np.searchsorted(TARGETS, errors).mean(axis=1) / len(TARGETS)
