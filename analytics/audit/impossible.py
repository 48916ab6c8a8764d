"""Numbers that cannot be errors: those below the optimum, and placeholders."""

from dataclasses import replace

import polars as pl

from ...transforms.wording import counted
from ..performance.results import RUN, Results
from ..performance.settings import OFFICIAL_THRESHOLD
from .finding import Finding, by_algorithm

# Real errors reach 1e112, but are never round. Programs write these for "no result yet".
_FILL_VALUES = [float(f"1e{power}") for power in range(10, 300)]
_FILL_VALUES += [float("9" * digits) for digits in range(7, 16)] + [3.4028234663852886e38]
_HUGE = 1e300


def impossible_numbers(results: Results) -> list[Finding]:
    error = pl.col("error")
    # A number that is printed with few digits may be round by chance, but not in several runs.
    recurs = pl.n_unique("run").over("algorithm", "error") > 2
    odd = {
        "below_optimum": (error < -OFFICIAL_THRESHOLD, "below the optimum"),
        "placeholder": (
            (error >= _HUGE) | (error.is_in(_FILL_VALUES) & recurs),
            "infinite or a round fill value",
        ),
    }
    parts = {True: results.runs, False: results.checkpoints}
    extremes = pl.concat(
        rows.filter(~error.is_between(0, min(_FILL_VALUES), "left")).select(
            *RUN, "error", is_final=is_final
        )
        for is_final, rows in parts.items()
    )
    findings = []
    for kind, (condition, what) in odd.items():
        cases = extremes.filter(condition).unique(RUN, keep="first", maintain_order=True)
        cases = cases.sort(
            "algorithm", "is_final", *RUN[1:], descending=[False, True, False, False]
        )
        for algorithm, problems, own in by_algorithm(cases):
            first = own.row(0, named=True)
            evidence = (
                f"A number is {what} in {counted(own.height, 'run')}, as {first['error']:g} in "
                f"run {first['run']}."
            )
            finding = Finding(kind, algorithm, problems, evidence)
            if not first["is_final"]:
                finding = replace(finding, otherwise="Since none is a final error", altered=results)
            findings.append(finding)
    return findings
