"""The rows of `feature_shifts` and `sensitivity` for one problem of a study."""

from typing import Any

import numpy as np
import polars as pl

from ...models.warehouse import Warehouse
from ...transforms.objective import FloatArray
from .distances import TESTED_VALUE, benjamini_hochberg, compare_samples

#: A feature has moved, or sets two problems apart, beyond this effect size.
NOTICEABLE_EFFECT = 1.0
_VALUES_AT_ONCE = 2_000_000

_OWN = "FROM features WHERE study = $study AND problem = $problem AND feature_set = $features"
# DoE2Vec has one fixed design, numbered 0, so its shift is a cosine and not a test over designs.
_SETS = """
SELECT DISTINCT feature_set, instance
FROM features JOIN base_instances USING (study, problem, instance)
WHERE study = ? AND problem = ? AND sample = 1 ORDER BY ALL
"""
_INSTANCES = f"SELECT DISTINCT instance {_OWN} AND instance NOT IN ('original', 'recentred')"
_VALUES = f"SELECT instance, feature, sample, value {_OWN} AND instance IN $instances"

_SENSITIVITY = f"""
WITH shifts AS (
    FROM feature_shifts JOIN instances USING (study, problem, instance)
    WHERE study = ? AND problem = ?
)
FROM sensitivity_of('shifts', {NOTICEABLE_EFFECT})
JOIN (SELECT DISTINCT feature, feature_set FROM shifts) USING (feature)
ORDER BY transformation, feature
"""


def feature_shifts(
    warehouse: Warehouse, study: str, problem: str, alpha: float = 0.05, correction: str = "none"
) -> pl.DataFrame:
    """Compare each instance's features with the base's. Each feature set is corrected apart."""
    unit = {"study": study, "problem": problem}
    parts = [
        _shifts(warehouse, unit | {"features": name}, base, alpha, correction)
        for name, base in warehouse.read(_SETS, [study, problem]).iter_rows()
    ]
    return pl.concat(parts)


def _shifts(
    warehouse: Warehouse, unit: dict[str, Any], base: str, alpha: float, correction: str
) -> pl.DataFrame:
    """Compare one feature set, a few instances at a time."""
    others = warehouse.read(_INSTANCES, unit)["instance"].sort()
    if others.is_empty():
        return pl.DataFrame()

    def read(instances: list[str]) -> pl.DataFrame:
        return warehouse.read(_VALUES, unit | {"instances": instances})

    rows = read([base])
    features, samples = rows["feature"].unique().to_list(), rows["sample"].n_unique()
    before = _as_array(rows, [base], features, samples)
    parts = []
    for chunk in others.to_frame().iter_slices(max(1, _VALUES_AT_ONCE // before.size)):
        instances = chunk["instance"].to_list()
        after = _as_array(read(instances), instances, features, samples)
        keys = chunk.join(
            pl.DataFrame({"feature": features}), how="cross", maintain_order="left_right"
        )
        parts.append(keys.hstack(compare_samples(before, after)))
    return (
        pl.concat(parts)
        .sort("p_value", descending=True)
        .with_columns(q_value=benjamini_hochberg(pl.col("p_value")).over("instance"))
        .with_columns(rejected=pl.col(TESTED_VALUE[correction]) < alpha)
        .rename({"n": "original_values", "m": "instance_values", "undefined": "undefined_values"})
        .sort("instance", "feature")
        .with_columns(feature_set=pl.lit(unit["features"], pl.Categorical))
    )


def _as_array(
    rows: pl.DataFrame, instances: list[str], features: list[str], samples: int
) -> FloatArray:
    """Arrange rows as (instances, features, samples)."""
    cells = rows.select(
        pl.col("instance").cast(pl.Enum(instances)).to_physical(),
        pl.col("feature").cast(pl.Enum(features)).to_physical(),
        # Independent designs are numbered on from the base's, so this pairs either kind.
        (pl.col("sample") - 1) % samples,
    )
    values = np.full((len(instances), len(features), samples), np.nan)
    values[*(column.to_numpy() for column in cells)] = rows["value"].to_numpy()
    return values


def sensitivity(warehouse: Warehouse, study: str, problem: str) -> pl.DataFrame:
    """Sum up the stored shifts by kind of transformation and feature, with the share `moved`."""
    return warehouse.read(_SENSITIVITY, [study, problem])
