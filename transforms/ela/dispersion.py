"""The `disp` family: the distances among the best points against those among all points.

The best points are those at or below a percentile of y, ties included. Zero distances, which
duplicate points give, are left out of every mean and median.
"""

import numpy as np

from ..kernels.lanes import WIDTH, advance
from ..kernels.vectors import address
from .catalog import DISPERSION_PERCENTS
from .geometry import Geometry, write_distances
from .numerics import aligned_zeros, kernel, order_statistics, summing_kernel
from .reasons import Reason
from .samples import Result, Samples


class Dispersion:
    """The distances of one design, with their mean and median."""

    def __init__(self, geometry: Geometry) -> None:
        self._geometry = geometry
        # Counting every pair twice changes neither average.
        self._overall = np.array(_mean_and_median(geometry.distances.ravel()))[:, None]

    def features(self, samples: Samples) -> Result:
        """Return the family's sixteen columns."""
        counts = samples.count_best(DISPERSION_PERCENTS, inclusive=True)
        return samples.per_ranking(counts, self._compare)

    def _compare(self, order: np.ndarray, counts: np.ndarray) -> Result:
        m, n = order.shape
        best = np.tile(self._overall, (m, 1, counts.shape[1]))
        largest = int(counts[counts < n].max(initial=0))
        points = self._geometry.coordinates
        chosen = aligned_zeros(len(points), largest + -largest % WIDTH)
        pairs = aligned_zeros(largest * (largest - 1) // 2 + WIDTH)
        _average_best(points, order, counts, chosen, pairs, best)
        ratios, differences = best / self._overall, (best - self._overall) * self._geometry.unit
        reasons = np.where(np.isnan(best), Reason.TOO_FEW_POINTS, Reason.DEFINED).reshape(m, -1)
        return np.hstack([ratios, differences]).reshape(m, -1), np.tile(reasons, 2)


@kernel
def _average_best(
    points: np.ndarray,
    order: np.ndarray,
    counts: np.ndarray,
    chosen: np.ndarray,
    pairs: np.ndarray,
    out: np.ndarray,
) -> None:
    """Store in `out` (m, 2, groups) each group's mean and median, unless it is all the points.

    Computing the distances again is faster than picking them out of a matrix that fits no cache.
    """
    for row in range(len(order)):
        members = filled = 0
        for group in range(counts.shape[1]):
            if counts[row, group] == order.shape[1]:
                break
            for k in range(len(points)):
                for rank in range(members, counts[row, group]):
                    chosen[k, rank] = points[k, order[row, rank]]
            # The groups are nested, so each only adds the pairs of its newcomers.
            while members < counts[row, group]:
                write_distances(chosen, members, members, advance(address(pairs), filled))
                filled += members
                members += 1
            out[row, 0, group], out[row, 1, group] = _mean_and_median(pairs[:filled])


@summing_kernel
def _mean_and_median(distances: np.ndarray) -> tuple[float, float]:
    """Average the distances that are not zero, or return NaN if there are none."""
    total, positive = 0.0, 0
    for i in range(len(distances)):
        total += distances[i]
        positive += distances[i] > 0
    if positive == 0:
        return np.nan, np.nan
    mean = total / positive
    zeros = len(distances) - positive
    middle, following = order_statistics(distances, zeros + (positive - 1) // 2, mean)
    return mean, middle if positive % 2 else 0.5 * (middle + following)
