"""Rounding and ranks of arrays, for resampled runs and curves.

They follow the macros `rounded_to`, `is_tie` and `with_ranks`, and a test holds them to those.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_DOUBLE_DIGITS = 15
_LARGEST_EXPONENT = 308
_ROUNDING = 1e-12


def quantile(ordered: Floats, share: float) -> Floats:
    """Interpolate a quantile along the sorted last axis. Unlike NumPy's, it allows infinities."""
    below, weight = divmod(share * (ordered.shape[-1] - 1), 1)
    low = ordered[..., int(below)]
    if not weight:
        return low
    high = ordered[..., int(below) + 1]
    return np.where(low == high, low, (1 - weight) * low + weight * high)


def round_significant(values: Floats, digits: int | None) -> Floats:
    """Round to significant decimal digits, halves away from zero, as by hand: 344.005 to 344.01.

    None, or more digits than a double holds, changes nothing.
    """
    if digits is None or digits > _DOUBLE_DIGITS:
        return values
    with np.errstate(all="ignore"):
        shift = np.minimum(digits - 1 - np.floor(np.log10(np.abs(values))), _LARGEST_EXPONENT)
        scaled = _shift_point(np.abs(values), shift)
        # The double nearest to a decimal half can lie just below it.
        whole = np.floor(scaled + 0.5 + np.minimum(2 * np.spacing(scaled), 0.01))
        # 9.996 and 10.0 must take the same way back to give the same double.
        carried = whole == 10.0**digits
        rounded = _shift_point(np.where(carried, whole / 10, whole), carried - shift)
    return np.where(np.isfinite(rounded), np.copysign(rounded, values), values)


def _shift_point(values: Floats, places: Floats) -> Floats:
    # Positive powers of ten are exact up to 1e22; negative ones never are.
    power = 10.0 ** np.abs(places)
    return np.where(places >= 0, values * power, values / power)


def average_ranks(values: Floats, tolerance: float | None = None) -> Floats:
    """Rank along the last axis from 1 for the lowest. Neighbours that tie share their mean rank.

    They tie if they differ by at most `tolerance`, or by rounding. With None, only equal ones do.
    """
    order = np.argsort(values, axis=-1)
    ascending = np.take_along_axis(values, order, axis=-1)
    lower, upper = ascending[..., :-1], ascending[..., 1:]
    ties = lower == upper
    if tolerance is not None:
        with np.errstate(invalid="ignore", over="ignore"):
            gaps = upper - lower
        rounding = _ROUNDING * np.maximum(-lower, upper)
        ties |= np.isfinite(gaps) & (gaps <= np.maximum(tolerance, rounding))
    opens = np.ones(values.shape, bool)
    opens[..., 1:] = ~ties
    starts = np.flatnonzero(opens)
    sizes = np.diff(starts, append=values.size)
    shared = starts % max(values.shape[-1], 1) + (sizes + 1) / 2
    ranks = np.empty(values.shape)
    np.put_along_axis(ranks, order, np.repeat(shared, sizes).reshape(values.shape), axis=-1)
    return ranks


def ranks_among(results: Floats, rivals: Floats, tolerance: float | None) -> Floats:
    """The rank that each of some results would have, if it alone joined the rivals."""
    fields = np.column_stack([results, np.tile(rivals, (len(results), 1))])
    return average_ranks(fields, tolerance)[:, 0]
