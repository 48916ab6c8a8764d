"""F4: the cost of running a stirred tank reactor with a constant flow of coolant.

The organisers add up a cost over the points that `ode45` happens to return, so the value depends
on that solver's choice of steps. As in minionpy, it is read from a table of what GNU Octave's
solver gave, at the nearest of 5,001 even flows and eight more. The table is from minionpy 1.9
(Khoirul Faiq Muzakka, MIT licence).
"""

import numpy as np

from ...kernels.lanes import Doubles, inlined
from .batch import Table, batch_function, for_each_point, new_table, table_type
from .data import FOLDER

_HIGHEST_FLOW = 5.0
_INTERVALS = 5000
_EXTRA = 8
_TABLE = table_type(grid_costs=_INTERVALS + 1, extra_flows=_EXTRA, extra_costs=_EXTRA)


def build_table(function: int, dimension: int) -> Table:
    """Load the tabulated costs."""
    with (FOLDER / "stirred_tank.npz").open("rb") as file:
        return new_table(_TABLE, dimension=dimension, **np.load(file))


@inlined
def _cost(x: Doubles, table: Table) -> float:
    flow = min(max(x[0], 0.0), _HIGHEST_FLOW)
    nearest = int(flow * _INTERVALS / _HIGHEST_FLOW + 0.5)
    cost, distance = table.grid_costs[nearest], abs(flow - _HIGHEST_FLOW * nearest / _INTERVALS)
    for i in range(_EXTRA):
        if abs(flow - table.extra_flows[i]) < distance:
            cost, distance = table.extra_costs[i], abs(flow - table.extra_flows[i])
    return cost


_each_point = for_each_point(_cost, _TABLE)


@batch_function
def evaluate(points: Doubles, n: int, d: int, values: Doubles, table: Table) -> int:
    """The model's `BatchFunction`."""
    return _each_point(points, n, d, values, table)
