"""Ten-fold cross-validation of linear and quadratic discriminant analysis (LDA and QDA).

A point is stored as z = (1, x), so that z z' holds its count, its coordinates and their products
at once. The 30 covariance matrices of a run lie side by side in lanes, and one vectorised
elimination inverts them all. Lane 10 c + f is class c without fold f; "class" 2 pools the two.
Priors are the training shares and covariances are unbiased, as in scikit-learn 1.2.
"""

import math
from typing import NamedTuple

import numpy as np

from ..kernels.lanes import WIDTH, Lanes, advance, inlined, spread, where
from ..kernels.vectors import address, lane_sum, load_at, store_at
from ..suites.elementary import log
from .numerics import aligned_zeros, kernel

FOLDS = 10
_POOLED = 2
_LANES = 32
_PADDING = 2 * WIDTH  # Folds are padded with zeros to a multiple of this, so loops have no tail.
_SINGULAR = 1e-11  # A pivot below this share of the largest variance counts as zero.


class Workspace(NamedTuple):
    """One thread's arrays. The caller fills `folds` with z and `labels` with classes 0 and 1."""

    folds: np.ndarray
    labels: np.ndarray
    moments: np.ndarray
    means: np.ndarray
    matrices: np.ndarray
    column: np.ndarray
    rule: np.ndarray


