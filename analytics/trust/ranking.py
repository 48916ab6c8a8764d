"""Features ranked by their stability against their power to tell problems apart."""

import polars as pl

from ...models.warehouse import Warehouse
from ...transforms.ela import X_ONLY_FEATURES
from ..landscapes.shifts import NOTICEABLE_EFFECT

MIN_POWER = 0.5
MIN_DEFINED = 0.95

_MEASURES = """
WITH spreads AS (
    SELECT normalization, feature, problem, dimension, mean, spread, defined
    FROM feature_spreads JOIN problems USING (problem)
    WHERE study = $study AND NOT list_contains($left_out, feature)
), powers AS (
    SELECT normalization, feature,
        avg((abs(a.mean - b.mean) > $effect * sqrt((a.spread ** 2 + b.spread ** 2) / 2))::INTEGER)
            AS power
    FROM spreads AS a JOIN spreads AS b USING (normalization, feature, dimension)
    WHERE a.problem < b.problem
    GROUP BY ALL
), kinds AS (
    SELECT normalization, feature, transformation, avg(moved ORDER BY problem) AS moved
    FROM normalized_sensitivity WHERE study = $study
    GROUP BY normalization, feature, transformation
), moves AS (
    SELECT normalization, feature, avg(moved ORDER BY transformation) AS moved
    FROM kinds GROUP BY normalization, feature
)
SELECT normalization, feature, moved, power, avg(defined ORDER BY problem) AS defined
FROM spreads LEFT JOIN moves USING (normalization, feature)
    LEFT JOIN powers USING (normalization, feature)
GROUP BY normalization, feature, moved, power
ORDER BY normalization, feature
"""


def feature_trust(warehouse: Warehouse, study: str) -> pl.DataFrame:
    """Return a study's rows of `feature_trust`."""
    given = {"study": study, "left_out": list(X_ONLY_FEATURES), "effect": NOTICEABLE_EFFECT}
    return rank_features(warehouse.read(_MEASURES, given))


def rank_features(measures: pl.DataFrame) -> pl.DataFrame:
    """Add `rank` and `stable` to each normalisation's `moved`, `power` and `defined`."""
    # Rounding keeps shares that are equal as fractions tied.
    moved, power = pl.col("moved").round(12), pl.col("power")
    qualifies = (power >= MIN_POWER) & (pl.col("defined") >= MIN_DEFINED)
    stable = qualifies & (moved <= moved.filter(qualifies).median())
    return measures.with_columns(
        rank=(power - moved).round(10).rank("min", descending=True).over("normalization"),
        stable=stable.over("normalization").fill_null(False),
    )
