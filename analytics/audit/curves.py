"""Checkpoints that no search explains: errors that rise, and a last row far below the others."""

from dataclasses import replace

import polars as pl

from ...transforms.wording import counted
from ..performance.results import PAIR, RUN, Results
from ..performance.settings import OFFICIAL_THRESHOLD
from .finding import Finding, by_algorithm

_DROP = 10
# With this many checkpoints, the last step is too short for any search to gain so much.
_MANY_CHECKPOINTS = 100
# Longer steps count only if the run did not halve its error in the two steps before, on several
# problems. On one or two, a late restart can do the same.
_STALLED, _FEWEST_PROBLEMS = 2, 3
_SHARE_OF_RUNS = {True: 0.2, False: 0.5}

_ERRORS = pl.col("errors").list


def rising_errors(results: Results, curves: pl.DataFrame) -> list[Finding]:
    """A solved run is often padded with 1e-8, so only rises above that count."""
    step = pl.element()
    rises = _ERRORS.eval((step > step.shift()) & (step > OFFICIAL_THRESHOLD) & step.is_finite())
    cases = curves.with_columns(rises=rises).filter(pl.col("rises").list.any())
    findings = []
    for algorithm, problems, own in by_algorithm(cases):
        first = own.row(0, named=True)
        at = first["rises"].index(True)
        evidence = (
            f"The error rises in {counted(own.height, 'run')}, as from {first['errors'][at - 1]:g} "
            f"to {first['errors'][at]:g} at checkpoint {at + 1} of run {first['run']}."
        )
        altered = _with_finals(results, own.select(*RUN, final=_ERRORS.min()))
        otherwise = "With each run's lowest error as its result"
        findings.append(Finding("rising_error", algorithm, problems, evidence, otherwise, altered))
    return findings


def last_rows(results: Results, curves: pl.DataFrame) -> list[Finding]:
    """Many runs on one problem that all gain a factor of ten in their last step."""
    last, before, earlier = (_ERRORS.get(at, null_on_oob=True) for at in (-1, -2, -4))
    is_fine = _ERRORS.len() >= _MANY_CHECKPOINTS
    factor = before / last.clip(OFFICIAL_THRESHOLD)
    drops = (factor >= _DROP) & (is_fine | (earlier <= _STALLED * before))
    share = is_fine.replace_strict(_SHARE_OF_RUNS)
    cases = (
        curves.with_columns(drops=drops.fill_null(False), factor=factor, share=share)
        .filter(
            "drops",
            (pl.mean("drops") >= pl.max("share")).over(PAIR),
            pl.sum("drops").over(PAIR) > 1,
        )
        .filter(is_fine | (pl.n_unique("problem").over("algorithm") >= _FEWEST_PROBLEMS))
        .sort("algorithm", "factor", descending=[False, True], maintain_order=True)
    )
    findings = []
    for algorithm, problems, own in by_algorithm(cases):
        first = own.row(0, named=True)
        evidence = (
            f"In {counted(own.height, 'run')} the last error is under a tenth of the one before, "
            f"as {first['errors'][-1]:g} after {first['errors'][-2]:g} in run {first['run']}."
        )
        all_runs = curves.filter(pl.col("problem").is_in(problems), algorithm=algorithm)
        altered = _with_finals(results, all_runs.select(*RUN, final=before, last=_ERRORS.len()))
        otherwise = "With the row before as its result on these problems"
        findings.append(Finding("last_row", algorithm, problems, evidence, otherwise, altered))
    return findings


def _with_finals(results: Results, finals: pl.DataFrame) -> Results:
    """Give some runs another `final` error, and their checkpoint `last` too if it is named."""
    runs = results.runs.join(finals, on=RUN, how="left").with_columns(
        error=pl.coalesce("final", "error")
    )
    if "last" not in finals.columns:
        return replace(results, runs=runs)
    ends = finals.select(*RUN, "final", checkpoint=pl.col("last").cast(pl.Int64))
    checkpoints = results.checkpoints.join(ends, on=[*RUN, "checkpoint"], how="left")
    return replace(
        results,
        runs=runs,
        checkpoints=checkpoints.with_columns(error=pl.coalesce("final", "error")),
    )