def make_workspace(d: int, n: int) -> Workspace:
    """Allocate for n points in d dimensions."""
    slots = -(-n // (FOLDS * _PADDING)) * _PADDING
    return Workspace(
        folds=aligned_zeros(FOLDS, d + 1, slots),
        labels=aligned_zeros(FOLDS, slots),
        moments=aligned_zeros(d + 1, d + 1, 2 * FOLDS),
        means=aligned_zeros(d, _LANES),
        matrices=aligned_zeros(d, d, _LANES),
        column=aligned_zeros(d, WIDTH),
        rule=aligned_zeros(d + 2, d + 1),
    )


@kernel
def cross_validate(room: Workspace) -> tuple[float, float]:
    """Return LDA's and QDA's mean error rate, NaN for one that meets a singular matrix."""
    _sum_moments(room.folds, room.labels, room.moments)
    sizes = _fit(room.moments, room.means, room.matrices)
    log_determinants = _invert(room.matrices, room.column)
    linear = quadratic = 0.0
    for fold in range(FOLDS):
        _write_rule(fold, sizes, room.means, room.matrices, log_determinants, room.rule)
        wrong = _error_rates(room.folds[fold], room.labels[fold], room.rule)
        linear += np.nan if np.isnan(room.rule[-1, 0]) else wrong[0]
        quadratic += np.nan if np.isnan(room.rule[0, 0]) else wrong[1]
    return linear / FOLDS, quadratic / FOLDS


@kernel
def _sum_moments(folds: np.ndarray, labels: np.ndarray, moments: np.ndarray) -> None:
    """Store the lower triangle of Σ z z' over class c within fold f in lane 10 c + f."""
    _, width, slots = folds.shape
    for fold in range(FOLDS):
        z = advance(address(folds), fold * width * slots)
        label = advance(address(labels), fold * slots)
        for i in range(width):
            # Two entries a pass save loads. An odd last one is paired with itself.
            for j in range(0, i + 1, 2):
                k = min(j + 1, i)
                rest_j = rest_k = best_j = best_k = spread(0.0)
                for slot in range(0, slots, WIDTH):
                    own = load_at(z, i * slots + slot)
                    best = own * load_at(label, slot)
                    rest = own - best
                    z_j, z_k = load_at(z, j * slots + slot), load_at(z, k * slots + slot)
                    rest_j, rest_k = rest_j + rest * z_j, rest_k + rest * z_k
                    best_j, best_k = best_j + best * z_j, best_k + best * z_k
                moments[i, j, fold], moments[i, k, fold] = lane_sum(rest_j), lane_sum(rest_k)
                moments[i, j, FOLDS + fold] = lane_sum(best_j)
                moments[i, k, FOLDS + fold] = lane_sum(best_k)


@kernel
def _fit(moments: np.ndarray, means: np.ndarray, covariances: np.ndarray) -> np.ndarray:
    """Store each lane's mean and the lower triangle of its covariance, and return its size.

    A training set's moments are those of its whole class less those of the fold left out.
    """
    d = len(means)
    sizes, sums = np.empty(2 * FOLDS), np.empty(2 * FOLDS)
    for i in range(d + 1):
        for j in range(i + 1):
            for side in range(2):
                total = 0.0
                for fold in range(FOLDS):
                    total += moments[i, j, side * FOLDS + fold]
                for lane in range(side * FOLDS, (side + 1) * FOLDS):
                    sums[lane] = total - moments[i, j, lane]
            if i == 0:
                for lane in range(2 * FOLDS):
                    sizes[lane] = sums[lane]
            elif j == 0:
                for lane in range(2 * FOLDS):
                    means[i - 1, lane] = sums[lane] / sizes[lane]
            else:
                for lane in range(2 * FOLDS):
                    sums[lane] -= sizes[lane] * means[i - 1, lane] * means[j - 1, lane]
                    covariances[i - 1, j - 1, lane] = sums[lane] / (sizes[lane] - 1)
                for fold in range(FOLDS):
                    freedom = sizes[fold] + sizes[FOLDS + fold] - 2
                    pooled = (sums[fold] + sums[FOLDS + fold]) / freedom
                    covariances[i - 1, j - 1, _POOLED * FOLDS + fold] = pooled
    return sizes


@kernel
def _invert(matrices: np.ndarray, column: np.ndarray) -> np.ndarray:
    """Replace each lane's lower triangle by that of minus its inverse, with the sweep operator.

    Returns:
        Each lane's log determinant, NaN if it is singular.
    """
    d, log_determinants = len(matrices), np.empty(_LANES)
    for first in range(0, _LANES, WIDTH):
        entries, old = advance(address(matrices), first), address(column)
        floor = total = spread(0.0)
        for k in range(d):
            least = _SINGULAR * load_at(entries, _entry(k, k, d))
            floor = where(least > floor, least, floor)
        for k in range(d):
            for i in range(d):
                store_at(old, i * WIDTH, load_at(entries, _entry(i, k, d)))
            pivot = load_at(old, k * WIDTH)
            reciprocal = 1.0 / pivot
            for i in range(d):
                scaled, row = load_at(old, i * WIDTH) * reciprocal, _entry(i, 0, d)
                for j in range(i + 1):
                    at = row + j * _LANES
                    store_at(entries, at, load_at(entries, at) - scaled * load_at(old, j * WIDTH))
            for i in range(d):
                store_at(entries, _entry(i, k, d), load_at(old, i * WIDTH) * reciprocal)
            store_at(entries, _entry(k, k, d), 0.0 - reciprocal)
            total += where(pivot > floor, log(pivot), np.nan)
        store_at(address(log_determinants), first, total)
    return log_determinants


@inlined
def _entry(i: int, j: int, d: int) -> int:
    """Where the lanes of a symmetric matrix's entry start, in its lower triangle."""
    return (max(i, j) * d + min(i, j)) * _LANES


@kernel
def _write_rule(
    fold: int,
    sizes: np.ndarray,
    means: np.ndarray,
    swept: np.ndarray,
    log_determinants: np.ndarray,
    rule: np.ndarray,
) -> None:
    """Store one fold's classifiers in `rule`: a lower triangle A, and below it a row b.

    QDA chooses class 1 where z' A z is positive, and LDA where z' b is. A classifier with a
    singular matrix has NaN as its constant term.
    """
    d = len(means)
    rest, best, pooled = fold, FOLDS + fold, _POOLED * FOLDS + fold
    log_odds = math.log(sizes[best] / sizes[rest])
    quadratic = 2 * log_odds + log_determinants[rest] - log_determinants[best]
    linear = log_odds
    for i in range(d):
        to_best = to_rest = weight = 0.0
        for j in range(d):
            high, low = max(i, j), min(i, j)
            difference = swept[high, low, best] - swept[high, low, rest]
            rule[high + 1, low + 1] = difference if i == j else 2 * difference
            to_best -= swept[high, low, best] * means[j, best]
            to_rest -= swept[high, low, rest] * means[j, rest]
            weight -= swept[high, low, pooled] * (means[j, best] - means[j, rest])
        rule[i + 1, 0] = 2 * (to_best - to_rest)
        rule[d + 1, i + 1] = weight
        quadratic += to_rest * means[i, rest] - to_best * means[i, best]
        linear -= 0.5 * weight * (means[i, best] + means[i, rest])
    # Too few points make a matrix singular for certain, however its pivots were rounded.
    rule[0, 0] = quadratic if min(sizes[best], sizes[rest]) > d else np.nan
    is_regular = sizes[best] + sizes[rest] > d + 1 and not np.isnan(log_determinants[pooled])
    rule[d + 1, 0] = linear if is_regular else np.nan


@kernel
def _error_rates(fold: np.ndarray, labels: np.ndarray, rule: np.ndarray) -> tuple[float, float]:
    """Return LDA's and QDA's error on one fold (d + 1, slots). Padding scores 0, as class 0."""
    width, slots = fold.shape
    size = linear_errors = quadratic_errors = spread(0.0)
    # Two vectors a pass, so that neither waits for its own last term.
    for slot in range(0, slots, 2 * WIDTH):
        z, label = advance(address(fold), slot), advance(address(labels), slot)
        linear0 = linear1 = quadratic0 = quadratic1 = spread(0.0)
        for i in range(width):
            z0, z1 = load_at(z, i * slots), load_at(z, i * slots + WIDTH)
            sum0 = sum1 = spread(0.0)
            for j in range(i + 1):
                sum0 += rule[i, j] * load_at(z, j * slots)
                sum1 += rule[i, j] * load_at(z, j * slots + WIDTH)
            linear0, linear1 = linear0 + rule[width, i] * z0, linear1 + rule[width, i] * z1
            quadratic0, quadratic1 = quadratic0 + sum0 * z0, quadratic1 + sum1 * z1
        size += load_at(z, 0) + load_at(z, WIDTH)
        label0, label1 = load_at(label, 0), load_at(label, WIDTH)
        linear_errors += _is_wrong(linear0, label0) + _is_wrong(linear1, label1)
        quadratic_errors += _is_wrong(quadratic0, label0) + _is_wrong(quadratic1, label1)
    return lane_sum(linear_errors) / lane_sum(size), lane_sum(quadratic_errors) / lane_sum(size)


@inlined
def _is_wrong(score: Lanes, label: Lanes) -> Lanes:
    return where(score > 0.0, 1.0 - label, label)
