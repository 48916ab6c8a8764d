"""What a study found, in a few sentences computed from the warehouse."""

import polars as pl

from ..models.warehouse import Warehouse
from ..transforms.wording import counted, span
from .captioned import with_footnote
from .performance.centre_bias import centre_bias_lines, load_centre_bias

_SHOWN = 3

_LANDSCAPE_SIZE = "SELECT * EXCLUDE study FROM landscape_sizes WHERE study = ?"
_METHOD = "SELECT definition ->> '$.landscapes.normalize' FROM studies WHERE study = ?"
_TRANSFORMATIONS = """
SELECT transformation, rejected FROM normalization_effects
WHERE study = $name AND normalization = $method AND rejected IS NOT NULL
ORDER BY rejected DESC, transformation
"""
_MOVED = """
SELECT feature, moved, stable FROM feature_advice
WHERE study = $name AND normalization = $method AND moved IS NOT NULL ORDER BY rank, feature
"""

_RUN_SIZE = "SELECT count(*), min(budget), max(budget) FROM runs WHERE collection = ?"

_LEADERS = """
SELECT label, score FROM scores JOIN entrants USING (collection, algorithm)
WHERE collection = ? AND scheme = 'mean_rank' AND score IS NOT NULL ORDER BY score, algorithm
"""

_CAUTIONS = """
SELECT 'Caution: ' || label || ': ' || message
FROM analysis_notes JOIN entrants USING (collection, algorithm)
WHERE collection = ? AND topic = 'runs' ORDER BY note
"""


def landscape_findings(warehouse: Warehouse, study: str) -> list[str]:
    """Name the most and least stable features, and say what moves them."""
    sizes = warehouse.read(_LANDSCAPE_SIZE, [study])
    if sizes.is_empty():
        return []
    problems, instances, values, undefined = sizes.row(0)
    held = f"{counted(instances, 'instance')} of {counted(problems, 'problem')}"
    size = f"{values:,} ELA values of {held}"
    findings = [size + (f"; {undefined:,} are undefined." if undefined else ".")]
    given = {"name": study, "method": warehouse.read(_METHOD, [study]).item()}
    features = warehouse.read(_MOVED, given)
    if features.is_empty():
        return [*findings, "Judging stability needs transformed instances and at least 2 samples."]
    # These are the rows of the report's table, which puts a feature that says nothing last.
    most = features.filter("stable")
    least = features.sort("moved", "feature", descending=[True, False])
    return [
        *findings,
        f"Most stable features that tell problems apart: {_shares(most.head(_SHOWN))}."
        if most.height
        else f"Most stable features: {_shares(least.reverse().head(_SHOWN))}.",
        f"Least stable features: {_shares(least.head(_SHOWN))}.",
        "(In brackets: the instances that move the feature by more than its spread between "
        "designs. The four features that ignore y are left out.)",
        f"Features that the KS test rejects: {_shares(warehouse.read(_TRANSFORMATIONS, given))}.",
    ]


def performance_findings(
    warehouse: Warehouse, collection: str, with_cautions: bool = True
) -> list[str]:
    """Name the best algorithm and any that looks broken, and give the Oracle's margin."""
    margins = warehouse.read("FROM oracle_margins WHERE collection = ?", [collection])
    if margins.is_empty():
        return []
    margin = margins.row(0, named=True)
    leaders = warehouse.read(_LEADERS, [collection]).head(_SHOWN)
    best, *next_best = (f"{label} (mean rank {score:.2f})" for label, score in leaders.iter_rows())
    findings = [
        _run_size(warehouse, collection, margin["algorithms"], margin["problems"]),
        f"Best algorithm: {best}" + (f", then {' and '.join(next_best)}." if next_best else "."),
        *(warehouse.read(_CAUTIONS, [collection]).to_series() if with_cautions else ()),
        f"The Oracle, which picks the best algorithm on each problem, has mean rank "
        f"{margin['oracle_rank']:.2f}: a margin of "
        f"{margin['single_best_rank'] - margin['oracle_rank']:.2f}.",
    ]
    if margin["split_oracle_rank"] is not None:
        findings.append(
            "Part of that is luck. Choosing on half the runs and ranking on the rest, the margin "
            f"is {margin['split_single_best_rank'] - margin['split_oracle_rank']:.2f}."
        )
    return with_footnote([*findings, *centre_bias_lines(load_centre_bias(warehouse, collection))])


def _run_size(warehouse: Warehouse, collection: str, algorithms: int, problems: int) -> str:
    runs, least, most = warehouse.read(_RUN_SIZE, [collection]).row(0)
    field = f"{counted(algorithms, 'algorithm')} on {counted(problems, 'problem')}"
    size = f"{counted(runs, 'run')}; {field}"
    if least is None:
        return f"{size}."
    return f"{size}, with {span(least, most)} evaluations a run."


def _shares(rows: pl.DataFrame) -> str:
    return ", ".join(f"{name} ({share:.0%})" for name, share, *_ in rows.iter_rows())
