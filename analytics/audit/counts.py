"""Evaluation counts that are at odds with the errors."""

from dataclasses import replace

import polars as pl

from ...transforms.wording import counted, listing
from ..performance.results import PAIR, RUN, Results
from ..performance.settings import OFFICIAL_THRESHOLD
from .finding import Finding, by_algorithm

# A search may finish its generation before it looks at the budget or writes a checkpoint.
_SLACK = 0.01


def odd_counts(results: Results) -> list[Finding]:
    """FEterm should lie between a run's last unsolved checkpoint and its first solved one."""
    cases = _with_faults(results).drop_nulls("fault").sort(RUN)
    findings = []
    for algorithm, problems, own in by_algorithm(cases):
        tally = own.group_by("fault", maintain_order=True).len().rows()
        faults = [f"{fault} in {counted(runs, 'run')}" for fault, runs in tally]
        first = own.row(0, named=True)
        count = first["evaluations"] if first["fe_term"] is None else first["fe_term"]
        evidence = (
            f"The evaluation count {listing(faults)}. "
            f"Run {first['run']} gives {count:,.0f} with the error {first['error']:g}."
        )
        kept = pl.when(pl.col("algorithm") != algorithm).then("fe_term")
        altered = replace(results, runs=results.runs.with_columns(fe_term=kept))
        otherwise = "With the counts that its checkpoints show"
        findings.append(
            Finding("evaluation_counts", algorithm, problems, evidence, otherwise, altered)
        )
    return findings


def _with_faults(results: Results) -> pl.DataFrame:
    solved = pl.col("error") <= OFFICIAL_THRESHOLD
    has_counts = results.runs.drop_nulls("fe_term").select(RUN)
    progress = (
        results.checkpoints.join(has_counts, on=RUN)
        .group_by(RUN)
        .agg(
            rows=pl.len(),
            solved_by=pl.col("evaluations").filter(solved).min(),
            unsolved_at=pl.col("evaluations").filter(~solved).max(),
        )
    )
    count, budget = pl.col("fe_term"), pl.col("budget")
    slack = _SLACK * budget
    odd = {
        "exceeds the budget": pl.coalesce(count, "evaluations") > budget + slack,
        "lies after the checkpoint that shows the run solved": count > pl.col("solved_by") + slack,
        "lies before a checkpoint that shows it unsolved": count < pl.col("unsolved_at") - slack,
    }
    is_small = (count <= pl.col("rows") + 1).fill_null(False).all()
    faults = {
        "is a row number": (is_small & pl.any_horizontal(odd.values()).any()).over(PAIR),
        **odd,
    }
    named = (pl.when(condition).then(pl.lit(fault)) for fault, condition in faults.items())
    return results.runs.join(progress, on=RUN, how="left").with_columns(fault=pl.coalesce(named))
