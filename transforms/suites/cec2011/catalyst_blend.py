"""F3: the benzene that leaves a tubular reactor, for one blend of catalysts along all its length.

The seven concentrations follow x' = Kx. So a step of the classical Runge-Kutta method multiplies
them by a fixed matrix, and minionpy's 400 steps are a power of that matrix. A matrix is kept as
one `Lanes` for each column.
"""

import numpy as np

from ...kernels.lanes import WIDTH, Doubles, Lanes, Rows, inlined, lane, spread, stack_rows
from ...kernels.vectors import load_at
from .batch import Table, batch_function, for_each_point, new_table, table_type
from .data import read_data

_SPECIES = 7
_STEPS = 400
_DURATION = 0.78
# What k1 to k10 turn into what, counted from 1: the report's equations 7 to 13.
_REACTIONS = ((1, 2), (2, 3), (2, 5), (5, 2), (5, 4), (4, 5), (6, 5), (5, 6), (5, 7), (7, 5))
_TABLE = table_type(rates=(_SPECIES, 4, WIDTH), identity=(_SPECIES, WIDTH))
_reserve_matrix = stack_rows(_SPECIES)


def build_table(function: int, dimension: int) -> Table:
    """Lay out each column of K as a cubic in the blend."""
    rates = np.zeros((_SPECIES, 4, _SPECIES))
    for (source, product), cubic in zip(_REACTIONS, read_data("catalyst")["rates"], strict=True):
        rates[source - 1, :, source - 1] -= cubic
        rates[source - 1, :, product - 1] += cubic
    return new_table(_TABLE, dimension=dimension, rates=rates, identity=np.eye(_SPECIES))


@inlined
def _times(matrix: Rows, vector: Lanes) -> Lanes:
    product = spread(0.0)
    for j in range(_SPECIES):
        product += matrix[j] * lane(vector, j)
    return product


@inlined
def _fill_step(blend: float, table: Table, step: Rows) -> None:
    """One step is 1 + hK + (hK)²/2 + (hK)³/6 + (hK)⁴/24."""
    rates = _reserve_matrix()
    for j in range(_SPECIES):
        rates[j] = spread(0.0)
        for power in range(3, -1, -1):
            rates[j] = rates[j] * blend + load_at(table.rates, (4 * j + power) * WIDTH)
    for j in range(_SPECIES):
        unit = step[j] = load_at(table.identity, j * WIDTH)
        for order in range(4, 0, -1):
            step[j] = unit + _DURATION / _STEPS / order * _times(rates, step[j])


@inlined
def _benzene(x: Doubles, table: Table) -> float:
    step, doubled = _reserve_matrix(), _reserve_matrix()
    _fill_step(x[0], table, step)
    concentrations = load_at(table.identity, 0)
    remaining = _STEPS
    while remaining:
        if remaining % 2:
            concentrations = _times(step, concentrations)
        for j in range(_SPECIES):
            doubled[j] = _times(step, step[j])
        step, doubled, remaining = doubled, step, remaining // 2
    return 1e3 * lane(concentrations, _SPECIES - 1)


_each_point = for_each_point(_benzene, _TABLE)


@batch_function
def evaluate(points: Doubles, n: int, d: int, values: Doubles, table: Table) -> int:
    """The model's `BatchFunction`."""
    return _each_point(points, n, d, values, table)
