"""The rows of `audit_findings`."""

import polars as pl

from ..performance.analysis import Analysis
from ..performance.results import RUN
from .counts import odd_counts
from .curves import last_rows, rising_errors
from .effects import Effects
from .impossible import impossible_numbers
from .numbering import odd_numbering
from .repeats import repeated_runs

_COLUMNS = {
    "kind": pl.String,
    "algorithm": pl.String,
    "problems": pl.Int64,
    "problem": pl.String,
    "evidence": pl.String,
    "effect": pl.String,
}


def audit(analysis: Analysis, reference: pl.DataFrame, recorded_here: bool = False) -> pl.DataFrame:
    """A row for each finding.

    Args:
        analysis: A collection with all of its checkpoints.
        reference: Other runs' `median` errors on its problems, by `profile` and `algorithm`.
        recorded_here: Whether cecatlas took the checkpoints from the evaluations itself. A sudden
            last gain is then real, as that of a final local search is.
    """
    results = analysis.results
    errors = pl.col("error").sort_by("checkpoint")
    curves = results.checkpoints.drop_nulls("error").group_by(RUN).agg(errors=errors).sort(RUN)
    medians = analysis.finals.filter(measure="error").with_columns(
        median=pl.coalesce("median", "mean")
    )
    findings = [
        *odd_numbering(results, medians, reference),
        *([] if recorded_here else last_rows(results, curves)),
        *repeated_runs(results, curves),
        *odd_counts(results),
        *impossible_numbers(results),
        *rising_errors(results, curves),
    ]
    effects = Effects(analysis)
    rows = [
        (f.kind, f.algorithm, len(f.problems), f.problems[0], f.evidence, effects.of(f))
        for f in findings
    ]
    return pl.DataFrame(rows, _COLUMNS, orient="row").with_row_index("finding", 1)
