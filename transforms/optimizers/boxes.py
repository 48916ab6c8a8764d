"""The bounds that a user gives to `minimize` or `solve`, read as one pair for each coordinate."""

import warnings
from typing import Any

import numpy as np

from ..errors import InputError
from ..objective import FloatArray

# Squared distances between points must stay finite.
_LARGEST_BOUND = 1e150
_WANTED = "bounds must be a list of (low, high), one pair of numbers per coordinate"
_HINT = "If you meant (lower, upper), give scipy.optimize.Bounds(lower, upper)."


def as_pairs(bounds: Any) -> FloatArray:
    """Return a (d, 2) array from pairs, or from an object with `lb` and `ub` such as SciPy's."""
    has_sides = hasattr(bounds, "lb") and hasattr(bounds, "ub")
    if has_sides and _is_one_number(bounds.lb) and _is_one_number(bounds.ub):
        low, high = np.ravel(bounds.lb)[0], np.ravel(bounds.ub)[0]
        raise InputError(
            f"Bounds({low}, {high}) does not say how many coordinates there are. For d of them, "
            f"give Bounds([{low}] * d, [{high}] * d)."
        )
    try:
        pairs = np.stack(np.broadcast_arrays(bounds.lb, bounds.ub), -1) if has_sides else bounds
        box = np.array(pairs, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{_WANTED}: {error}.") from error
    hint = f" {_HINT}" if box.shape[:1] == (2,) and box.ndim == 2 and not has_sides else ""
    if box.ndim != 2 or box.shape[1] != 2 or len(box) == 0:
        raise InputError(f"{_WANTED}, but it has shape {box.shape}.{hint}")
    for j, (low, high) in enumerate(box.tolist()):
        if not -_LARGEST_BOUND <= low <= high <= _LARGEST_BOUND:
            raise InputError(
                f"bounds[{j}] is ({low}, {high}). Give finite bounds, within "
                f"±{_LARGEST_BOUND:g}, with the lower one first.{hint if low > high else ''}"
            )
    if (box[:, 0] == box[:, 1]).all():
        advice = "" if has_sides else f" Give one (low, high) for each coordinate. {_HINT}"
        raise InputError(
            f"The box is the single point {box[:, 0].tolist()}, so there is nothing to "
            f"search.{advice}"
        )
    if _looks_like_two_sides(bounds, box):
        warnings.warn(
            f"bounds is read as one (low, high) for each coordinate: {tuple(box[0].tolist())} and "
            f"{tuple(box[1].tolist())}. {_HINT} A list of pairs gives no warning.",
            stacklevel=4,
        )
    return box


def _is_one_number(side: Any) -> bool:
    """SciPy turns a number into an array of length 1, which is a view of that number."""
    base = getattr(side, "base", None)
    if isinstance(base, np.ndarray) and side.size == 1:
        return base.ndim == 0
    return np.isscalar(side) or getattr(side, "shape", None) == ()


def _looks_like_two_sides(bounds: Any, box: FloatArray) -> bool:
    """Whether it is a tuple of two lists or arrays that is another box as (lower, upper)."""
    if not isinstance(bounds, tuple) or len(box) != 2 or isinstance(bounds[0], tuple):
        return False
    return bool((box[0] < box[1]).all() and box[0, 1] != box[1, 0])


def widened(lower: FloatArray, upper: FloatArray) -> FloatArray:
    """Upper bounds that give each fixed coordinate a width, for a library that needs one.

    Points are clipped to the true box when they are evaluated, so that coordinate has no effect.
    """
    width = np.maximum(np.mean(upper - lower), 1e-9 * np.abs(lower))
    return np.where(upper > lower, upper, lower + width)
