"""Runs that stand twice: within an algorithm's results, or in those of two algorithms."""

from dataclasses import replace

import polars as pl

from ...transforms.wording import counted, listing
from ..performance.results import PAIR, RUN, Results
from ..performance.settings import OFFICIAL_THRESHOLD
from .finding import Finding, by_algorithm

# A copy may be rounded. Independent runs often share a few numbers, such as local optima, so a
# series must have several different ones, and rounded runs must agree several times.
_DIGITS = 4
_FEWEST_DIFFERENT, _FEWEST_RUNS = 5, 3

_ERRORS = pl.col("errors").list


def repeated_runs(results: Results, curves: pl.DataFrame) -> list[Finding]:
    """Compare whole runs, and each problem's final errors as run 0."""
    finals = results.runs.group_by(PAIR).agg(errors=pl.col("error").sort(), run=pl.lit(0, pl.Int64))
    # Runs that end in a few local optima can have the same final errors by chance.
    finals = finals.filter(2 * _ERRORS.n_unique() > _ERRORS.len())
    series = pl.concat([curves, finals], how="diagonal")
    is_run = pl.col("run") > 0
    shared = _repeated(series, _DIGITS).filter(pl.col("algorithms").list.len() > 1)
    shared = shared.filter(((is_run.sum() >= _FEWEST_RUNS) | ~is_run.all()).over(PAIR))
    own = _repeated(series, None).filter(pl.col("algorithms").list.len() == 1)
    return [
        *(_between(*case) for case in by_algorithm(shared)),
        *(_within(*case, results) for case in by_algorithm(own)),
    ]


def _repeated(series: pl.DataFrame, digits: int | None) -> pl.DataFrame:
    """The series that stand more than once, with the `algorithms` and `places` that have them."""
    number = pl.element().round_sig_figs(digits) if digits else pl.element()
    compared = _ERRORS.eval(pl.when(pl.element() > OFFICIAL_THRESHOLD).then(number).otherwise(0.0))
    hashed = (
        series.with_columns(errors=compared)
        .select(*RUN, same=pl.col("errors").hash(), different=_ERRORS.n_unique())
        .filter(pl.col("different") >= _FEWEST_DIFFERENT, pl.col("same").is_duplicated())
        .sort(RUN)
    )
    others = hashed.group_by("same").agg(
        algorithms=pl.col("algorithm").unique().sort(), places=pl.struct("problem", "run")
    )
    return hashed.join(others, on="same", maintain_order="left")


def _between(algorithm: str, problems: list[str], own: pl.DataFrame) -> Finding:
    others = listing(sorted({name for names in own["algorithms"] for name in names} - {algorithm}))
    runs = own.filter(pl.col("run") > 0).height
    what = f"The checkpoints of {counted(runs, 'run')}" if runs else "The final errors of all runs"
    evidence = f"{what} equal, to {_DIGITS} digits, those of {others}."
    return Finding("shared_runs", algorithm, problems, evidence)


def _within(algorithm: str, problems: list[str], own: pl.DataFrame, results: Results) -> Finding:
    one, other, *_ = own["places"][0]
    if one["problem"] != other["problem"]:
        evidence = (
            f"Different problems have the same results, as {one['problem']} and {other['problem']}."
        )
        return Finding("repeated_runs", algorithm, problems, evidence)
    evidence = (
        f"{own.height:,} runs repeat one another, as runs {one['run']} and {other['run']} do."
    )
    different = (
        results.runs.filter(algorithm=algorithm).group_by("problem").agg(pl.n_unique("error"))
    )
    if different["error"].max() == 1:
        evidence = "All runs on a problem are the same, as those of a deterministic algorithm are."
    later = own.filter(~pl.col("same").is_first_distinct())
    altered = replace(results, runs=results.runs.join(later, on=RUN, how="anti"))
    otherwise = "With each of them counted once"
    return Finding("repeated_runs", algorithm, problems, evidence, otherwise, altered)
