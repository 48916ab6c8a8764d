"""Data checks: what is unusual about results that can still be read."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from .conventions import conventions
from .results import Result, Runs

GAP_KINDS = ["missing_problem", "missing_runs"]
SOLVED = 1e-8
# Real errors reach 1e112 (CEC 2017 F2); programs write the largest double or 1e300 for "none".
PLACEHOLDER = 1e300


def failed_checks(result: Result) -> Iterator[tuple[str, str]]:
    """The checks that one result fails, as (kind, detail)."""
    yield from result.failed_checks
    if (runs := result.runs) is None:
        if np.isnan(result.statistics.get("mean", np.nan)):
            yield "missing_data", "the summary has no mean, so it cannot be ranked"
        return
    count = len(runs.finals)
    if missing := int(np.isnan(runs.finals).sum()):
        yield "placeholder", f"{missing} of {count} runs end in no number and are left out"
    numbers = runs.trace.numbers if runs.trace else runs.finals
    if "failed_runs" in dict(result.failed_checks):
        numbers = numbers[np.isfinite(numbers)]
    if huge := int((np.abs(numbers) >= PLACEHOLDER).sum()):
        yield "placeholder", f"{huge} of {len(numbers)} numbers are infinite or at least 1e300"
    if trace := runs.trace:
        later = trace.numbers[1:]
        # A solved run is often padded with 1e-8, which is above its last error.
        rises = (later > trace.numbers[:-1]) & (trace.run[1:] == trace.run[:-1])
        rises &= (later > SOLVED) | (not runs.are_errors)
        rises &= np.isfinite(later) | ("failed_runs" not in dict(result.failed_checks))
        if rises.any():
            rising, first = trace.run[1:][rises], int(rises.argmax()) + 1
            checkpoint = first - np.searchsorted(trace.run, rising[0]) + 1
            yield (
                "rising_error",
                f"{len(np.unique(rising))} of {count} runs get worse between checkpoints, first "
                f"run {rising[0] + 1} at checkpoint {checkpoint}",
            )
    for fault in fe_term_faults(runs):
        yield "fe_term", fault


def fe_term_faults(runs: Runs) -> Iterator[str]:
    """Why the FEterm entries are not the evaluations at which the runs ended."""
    if (fe_term := runs.fe_term) is None:
        return
    count, solved = len(fe_term), runs.finals <= SOLVED
    checkpoints = len(runs.trace.run) // count if runs.trace else 0
    budget = np.full(count, np.nan) if runs.budget is None else runs.budget
    if (fe_term <= checkpoints + 1).all() and not (budget <= checkpoints + 1).any():
        yield "FEterm holds row numbers, not evaluation counts"
        return
    early = np.zeros(count, bool)
    if runs.trace and checkpoints > 1 and len(runs.trace.run) == checkpoints * count:
        early = runs.trace.numbers.reshape(count, checkpoints)[:, -2] <= SOLVED
    faults = {
        "is not a positive whole number": ~((fe_term >= 1) & (fe_term == np.round(fe_term))),
        "is the budget though the run was solved earlier": early & (fe_term == budget),
        "exceeds the budget": fe_term > budget,
        "is below the budget though the run is unsolved": ~solved & (fe_term < budget),
    }
    for fault, where in faults.items():
        if where.any():
            yield f"in {where.sum()} of {count} runs FEterm {fault}"


def gaps(held: pl.DataFrame) -> pl.DataFrame:
    """The problems and runs that algorithms lack: algorithm, problem, kind and detail.

    An algorithm should have the collection's problems, and the scored functions of each dimension
    that the collection covers; problems that the suite does not score may be absent. It should
    have as many runs as the rules ask for, and as any other algorithm has.

    Args:
        held: A row for each result of a collection: algorithm, problem, suite, function,
            dimension, variant and runs, which is null for a summary.
    """
    expected, official_runs = set(), {}
    places = held.select("suite", "dimension", "variant", "function", "problem").unique()
    for (name, size, variant), group in places.group_by("suite", "dimension", "variant"):
        suite = conventions(name)
        unscored = suite.rules.unscored if suite.rules else ()
        expected |= {key for *_, function, key in group.rows() if (function, size) not in unscored}
        if suite.suite:
            expected |= {suite.key(f, d, variant) for f, d in suite.suite.scored if d == size}
            official_runs[name] = suite.suite.rules.runs
    rows = [
        (algorithm, key, "missing_problem", "no result")
        for algorithm, problems in held.group_by("algorithm").agg("problem").rows()
        for key in expected - set(problems)
    ]
    held = held.with_columns(most=pl.col("runs").max().over("problem")).drop_nulls("runs")
    for algorithm, key, name, runs, most in held[
        "algorithm", "problem", "suite", "runs", "most"
    ].rows():
        if runs < (due := max(most, official_runs.get(name, 0))):
            rows.append((algorithm, key, "missing_runs", f"{runs} of {due} runs"))
    schema = dict.fromkeys(["algorithm", "problem", "kind", "detail"], pl.String)
    return pl.DataFrame(sorted(rows), schema, orient="row")
