"""F8: the cheapest seven lines to add to a network of six buses, so that none is overloaded.

Each variable, rounded up, is the number of a candidate line. Flows follow the DC model.
"""

import math

import numpy as np

from ...kernels.lanes import Doubles, inlined
from ...kernels.vectors import stack_doubles
from .batch import Table, batch_function, for_each_point, new_table, table_type
from .data import read_data

_BUSES, _EXISTING, _CANDIDATES, _NEW = 6, 7, 15, 7
_LINES = _EXISTING + _CANDIDATES
_FIXED_COST, _OVERLOAD_PENALTY = 30.0, 5000.0
_MOST_COPIES, _COPIES_PENALTY = 3, 1000.0
_TABLE = table_type(
    **dict.fromkeys(("start", "end", "susceptance", "capacity", "cost"), _LINES), surplus=_BUSES
)
_reserve_lines = stack_doubles(_LINES)
_reserve_matrix = stack_doubles(_BUSES * _BUSES)
_reserve_buses = stack_doubles(_BUSES)


def build_table(function: int, dimension: int) -> Table:
    """List the existing lines, and then the candidates."""
    data = read_data("network_expansion")
    start, end, reactance, capacity, cost = np.transpose(data["existing"] + data["candidates"])
    return new_table(
        _TABLE,
        dimension=dimension,
        start=start - 1,
        end=end - 1,
        susceptance=1 / reactance,
        capacity=capacity,
        cost=cost,
        surplus=np.subtract(data["generation"], data["load"]),
    )


@inlined
def _count_lines(x: Doubles, copies: Doubles) -> None:
    for line in range(_LINES):
        copies[line] = 1.0 if line < _EXISTING else 0.0
    for i in range(_NEW):
        copies[_EXISTING - 1 + math.ceil(min(max(x[i], 1.0), _CANDIDATES))] += 1.0


@inlined
def _fill_susceptances(copies: Doubles, table: Table, matrix: Doubles) -> None:
    for i in range(_BUSES * _BUSES):
        matrix[i] = 0.0
    for line in range(_LINES):
        a, b = int(table.start[line]), int(table.end[line])
        susceptance = copies[line] * table.susceptance[line]
        matrix[_BUSES * a + a] += susceptance
        matrix[_BUSES * b + b] += susceptance
        matrix[_BUSES * a + b] -= susceptance
        matrix[_BUSES * b + a] -= susceptance
    matrix[0] = 1e7  # The organisers' way to hold the first bus's angle near 0.


@inlined
def _solve(matrix: Doubles, vector: Doubles) -> None:
    """Solve in place by Gauss-Jordan elimination. A positive definite matrix needs no pivoting."""
    for pivot in range(_BUSES):
        for row in range(_BUSES):
            if row != pivot:
                factor = matrix[_BUSES * row + pivot] / matrix[_BUSES * pivot + pivot]
                vector[row] -= factor * vector[pivot]
                for column in range(pivot + 1, _BUSES):
                    matrix[_BUSES * row + column] -= factor * matrix[_BUSES * pivot + column]
    for row in range(_BUSES):
        vector[row] /= matrix[_BUSES * row + row]


@inlined
def _cost(x: Doubles, table: Table) -> float:
    copies, matrix, angles = _reserve_lines(), _reserve_matrix(), _reserve_buses()
    _count_lines(x, copies)
    _fill_susceptances(copies, table, matrix)
    for bus in range(_BUSES):
        angles[bus] = table.surplus[bus]
    _solve(matrix, angles)
    cost = _FIXED_COST
    for line in range(_LINES):
        angle = angles[int(table.start[line])] - angles[int(table.end[line])]
        overload = max(abs(angle) * table.susceptance[line] - table.capacity[line], 0.0)
        cost += copies[line] * (table.cost[line] + _OVERLOAD_PENALTY * overload)
        cost += _COPIES_PENALTY if copies[line] > _MOST_COPIES else 0.0
    return cost


_each_point = for_each_point(_cost, _TABLE)


@batch_function
def evaluate(points: Doubles, n: int, d: int, values: Doubles, table: Table) -> int:
    """The model's `BatchFunction`."""
    return _each_point(points, n, d, values, table)
