"""KS, EMD and effect size between many pairs of samples at once."""

import warnings
from typing import Any

import numpy as np
import polars as pl

from ...transforms.objective import FloatArray

#: Beyond this many digits two values differ by rounding noise, on which KS would reject.
SIGNIFICANT_DIGITS = 12
#: The column that each correction compares with alpha.
TESTED_VALUE = {"none": "p_value", "benjamini-hochberg": "q_value"}
_VALUES_AT_ONCE = 50_000
_KNOWN_P_VALUES: dict[tuple[int, int, float], float] = {}


def compare_samples(before: FloatArray, after: FloatArray) -> pl.DataFrame:
    """Compare each sample of `after` with its counterpart in `before`, which may be broadcast.

    The last axis runs over the designs, and NaN is left out. Values are rounded first.

    Returns:
        Per pair, in C order: `ks_statistic`, its exact two-sided `p_value`, `emd` after min-max
        scaling the two samples together, `effect_size` (the mean paired shift over the pooled
        standard deviation), and the counts `n` and `m` of values before and after and `undefined`.
    """
    shape = after.shape
    before, after = (np.broadcast_to(_rounded(side), shape) for side in (before, after))
    before, after = before.reshape(-1, shape[-1]), after.reshape(-1, shape[-1])
    step = max(1, _VALUES_AT_ONCE // shape[-1])
    blocks = [slice(start, start + step) for start in range(0, len(after), step)]
    gap, area = np.hstack([_cdf_gaps(before[rows], after[rows]) for rows in blocks])
    size = pl.col("n") * pl.col("m")
    measured = _with_counts_and_effects(
        pl.DataFrame({"before": _lists(before), "after": _lists(after), "gap": gap, "area": area})
    ).with_columns(pl.when(size > 0).then(pl.col("gap", "area")))
    return measured.join(
        _p_values(measured), on=["n", "m", "gap"], how="left", maintain_order="left"
    ).select(
        "p_value",
        "effect_size",
        "n",
        "m",
        "undefined",
        ks_statistic=pl.col("gap") / size,
        emd=(pl.col("area") / size).clip(upper_bound=1),
    )


def benjamini_hochberg(p_value: pl.Expr) -> pl.Expr:
    """Adjust p-values that are sorted from greatest to least. Nulls do not count as tests."""
    return (p_value * p_value.count() / p_value.rank("max")).cum_min()


def _rounded(values: FloatArray) -> FloatArray:
    rounded = pl.Series(values.ravel()).round_sig_figs(SIGNIFICANT_DIGITS)
    return rounded.to_numpy().reshape(values.shape)


def _lists(rows: FloatArray) -> pl.Series:
    return pl.Series(rows.ravel(), nan_to_null=True).reshape(rows.shape).arr.to_list()


def _with_counts_and_effects(groups: pl.DataFrame) -> pl.DataFrame:
    before, after = pl.col("before").list.drop_nulls(), pl.col("after").list.drop_nulls()
    low = pl.min_horizontal(before.list.min(), after.list.min())
    span = pl.max_horizontal(before.list.max(), after.list.max()) - low
    # On a unit range squares cannot overflow, and a constant has a variance of exactly 0.
    scaled = groups.with_columns(
        n=before.list.len().cast(pl.Int64),
        m=after.list.len().cast(pl.Int64),
        low=low,
        span=pl.when(span > 0).then(span).otherwise(1.0),
    )
    unit = [(pl.col(side) - pl.col("low")) / pl.col("span") for side in ("before", "after")]
    shift = (unit[1] - unit[0]).list.mean()
    spread = ((unit[0].list.var() + unit[1].list.var()) / 2).sqrt()
    return scaled.with_columns(
        effect_size=pl.when(shift == 0).then(0.0).otherwise(shift / spread).fill_nan(None),
        undefined=2 * pl.col("before").list.len().cast(pl.Int64) - pl.col("n") - pl.col("m"),
    )


def _cdf_gaps(before: FloatArray, after: FloatArray) -> FloatArray:
    """Return the greatest gap between two empirical CDFs and the area between them, times n m.

    In those units the CDFs step by whole numbers. The area is that of a unit range of values.
    """
    n, m = ((~np.isnan(side)).sum(axis=1, keepdims=True) for side in (before, after))
    both = np.hstack([before, after])
    order = np.argsort(both, axis=1)  # NaN comes last.
    values = np.take_along_axis(both, order, axis=1)
    gaps = np.abs(np.cumsum(np.where(order < before.shape[1], m, -n), axis=1))[:, :-1]
    with np.errstate(invalid="ignore", over="ignore"):
        span = np.take_along_axis(values, n + m - 1, axis=1) - values[:, :1]
        widths = np.diff(values, axis=1) / span
    counted = widths > 0  # Within a tie only the end counts.
    areas = np.where(counted, gaps * widths, 0)
    return np.array([(gaps * counted).max(axis=1), np.cumsum(areas, axis=1)[:, -1]])


def _p_values(measured: pl.DataFrame) -> pl.DataFrame:
    """Ask SciPy once for each distinct case: the p-value depends on n, m and the gap alone."""
    cases = measured.drop_nulls("gap").unique(["n", "m", "gap"], keep="first")
    samples = cases.select(pl.col("before", "after").list.drop_nulls()).iter_rows()
    p_values = []
    for case, (before, after) in zip(cases["n", "m", "gap"].iter_rows(), samples, strict=True):
        if case not in _KNOWN_P_VALUES:
            _KNOWN_P_VALUES[case] = _exact_p_value(before, after)
        p_values.append(_KNOWN_P_VALUES[case])
    return cases.select("n", "m", "gap", p_value=pl.Series(p_values, dtype=pl.Float64))


def _exact_p_value(before: list[float], after: list[float]) -> float:
    from scipy.stats import ks_2samp

    with warnings.catch_warnings():
        # SciPy warns, and takes the limit, where its exact sum rounds to just above 1.
        warnings.simplefilter("ignore", RuntimeWarning)
        result: Any = ks_2samp(before, after, method="exact")
    return float(result.pvalue)
