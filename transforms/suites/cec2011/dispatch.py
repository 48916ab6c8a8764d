"""F11 to F17: the fuel cost of meeting a demand with thermal units, plus penalties.

The variables are the units' outputs, hour after hour. A static problem (F13 to F17) has one hour.
The table repeats a unit's numbers for each of its variables.
"""

from typing import Any

import numpy as np

from ...kernels.lanes import WIDTH, Doubles, Lanes, advance, fabs, inlined, spread
from ...kernels.vectors import at_least, at_most, lane_sum, load_at, stack_doubles, store_at
from ...objective import FloatArray
from ..elementary import sin
from .batch import Table, batch_function, for_each_point, new_table, table_type
from .data import read_data
from .violations import inside, outside

_MOST_VARIABLES, _MOST_UNITS, _MOST_HOURS, _MOST_ZONES, _MOST_LOSSY_UNITS = 240, 140, 24, 3, 15
_UNIT_COLUMNS = ("lowest", "highest", "a", "b", "c", "e", "f")
_TABLE = table_type(
    **dict.fromkeys((*_UNIT_COLUMNS, "rise", "fall", "ramp_penalty"), _MOST_VARIABLES),
    **dict.fromkeys(("zone_start", "zone_end"), (_MOST_ZONES, _MOST_VARIABLES)),
    before=_MOST_UNITS,
    demand=_MOST_HOURS,
    loss_quadratic=(_MOST_LOSSY_UNITS, _MOST_LOSSY_UNITS),
    loss_linear=_MOST_LOSSY_UNITS,
    **dict.fromkeys(("balance_penalty", "capacity_penalty", "zone_penalty"), ()),
    **dict.fromkeys(("loss_constant", "has_loss", "fixed_cost", "units", "hours", "zones"), ()),
)
_reserve_outputs = stack_doubles(_MOST_UNITS + _MOST_VARIABLES + WIDTH)


def build_table(function: int, dimension: int) -> Table:
    """Lay out a system. Units for which the dimension has no room run at their lowest output."""
    system = read_data("dispatch")[f"F{function}"]
    hours = len(system["demand"])
    count = dimension // hours
    units, fixed = np.split(np.array(system["units"], dtype=np.float64), [count])
    output, _, a, b, c, _, _ = fixed.T
    return new_table(
        _TABLE,
        dimension=dimension,
        units=count,
        hours=hours,
        demand=system["demand"] - output.sum(),
        fixed_cost=hours * np.sum(a * output**2 + b * output + c),
        balance_penalty=system["penalties"]["balance"],
        capacity_penalty=system["penalties"]["capacity"],
        zone_penalty=system["penalties"]["zone"],
        **dict(zip(_UNIT_COLUMNS, np.tile(units.T, hours), strict=True)),
        **(_ramp_fields(system, count, hours) if "ramps" in system else {}),
        **(_zone_fields(system["zones"], count, hours) if "zones" in system else {}),
        **(_loss_fields(system["loss"]) if "loss" in system else {}),
    )


def _ramp_fields(system: dict[str, Any], count: int, hours: int) -> dict[str, FloatArray]:
    before, rise, fall = np.transpose(system["ramps"][:count])
    limited = np.concatenate([~np.isnan(before), np.ones(count * (hours - 1))])
    return {
        "before": np.nan_to_num(before),
        "rise": np.tile(rise, hours),
        "fall": np.tile(fall, hours),
        "ramp_penalty": system["penalties"]["ramp"] * limited,
    }


def _zone_fields(zones: list[list[int]], count: int, hours: int) -> dict[str, Any]:
    ends, taken = np.zeros((2, _MOST_ZONES, count)), np.zeros(count, dtype=int)
    for unit, start, end in zones:
        ends[:, taken[unit - 1], unit - 1] = start, end
        taken[unit - 1] += 1
    starts, ends = np.tile(ends, hours)
    return {"zones": taken.max(), "zone_start": starts, "zone_end": ends}


def _loss_fields(loss: dict[str, Any]) -> dict[str, Any]:
    return {
        "has_loss": True,
        "loss_quadratic": np.multiply(loss["quadratic"], loss["scale"]),
        "loss_linear": np.multiply(loss["linear"], loss["scale"]),
        "loss_constant": loss["constant"],
    }


@inlined
def _fuel_cost(output: Lanes, table: Table, i: int) -> Lanes:
    valves = load_at(table.e, i) * sin(load_at(table.f, i) * (load_at(table.lowest, i) - output))
    slope = load_at(table.a, i) * output + load_at(table.b, i)
    return slope * output + load_at(table.c, i) + fabs(valves)


@inlined
def _penalties(output: Lanes, before: Lanes, table: Table, i: int) -> Lanes:
    lowest, highest = load_at(table.lowest, i), load_at(table.highest, i)
    penalty = table.capacity_penalty * outside(output, lowest, highest)
    ramp_low = at_least(before - load_at(table.fall, i), lowest)
    ramp_high = at_most(before + load_at(table.rise, i), highest)
    penalty += load_at(table.ramp_penalty, i) * outside(output, ramp_low, ramp_high)
    for zone in range(int(table.zones)):
        at = zone * _MOST_VARIABLES + i
        depth = inside(output, load_at(table.zone_start, at), load_at(table.zone_end, at))
        penalty += table.zone_penalty * depth
    return penalty


@inlined
def _loss(outputs: Doubles, units: int, table: Table) -> float:
    """The network's loss, to four decimals.

    Optimisers settle where the rounding jumps, so the terms are added in minionpy's order.
    """
    loss = 0.0
    for i in range(units):
        for j in range(units):
            loss += outputs[i] * table.loss_quadratic[i, j] * outputs[j]
    for i in range(units):
        loss += table.loss_linear[i] * outputs[i]
    return np.floor((loss + table.loss_constant) * 1e4 + 0.5) / 1e4


@inlined
def _imbalance(x: Doubles, units: int, table: Table) -> float:
    """The sum, over the hours, of how far the supply is from the demand and the loss."""
    imbalance = 0.0
    for hour in range(int(table.hours)):
        outputs, supply = advance(x, hour * units), 0.0
        for unit in range(units):
            supply += outputs[unit]
        loss = _loss(outputs, units, table) if table.has_loss else 0.0
        imbalance += abs(table.demand[hour] + loss - supply)
    return imbalance


@inlined
def _cost(x: Doubles, table: Table) -> float:
    units, d = int(table.units), table.dimension
    # The outputs follow those of the hour before the first, so each has its last `units` earlier.
    before = _reserve_outputs()
    outputs = advance(before, units)
    for i in range(units):
        before[i] = table.before[i]
    for i in range(d):
        outputs[i] = x[i]
    store_at(outputs, d, spread(0.0))
    cost = spread(0.0)
    for i in range(0, d, WIDTH):
        output = load_at(outputs, i)
        cost += _fuel_cost(output, table, i) + _penalties(output, load_at(before, i), table, i)
    return table.fixed_cost + lane_sum(cost) + table.balance_penalty * _imbalance(x, units, table)


_each_point = for_each_point(_cost, _TABLE)


@batch_function
def evaluate(points: Doubles, n: int, d: int, values: Doubles, table: Table) -> int:
    """The model's `BatchFunction`."""
    return _each_point(points, n, d, values, table)
