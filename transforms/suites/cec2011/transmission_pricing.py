"""F9: who trades how much with whom, so that the network's charges come close to given rates.

The variables are the trades of the first generator with each load, then those of the second, and
so on. A line's cost is shared among trades by how much each uses it. Generators and loads are
both called parties here, and are numbered in that order.
"""

import numpy as np

from ...kernels.lanes import WIDTH, Doubles, Rows, fabs, inlined, spread, stack_rows
from ...kernels.vectors import at_least, lane_sum, load_at, padded, stack_doubles
from ...objective import FloatArray
from .batch import Table, batch_function, for_each_point, new_table, table_type
from .data import read_data
from .trades import BASE_POWER, contracts

_BUSES, _GENERATORS, _LOADS = 30, 6, 21
_TRADES, _PARTIES = _GENERATORS * _LOADS, _GENERATORS + _LOADS
_LINES = padded(41)
_BLOCKS = _LINES // WIDTH
_IMBALANCE_PENALTY = 5e5
_TABLE = table_type(
    usage=(_TRADES, _LINES),
    contracted_flow=_LINES,
    line_cost=_LINES,
    free_power=_PARTIES,
    rate=_PARTIES,
)
_reserve_lines = stack_rows(_BLOCKS)
_reserve_charges = stack_rows(_PARTIES)
_reserve_parties = stack_doubles(_PARTIES)


def build_table(function: int, dimension: int) -> Table:
    """Compute all that does not depend on the trades."""
    data = read_data("transmission_pricing")
    bus, power, rate = np.transpose(data["generators"] + data["loads"])
    lines, contracted = np.array(data["lines"]), contracts()
    flows = _flows_per_injection(lines)[bus.astype(int) - 1]
    usage = np.abs(flows[:_GENERATORS, None] - flows[None, _GENERATORS:]).reshape(_TRADES, -1)
    usage[usage < 1e-12] = 0  # Rounding errors, on lines that a trade does not reach.
    return new_table(
        _TABLE,
        dimension=dimension,
        usage=usage,
        contracted_flow=(contracted.reshape(-1, 1) * usage).sum(axis=0),
        line_cost=100 * lines[:, 2] / lines[:, 2].sum(),
        free_power=power / BASE_POWER - np.concatenate([contracted.sum(1), contracted.sum(0)]),
        rate=rate,
    )


def _flows_per_injection(lines: FloatArray) -> FloatArray:
    """Return the (buses, lines) DC flows of a unit of power sent from each bus to the first."""
    start, end = lines[:, :2].T.astype(int) - 1
    incidence = (np.eye(_BUSES)[start] - np.eye(_BUSES)[end])[:, 1:]
    weighted = incidence.T / lines[:, 2]
    flows = np.zeros((_BUSES, len(lines)))
    flows[1:] = np.linalg.solve(weighted @ incidence, weighted)
    return flows


@inlined
def _fill_prices(x: Doubles, table: Table, prices: Rows) -> None:
    """A line's price is its cost divided by all its use."""
    flows = _reserve_lines()
    for block in range(_BLOCKS):
        flows[block] = load_at(table.contracted_flow, block * WIDTH)
    for trade in range(_TRADES):
        size = fabs(spread(x[trade]))
        for block in range(_BLOCKS):
            flows[block] += size * load_at(table.usage, trade * _LINES + block * WIDTH)
    for block in range(_BLOCKS):
        prices[block] = load_at(table.line_cost, block * WIDTH) / at_least(flows[block], 1e-12)


@inlined
def _settle(x: Doubles, table: Table, prices: Rows, charges: Rows, traded: Doubles) -> None:
    """Add up each party's charges and power."""
    for party in range(_PARTIES):
        charges[party], traded[party] = spread(0.0), 0.0
    for generator in range(_GENERATORS):
        for load in range(_LOADS):
            trade, price = generator * _LOADS + load, spread(0.0)
            for block in range(_BLOCKS):
                price += prices[block] * load_at(table.usage, trade * _LINES + block * WIDTH)
            charges[generator] += x[trade] * price
            charges[_GENERATORS + load] += x[trade] * price
            traded[generator] += x[trade]
            traded[_GENERATORS + load] += x[trade]


@inlined
def _deviation(x: Doubles, table: Table) -> float:
    prices, charges, traded = _reserve_lines(), _reserve_charges(), _reserve_parties()
    _fill_prices(x, table, prices)
    _settle(x, table, prices, charges, traded)
    value = 0.0
    for party in range(_PARTIES):
        power = table.free_power[party]
        value += (lane_sum(charges[party]) / power - table.rate[party]) ** 2
        value += _IMBALANCE_PENALTY * abs(traded[party] - power)
    return value


_each_point = for_each_point(_deviation, _TABLE)


@batch_function
def evaluate(points: Doubles, n: int, d: int, values: Doubles, table: Table) -> int:
    """The model's `BatchFunction`."""
    return _each_point(points, n, d, values, table)
