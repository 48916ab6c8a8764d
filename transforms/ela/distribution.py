"""The `ela_distr` family: the shape of the distribution of y.

Peaks follow pflacco's rule. A Gaussian density estimate with Scott's bandwidth is taken on 512
grid points and cut at its valleys. A piece is a peak if its mean density plus its width, both in
the units of y, exceeds 0.1. Positions in this module are in bandwidths from the grid's start.
"""

import math

import numpy as np

from ..kernels.lanes import WIDTH, spread, square
from ..kernels.vectors import address, lane_sum, load_at, store_at
from ..suites.elementary import exp
from .numerics import kernel
from .reasons import Reason
from .samples import Result, Samples, blank_result

_GRID_POINTS = 512
_MARGIN = 3.0  # The grid extends this many bandwidths beyond the data.
_PEAK_MASS = 0.1

# With these, the series below is exact to rounding for a cell one bandwidth wide.
_TERMS = 20
_REACH = 9.0
_INVERSE_FACTORIALS = np.array([1 / math.factorial(p) for p in range(_TERMS)])
_FAINT = 1e-5  # A lower density has too few correct digits for finding a valley.
_ROUNDING = 1e-12  # Densities that differ by less than this share are level.


def distribution_features(samples: Samples) -> Result:
    """Return the family's three columns. Skewness and kurtosis are of type 3, as in pflacco."""
    m, n = samples.y.shape
    values, reasons = blank_result(m, 3)
    if n < 4:
        reasons[:] = Reason.TOO_FEW_POINTS
        return values, reasons

    squares = np.square(samples.scores)
    values[:, 0] = (squares * samples.scores).mean(axis=1) * (1 - 1 / n) ** 1.5
    values[:, 1] = np.square(squares).mean(axis=1) * (1 - 1 / n) ** 2 - 3
    reasons[samples.sd == 0] = Reason.CONSTANT_Y
    scott = n**-0.2 * math.sqrt(n / (n - 1))
    for row in np.flatnonzero(samples.sd):
        values[row, 2] = _count_peaks(
            samples.scores[row], samples.order[row], scott, scott * samples.sd[row]
        )
    return values, reasons


@kernel
def _count_peaks(scores: np.ndarray, order: np.ndarray, scott: float, bandwidth: float) -> int:
    """Count one sample's peaks. The bandwidth is `scott` in scores and `bandwidth` in y."""
    n = len(scores)
    points = np.empty(n)
    for i in range(n):
        points[i] = _MARGIN + (scores[order[i]] - scores[order[0]]) / scott
    spacing = (points[-1] + _MARGIN) / (_GRID_POINTS - 1)
    density = _sum_kernels(points, spacing)
    height = 1 / (math.sqrt(2 * math.pi) * bandwidth)

    peaks = start = above = 0
    for end in range(1, _GRID_POINTS + 1):
        if end < _GRID_POINTS - 2:
            while above < n and points[above] < end * spacing:
                above += 1
            if density[end] > _FAINT:
                cut = _is_valley(density[end - 1], density[end], density[end + 1], density[end + 2])
            else:
                cut = _is_faint_valley(points, above, end * spacing, spacing, height)
        else:
            cut = end == _GRID_POINTS
        if cut:
            steps, total = end - 1 - start, 0.0
            for j in range(start, end - 1):
                total += density[j]
            peaks += total / steps / n * height + steps * spacing * bandwidth > _PEAK_MASS
            start = end
    return peaks


@kernel
def _is_valley(before: float, here: float, after: float, next_after: float) -> bool:
    """Detect a valley, which in symmetric data can have a floor two grid points wide."""
    higher, lower = here * (1 + _ROUNDING), here * (1 - _ROUNDING)
    return before > higher and (after > higher or (after >= lower and next_after > higher))


