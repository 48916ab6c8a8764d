"""A problem's rows of `normalized_sensitivity` and `feature_spreads`, for one normalisation."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from ...models.warehouse import Warehouse
from ...transforms.objective import FloatArray
from ..landscapes.distances import SIGNIFICANT_DIGITS, TESTED_VALUE
from ..landscapes.shifts import NOTICEABLE_EFFECT, sensitivity
from .testing import compare_arrays

Summary = dict[str, pl.DataFrame]

_COLUMNS = "transformation", "feature", "sensitivity", "moved", "instances"
_BASE = """
SELECT feature, value FROM features JOIN base_instances USING (study, problem, instance)
WHERE study = ? AND problem = ? AND sample > 0
ORDER BY sample
"""


def stored_summary(warehouse: Warehouse, study: str, problem: str) -> Summary:
    """Sum up the study's own features and shifts."""
    with warehouse.reading():
        return {
            "normalized_sensitivity": sensitivity(warehouse, study, problem).select(_COLUMNS),
            "feature_spreads": _spreads(warehouse.read(_BASE, [study, problem])),
        }


def computed_summary(
    warehouse: Warehouse,
    names: Sequence[str],
    features: FloatArray,
    transformations: Sequence[str],
    alpha: float,
    correction: str,
) -> Summary:
    """Sum up (instances, designs, features) values, whose first instance is the base."""
    base, others = features[0], features[1:]
    values = {"feature": list(names) * len(base), "value": base.ravel()}
    summary = {"feature_spreads": _spreads(pl.DataFrame(values, nan_to_null=True))}
    if len(others):
        shifts = compare_arrays(np.broadcast_to(base, others.shape), others, names)
        judged = shifts.with_columns(
            transformation=pl.Series(transformations[1:]).gather(shifts["instance"]),
            rejected=pl.col(TESTED_VALUE[correction]) < alpha,
        )
        with warehouse.reading() as connection:
            connection.register("judged", judged)
            rows = warehouse.read("FROM sensitivity_of('judged', ?)", [NOTICEABLE_EFFECT])
        summary["normalized_sensitivity"] = rows.select(_COLUMNS)
    return summary


def _spreads(base: pl.DataFrame) -> pl.DataFrame:
    # Rounded, or a constant's last digits would count as a difference between problems.
    values = pl.col("value").round_sig_figs(SIGNIFICANT_DIGITS)
    lists = base.group_by("feature").agg(values, defined=values.is_not_null().mean())
    return lists.select(
        "feature",
        "defined",
        mean=pl.col("value").list.mean().round_sig_figs(SIGNIFICANT_DIGITS),
        spread=pl.col("value").list.std().fill_nan(None),
    ).sort("feature")
