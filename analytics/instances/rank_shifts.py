"""How far optimisers' ranks move on transformed instances, beside how far the features do."""

import numpy as np
import polars as pl

from ...models.warehouse import Warehouse
from ...transforms.ela import X_ONLY_FEATURES
from ..landscapes.shifts import NOTICEABLE_EFFECT
from ..performance.arithmetic import Floats, average_ranks
from ..performance.ranks import rank_rows
from ..performance.results import Results, final_results

#: Optimisers that only ever ask which of two values is lower. They cannot notice a scaling of y.
COMPARISON_BASED = ("DE", "SADE", "PSO", "CLPSO", "HCLPSO")
_RESAMPLES = 2000

_FEATURE_SHIFTS = """
WITH own AS (
    FROM feature_shifts JOIN instances USING (study, problem, instance)
    WHERE study = $2 AND feature_set = $3 AND NOT list_contains($4, feature)
)
FROM moved_shares_of(own, $1) ORDER BY ALL
"""
_CONTROLS = """
WITH own AS (FROM instance_runs JOIN instances USING (study, problem, instance) WHERE study = ?)
SELECT *, list_contains(?, algorithm) AS comparison_based FROM scaling_controls_of(own) ORDER BY ALL
"""


def rank_shift_tables(
    warehouse: Warehouse, study: str, seed: int, feature_set: str = "ela"
) -> dict[str, pl.DataFrame]:
    """Return a study's rows of `rank_shifts`, `rank_shift_links` and `rank_shift_controls`."""
    with warehouse.reading():
        runs = warehouse.read("FROM instance_runs WHERE study = ?", [study])
        chosen = [NOTICEABLE_EFFECT, study, feature_set, list(X_ONLY_FEATURES)]
        moved = warehouse.read(_FEATURE_SHIFTS, chosen)
        controls = warehouse.read(_CONTROLS, [study, list(COMPARISON_BASED)])
    shifts = moved.join(rank_shifts(runs), on=["problem", "instance"], maintain_order="left")
    rng = np.random.default_rng(seed)
    links = [
        {"transformation": kind, **link(rows, rng)}
        for (kind,), rows in shifts.sort("transformation", "problem", "instance")
        .drop_nulls("feature_shift")
        .group_by("transformation", maintain_order=True)
    ]
    return {
        "rank_shifts": shifts.drop("transformation"),
        "rank_shift_links": pl.DataFrame(links).fill_nan(None),
        "rank_shift_controls": controls,
    }


def rank_shifts(runs: pl.DataFrame) -> pl.DataFrame:
    """Return each instance's `rank_shift` from the recentred one, and its problem's `rank_noise`.

    Both are mean absolute changes of an algorithm's rank, from the recentred one's seed set 0.
    """
    cell = ["problem", "instance", "seed_set"]
    cells = runs.with_columns(cell=pl.struct(cell).rank("dense").cast(pl.String))
    finals = final_results(Results(cells.select("algorithm", "error", problem="cell")))
    ranks = rank_rows(finals).select("algorithm", "rank", cell="problem")
    ranks = ranks.join(cells.select(*cell, "cell").unique(), on="cell")
    base = ranks.filter(instance="recentred", seed_set=0).select(
        "problem", "algorithm", base="rank"
    )
    changes = ranks.join(base, on=["problem", "algorithm"]).select(
        "problem", "instance", "seed_set", change=(pl.col("rank") - pl.col("base")).abs()
    )
    noise = changes.filter(pl.col("seed_set") > 0).group_by("problem")
    return (
        changes.filter(pl.col("instance") != "recentred")
        .group_by("problem", "instance")
        .agg(rank_shift=pl.col("change").mean())
        .join(noise.agg(rank_noise=pl.col("change").mean()), on="problem")
    )


def link(shifts: pl.DataFrame, rng: np.random.Generator) -> dict[str, float]:
    """Sum up one kind of transformation, with 95% intervals from resampling whole problems."""
    means = shifts.select("feature_shift", "rank_shift", "rank_noise").to_numpy().mean(axis=0)
    pairs = shifts.select("problem", "feature_shift", pl.col("rank_shift") - pl.col("rank_noise"))
    parts = [part.to_numpy() for part in pairs.partition_by("problem", include_key=False)]
    excess, correlation = _excess_and_correlation(np.concatenate(parts))
    row = dict(zip(("feature_shift", "rank_shift", "rank_noise"), means.tolist(), strict=True))
    row |= {"instances": shifts.height, "excess": excess, "correlation": correlation}
    draws = rng.integers(len(parts), size=(_RESAMPLES if len(parts) > 1 else 0, len(parts)))
    again = [_excess_and_correlation(np.concatenate([parts[i] for i in draw])) for draw in draws]
    for name, values in zip(("excess", "correlation"), np.reshape(again, (-1, 2)).T, strict=True):
        known = values[~np.isnan(values)]
        low, high = np.quantile(known, [0.025, 0.975]) if len(known) else (np.nan, np.nan)
        row |= {f"{name}_low": float(low), f"{name}_high": float(high)}
    return row


def _excess_and_correlation(pairs: Floats) -> tuple[float, float]:
    """The mean of column 1, and Spearman's correlation of the two; NaN if either is constant."""
    ranks = average_ranks(pairs.round(12).T)
    varies = np.ptp(ranks, axis=1).all()
    return float(pairs[:, 1].mean()), float(np.corrcoef(ranks).flat[1]) if varies else np.nan