@kernel
def _is_faint_valley(
    points: np.ndarray, above: int, position: float, spacing: float, height: float
) -> bool:
    """Detect a valley in the wide gap below `points[above]`, by summing the kernels directly.

    The sums are scaled as SciPy scales them, so a gap in which its density underflows to a
    stretch of zeros has no valley here either.
    """
    n = len(points)
    if above == 0 or above == n:
        return False
    left, right = position - points[above - 1], points[above] - position
    # The two sides can balance only near the middle, as neither has more than n points.
    if abs(left - right) / 2 > (math.log(n) + 3) / (left + right) + 2 * spacing:
        return False
    sums = np.empty(4)
    for k in range(4):
        sums[k] = 0.0
        for point in points:
            square = (position + (k - 1) * spacing - point) ** 2
            if square < max(left, right) ** 2 + _REACH**2:
                sums[k] += math.exp(-0.5 * square) * height / n
    return _is_valley(sums[0], sums[1], sums[2], sums[3])


@kernel
def _sum_kernels(points: np.ndarray, spacing: float) -> np.ndarray:
    """Sum a unit Gaussian around each of the sorted points, at every grid point.

    This is a fast Gauss transform. For a point at u from its cell's centre, the kernel at z from
    that centre is exp(-z²/2) exp(-u²/2) Σ (z u)^p / p!, so a cell's points enter only through
    their moments. Cells are about one bandwidth wide, and centred on grid points so that they
    share one table of z and exp(-z²/2).
    """
    cell = max(1, int(1 / spacing))
    reach = int(_REACH / spacing) + 1
    table = _tabulate_bell(reach, spacing)
    padded = np.zeros(_GRID_POINTS + cell + 2 * reach + WIDTH)
    offsets, powers = np.zeros(len(points) + WIDTH), np.empty(len(points) + WIDTH)
    moments = np.empty(_TERMS)
    first = 0
    while first < len(points):
        centre = int(points[first] / (cell * spacing) + 0.5) * cell
        size = 0
        for i in range(first, len(points)):
            offset = points[i] - centre * spacing
            if size > 0 and offset > 0.5 * cell * spacing:
                break
            offsets[size] = offset
            size += 1
        _sum_moments(offsets, size, powers, moments)
        _add_series(table, moments, padded[centre:])
        first += size
    return padded[reach : reach + _GRID_POINTS]


@kernel
def _sum_moments(offsets: np.ndarray, size: int, powers: np.ndarray, moments: np.ndarray) -> None:
    """Store Σ exp(-u²/2) u^p / p! for each p, over the first `size` offsets u."""
    for i in range(0, size, WIDTH):
        store_at(address(powers), i, exp(-0.5 * square(load_at(address(offsets), i))))
    for i in range(size, size + -size % WIDTH):
        powers[i] = 0.0
    for p in range(_TERMS):
        total = spread(0.0)
        for i in range(0, size, WIDTH):
            power = load_at(address(powers), i)
            total += power
            store_at(address(powers), i, power * load_at(address(offsets), i))
        moments[p] = lane_sum(total) * _INVERSE_FACTORIALS[p]


@kernel
def _add_series(table: np.ndarray, moments: np.ndarray, window: np.ndarray) -> None:
    """Add one cell's density to the grid points within its reach."""
    count = table.shape[1]
    for k in range(0, count, WIDTH):
        z, bell = load_at(address(table), k), load_at(address(table), count + k)
        # Horner's rule on the even and the odd powers, so that neither waits for the other.
        z_squared, even, odd = square(z), spread(0.0), spread(0.0)
        for p in range(_TERMS - 2, -1, -2):
            even, odd = even * z_squared + moments[p], odd * z_squared + moments[p + 1]
        store_at(address(window), k, load_at(address(window), k) + bell * (even + z * odd))


@kernel
def _tabulate_bell(reach: int, spacing: float) -> np.ndarray:
    """Return z and exp(-z²/2) in two rows, for z from -reach grid steps to at least +reach."""
    count = (2 * reach // WIDTH + 1) * WIDTH
    table = np.empty((2, count))
    for k in range(count):
        table[0, k] = (k - reach) * spacing
    for k in range(0, count, WIDTH):
        store_at(address(table), count + k, exp(-0.5 * square(load_at(address(table), k))))
    return table
