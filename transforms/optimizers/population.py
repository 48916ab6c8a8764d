"""Operators on a population, which is the first n rows of an (N, D) array."""

import math

import numpy as np

from ..objective import FloatArray
from .jit import IntArray, inlined, operator
from .rng import Rng, reserve, uniforms
from .vectorise import total, vectorised, where


@operator
def nearest_integer(x: float) -> int:
    """Round x >= 0 with halves upwards, as the papers' MATLAB does."""
    return int(x + 0.5)


@vectorised
def assign(target: FloatArray, source: FloatArray) -> None:
    """Copy one point over another."""
    target[:] = source


@vectorised
def assign_if(target: FloatArray, source: FloatArray, condition: bool) -> None:
    """`assign` under a condition that is hard to predict, without a branch."""
    target[:] = where(condition, source, target)


@inlined
def copy_row(source: FloatArray, i: int, target: FloatArray, k: int) -> None:
    """Set ``target[k]`` to ``source[i]``."""
    assign(target[k], source[i])


@vectorised
def count_outside(x: FloatArray, lower: FloatArray, upper: FloatArray) -> int:
    """How many coordinates lie outside the box."""
    return total((x < lower) | (x > upper))


@vectorised
def _place(x: FloatArray, lower: FloatArray, upper: FloatArray, draws: np.uint64) -> None:
    x[:] = lower + (upper - lower) * uniforms(draws)


@operator
def scatter(rng: Rng, points: FloatArray, n: int, lower: FloatArray, upper: FloatArray) -> None:
    """Fill the first n rows with uniform draws from the box."""
    for i in range(n):
        _place(points[i], lower, upper, reserve(rng, len(lower)))


@operator
def best_index(values: FloatArray, n: int) -> int:
    """The index of the lowest of the first n values; the first on a tie."""
    best, value = 0, values[0]
    for i in range(1, n):
        if values[i] < value:
            best, value = i, values[i]
    return best


@vectorised
def _count_up_to(values: FloatArray, n: int, limit: float) -> int:
    return total(values <= limit)


@vectorised
def _four_counts(values: FloatArray, n: int, a: float, b: float, c: float, d: float) -> int:
    """How many of the first n values lie below each of four limits, packed in 16 bits each."""
    low = where(values < a, 1, 0) + where(values < b, 1 << 16, 0)
    return total(low + where(values < c, 1 << 32, 0) + where(values < d, 1 << 48, 0))


@operator
def _rank_by_counting(values: FloatArray, n: int, order: IntArray) -> None:
    """Counting is quadratic, but it vectorises and has no branch to mispredict."""
    for i in range(n):
        order[i] = 0
    for first in range(0, n, 4):
        b, c, d = min(first + 1, n - 1), min(first + 2, n - 1), min(first + 3, n - 1)
        counts = _four_counts(values, n, values[first], values[b], values[c], values[d])
        for i in range(first, d + 1):
            # The upper half of a place's word counts the equal values that are already placed.
            place = counts & 0xFFFF
            order[np.uint64(place + (order[place] >> 32))] += i
            order[place] += 1 << 32
            counts >>= 16
    for i in range(n):
        order[i] &= 0xFFFFFFFF


@operator
def rank(values: FloatArray, n: int, order: IntArray) -> None:
    """Fill ``order[:n]`` with the indices of the first n values, lowest first, ties by index."""
    if n <= 512:
        _rank_by_counting(values, n, order)
        return
    for i in range(n):
        order[i] = i
    gap = n
    while gap > 1:  # Shell's sort
        gap = 1 if gap < 5 else (5 * gap - 1) // 11
        for i in range(gap, n):
            item, k = order[i], i
            while k >= gap:
                other = order[k - gap]
                if values[other] < values[item] or (values[other] == values[item] and other < item):
                    break
                order[k] = other
                k -= gap
            order[k] = item


@operator
def kth_lowest(values: FloatArray, n: int, k: int) -> float:
    """The k-th lowest of the first n values, for k from 1 to n.

    Quickselect without moving anything: about 2 ln n of the values are ranked, each by a count
    that vectorises.
    """
    below, found = -math.inf, math.inf
    for i in range(n):
        pivot = values[i]
        if (below < pivot) & (pivot < found):
            place = _count_up_to(values, n, pivot)
            if place == k:
                return pivot
            if place > k:
                found = pivot
            else:
                below = pivot
    return found


@operator
def lowest(values: FloatArray, n: int, k: int, chosen: IntArray) -> None:
    """Fill ``chosen[:k]`` with the indices of the k lowest of the first n values, in no order.

    Ties go to the lower index. `chosen` must have room for n indices.
    """
    limit = kth_lowest(values, n, k)
    filled = 0
    for i in range(n):
        chosen[np.uint64(filled)] = i
        filled += values[i] <= limit
    if filled == k:
        return
    filled = 0
    for i in range(n):
        chosen[filled] = i
        filled += values[i] < limit
    for i in range(n):
        if filled == k:
            return
        if values[i] == limit:
            chosen[filled] = i
            filled += 1
