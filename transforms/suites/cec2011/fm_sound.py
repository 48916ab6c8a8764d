"""F1: the amplitudes and frequencies that make a frequency-modulated sound equal a target."""

import numpy as np

from ...kernels.lanes import WIDTH, Doubles, Lanes, inlined, spread, square
from ...kernels.vectors import lane_sum, load_at, padded
from ..elementary import sin
from .batch import Table, batch_function, for_each_point, new_table, table_type

_SAMPLES = 101
_TABLE = table_type(times=padded(_SAMPLES), target=6)


def build_table(function: int, dimension: int) -> Table:
    """The padding is time 0, at which every sound is equal."""
    times = np.arange(_SAMPLES) * (2 * np.pi / 100)
    return new_table(_TABLE, dimension=dimension, times=times, target=[1, 5, -1.5, 4.8, 2, 4.9])


@inlined
def _wave(x: Doubles, t: Lanes) -> Lanes:
    return x[0] * sin(x[1] * t + x[2] * sin(x[3] * t + x[4] * sin(x[5] * t)))


@inlined
def _squared_error(x: Doubles, table: Table) -> float:
    error = spread(0.0)
    for i in range(0, _SAMPLES, WIDTH):
        t = load_at(table.times, i)
        # The target goes through the same sine, so that the lowest value is exactly 0.
        error += square(_wave(x, t) - _wave(table.target, t))
    return lane_sum(error)


_each_point = for_each_point(_squared_error, _TABLE)


@batch_function
def evaluate(points: Doubles, n: int, d: int, values: Doubles, table: Table) -> int:
    """The model's `BatchFunction`."""
    return _each_point(points, n, d, values, table)
