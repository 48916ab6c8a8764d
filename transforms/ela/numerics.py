"""Numerical routines that several feature families share."""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import get_blas_funcs, get_lapack_funcs

from ..kernel_cache import cached_njit
from ..kernels.lanes import WIDTH, lane, spread, where
from ..kernels.vectors import address, lane_sum, load_at
from .blas import one_blas_thread

_LAPACK: Any = get_lapack_funcs(("potrf", "pocon", "trtri"), dtype=np.float64)
_cholesky, _reciprocal_condition, _triangular_inverse = _LAPACK
_triangular_product: Any = get_blas_funcs("trmm", dtype=np.float64)

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}

kernel = cached_njit(**_OPTIONS)
"""Compiles with strict IEEE arithmetic, in which ties, NaN and infinity all survive."""

summing_kernel = cached_njit(fastmath={"reassoc", "contract"}, **_OPTIONS)
"""Also lets sums be regrouped into vector lanes. The grouping depends on the length alone."""


class Standardized(NamedTuple):
    """Rows written as mean + sd * scores, the sd taken over n. A constant row has sd 0."""

    scores: np.ndarray
    mean: np.ndarray
    sd: np.ndarray


def aligned_zeros(*shape: int) -> np.ndarray:
    """Return zeros that start on a cache line, so that no vector load straddles two."""
    size = math.prod(shape)
    memory = np.zeros(size + 8)
    start = -memory.ctypes.data % 64 // 8
    return memory[start : start + size].reshape(shape)


def binary_unit(magnitude: np.ndarray) -> np.ndarray:
    """Return a power of two near each magnitude. Dividing by it loses no digit."""
    return np.ldexp(1.0, np.clip(np.frexp(magnitude)[1], -1022, 1022))


def standardize(rows: np.ndarray) -> Standardized:
    """Standardise each row of an (m, n) array, whatever its magnitude and offset."""
    unit = binary_unit(np.maximum(rows.max(axis=1), -rows.min(axis=1)))
    scores = rows * (1 / unit)[:, None]
    # Taking off one of the values first removes a large offset exactly, which the mean cannot.
    offset = scores[:, 0].copy()
    scores -= offset[:, None]
    mean = scores.mean(axis=1)
    scores -= mean[:, None]
    sd = np.sqrt(np.square(scores).mean(axis=1))
    scores *= (1 / np.where(sd > 0, sd, 1.0))[:, None]
    return Standardized(scores, (offset + mean) * unit, sd * unit)


@one_blas_thread()
def orthonormalize(terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Find an orthonormal basis of the rows of `terms` (p, n), which are of similar size.

    Returns:
        The basis (r, n), where r is the rank, and the weights (r, p) with basis = weights @ terms.
    """
    gram = terms @ terms.T
    factor, failed = _cholesky(gram, lower=True)
    # Cholesky is several times faster than an SVD but squares the condition number.
    if not failed and _reciprocal_condition(factor, np.linalg.norm(gram, 1), uplo="L")[0] > 1e-6:
        weights = _triangular_inverse(factor, lower=True)[0]
        basis = _triangular_product(1.0, weights, terms.T, side=1, lower=True, trans_a=True).T
        return basis, weights
    left, singular, right = np.linalg.svd(terms, full_matrices=False)
    kept = singular > 1e-12 * singular[0]
    return right[kept], (left[:, kept] / singular[kept]).T


@summing_kernel
def row_products(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Return rows @ others.T. Unlike with BLAS, a row's digits do not depend on its batch."""
    products = np.empty((len(rows), len(others)))
    # Two by two, which halves the loads. An odd last row is paired with itself.
    for j in range(0, len(others), 2):
        next_j = min(j + 1, len(others) - 1)
        for i in range(0, len(rows), 2):
            next_i = min(i + 1, len(rows) - 1)
            a = b = c = e = 0.0
            for k in range(rows.shape[1]):
                a += rows[i, k] * others[j, k]
                b += rows[i, k] * others[next_j, k]
                c += rows[next_i, k] * others[j, k]
                e += rows[next_i, k] * others[next_j, k]
            products[i, j], products[i, next_j] = a, b
            products[next_i, j], products[next_i, next_j] = c, e
    return products


@kernel
def order_statistics(values: np.ndarray, rank: int, guess: float) -> tuple[float, float]:
    """Return the values at `rank` and `rank + 1`, from 0, as if non-negative `values` were sorted.

    Nothing is moved. Each step counts the values up to a pivot, which vectorises, and the secant
    rule aims the next pivot. After the last rank comes infinity.
    """
    low, high = 0.0, np.inf  # The answer lies in [low, high].
    pivot, last_pivot, last_count = guess, 0.5 * guess, -0.5 * len(values)
    steps = 0
    while True:
        count, below, above = _split(values, pivot)
        if count == rank + 1:
            return below, above
        if count <= rank:
            low = above
        else:
            high = below
            if low == high:
                return low, low
        step = (rank + 1 - count) * (pivot - last_pivot) / (count - last_count)
        pivot, last_pivot, last_count = pivot + step, pivot, float(count)
        steps += 1
        if steps > 12 or not low <= pivot < high:
            pivot = 0.5 * (low + high) if high < np.inf else 2 * low
            if pivot == high:
                pivot = low


@kernel
def _split(values: np.ndarray, pivot: float) -> tuple[int, float, float]:
    """Count the values up to the pivot, and return the largest of them and the next above."""
    whole = len(values) - len(values) % WIDTH
    counts, belows, aboves = spread(0.0), spread(0.0), spread(np.inf)
    for first in range(0, whole, WIDTH):
        x = load_at(address(values), first)
        is_above = x > pivot
        counts += where(is_above, 0.0, 1.0)
        low, high = where(is_above, 0.0, x), where(is_above, x, np.inf)
        belows, aboves = where(low > belows, low, belows), where(high < aboves, high, aboves)
    count, below, above = int(lane_sum(counts)), 0.0, np.inf
    for k in range(WIDTH):
        below, above = max(below, lane(belows, k)), min(above, lane(aboves, k))
    for i in range(whole, len(values)):
        if values[i] > pivot:
            above = min(above, values[i])
        else:
            count, below = count + 1, max(below, values[i])
    return count, below, above
