"""Distances and nearest neighbours among the points of a design."""

from typing import NamedTuple

import numpy as np

from ..kernels.lanes import WIDTH, Doubles, advance, inlined, spread, sqrt
from ..kernels.vectors import address, load_at, rounded_square, store_at
from .numerics import aligned_zeros, binary_unit, kernel

# Most searches end within this many neighbours; the few others scan a row of distances.
_LISTED_NEIGHBOURS = 16


class Geometry(NamedTuple):
    """How n points lie to each other.

    Attributes:
        distances: Euclidean distances in multiples of `unit`, (n, n).
        unit: A power of two that keeps squared distances within the range of floats.
        neighbours: Each point's few nearest others, nearest first, the lower row first on a tie.
        neighbour_distances: The distances to those.
        coordinates: The variables that vary, one to a row, in multiples of `unit`. Zeros fill up
            the rows to a multiple of eight.
    """

    distances: np.ndarray
    unit: float
    neighbours: np.ndarray
    neighbour_distances: np.ndarray
    coordinates: np.ndarray


def measure_geometry(X: np.ndarray) -> Geometry:
    """Measure checked points X (n, d)."""
    n = len(X)
    low, high = X.min(axis=0), X.max(axis=0)
    unit = float(binary_unit((high / 2 - low / 2).max()))
    coordinates = aligned_zeros(int((low < high).sum()), n + -n % WIDTH)
    coordinates[:, :n] = X.T[low < high] / unit
    distances = np.empty(n * n + WIDTH)[: n * n].reshape(n, n)
    _fill_distances(coordinates, distances)
    listed = min(_LISTED_NEIGHBOURS, n - 1)
    neighbours, nearest = np.zeros((n, listed), np.uint16), np.full((n, listed), np.inf)
    if listed:
        _fill_neighbours(distances, neighbours, nearest)
    return Geometry(distances, unit, neighbours, nearest, coordinates)


@inlined
def write_distances(coordinates: np.ndarray, point: int, count: int, out: Doubles) -> None:
    """Write the distances from a point to the first `count`, and up to seven numbers beyond them.

    The points are columns, and their number is a multiple of eight.
    """
    d, stride = coordinates.shape
    for first in range(0, count, WIDTH):
        total = spread(0.0)
        for k in range(d):
            others = load_at(address(coordinates), k * stride + first)
            total += rounded_square(others - coordinates[k, np.uint64(point)])
        store_at(out, first, sqrt(total))


@kernel
def _fill_distances(coordinates: np.ndarray, distances: np.ndarray) -> None:
    n = len(distances)
    for i in range(n):
        write_distances(coordinates, i, n, advance(address(distances), i * n))


@kernel
def _fill_neighbours(distances: np.ndarray, neighbours: np.ndarray, nearest: np.ndarray) -> None:
    """Insert each point's neighbours into its sorted list, which starts out infinitely far."""
    n, listed = neighbours.shape
    for i in range(n):
        farthest = np.inf
        for j in range(n):
            distance = distances[i, j]
            if distance < farthest and j != i:
                slot = listed - 1
                while slot > 0 and nearest[i, slot - 1] > distance:
                    nearest[i, slot] = nearest[i, slot - 1]
                    neighbours[i, slot] = neighbours[i, slot - 1]
                    slot -= 1
                nearest[i, slot] = distance
                neighbours[i, slot] = j
                farthest = nearest[i, listed - 1]
