"""F18 to F20: the fuel that a thermal plant burns to meet what four hydro plants leave of a demand.

The variables are the four plants' discharges, hour after hour. Only F19 penalises prohibited
discharges. The organisers' code switches off the rest of what sets F20 apart, so it equals F18.
"""

from typing import Any

from ...kernels.lanes import WIDTH, Doubles, Lanes, advance, gather, inlined, spread
from ...kernels.vectors import at_least, lane_sum, load_at, stack_doubles
from .batch import Table, batch_function, for_each_point, new_table, table_type
from .data import read_data
from .violations import inside, outside

_PLANTS, _HOURS, _CHANNELS = 4, 24, 3
_HIGHEST_POWER = 500.0
_POWER_PENALTY, _DISCHARGE_PENALTY, _VOLUME_PENALTY, _LAST_VOLUME_PENALTY = 2e4, 1e4, 1e5, 1e6
_TABLE = table_type(
    demand=_HOURS,
    inflow=(_PLANTS, _HOURS),
    power=(_PLANTS, 6),
    channels=(_CHANNELS, 3),
    **dict.fromkeys(("lowest_discharge", "highest_discharge", "zone_start", "zone_end"), _PLANTS),
    **dict.fromkeys(("lowest_volume", "highest_volume", "first_volume", "last_volume"), _PLANTS),
    zone_penalty=(),
)
_reserve_volumes = stack_doubles(_PLANTS * _HOURS)


def build_table(function: int, dimension: int) -> Table:
    """The three problems share their plants."""
    zone_penalty = 1e5 if function == 19 else 0
    data = read_data("hydrothermal")
    return new_table(_TABLE, dimension=dimension, zone_penalty=zone_penalty, **data)


@inlined
def _fill_volumes(x: Doubles, table: Table, volumes: Doubles) -> None:
    """Compute each reservoir's volume at the end of each hour, in the order of the variables."""
    for hour in range(_HOURS):
        for plant in range(_PLANTS):
            volumes[_PLANTS * hour + plant] = table.inflow[plant, hour] - x[_PLANTS * hour + plant]
    for i in range(_CHANNELS):
        source, target = int(table.channels[i, 0]) - 1, int(table.channels[i, 1]) - 1
        delay = int(table.channels[i, 2])
        for hour in range(delay, _HOURS):
            volumes[_PLANTS * hour + target] += x[_PLANTS * (hour - delay) + source]
    for plant in range(_PLANTS):
        volume = table.first_volume[plant]
        for hour in range(_HOURS):
            volume = volumes[_PLANTS * hour + plant] = volume + volumes[_PLANTS * hour + plant]


@inlined
def _power(v: Lanes, q: Lanes, c: Any) -> Lanes:
    return at_least((c[0] * v + c[2] * q + c[3]) * v + (c[1] * q + c[4]) * q + c[5], 0.0)


@inlined
def _penalties(volume: Lanes, discharge: Lanes, power: Lanes, table: Table, plant: int) -> Lanes:
    least, most = table.lowest_discharge[plant], table.highest_discharge[plant]
    return (
        _POWER_PENALTY * outside(power, 0.0, _HIGHEST_POWER)
        + _DISCHARGE_PENALTY * outside(discharge, least, most)
        + _VOLUME_PENALTY * outside(volume, table.lowest_volume[plant], table.highest_volume[plant])
        + table.zone_penalty * inside(discharge, table.zone_start[plant], table.zone_end[plant])
    )


@inlined
def _cost(x: Doubles, table: Table) -> float:
    volumes = _reserve_volumes()
    _fill_volumes(x, table, volumes)
    cost = spread(0.0)
    for hour in range(0, _HOURS, WIDTH):
        thermal = load_at(table.demand, hour)
        for plant in range(_PLANTS):
            volume = gather(advance(volumes, _PLANTS * hour + plant), _PLANTS, WIDTH)
            discharge = gather(advance(x, _PLANTS * hour + plant), _PLANTS, WIDTH)
            power = _power(volume, discharge, table.power[plant])
            thermal = thermal - power
            cost += _penalties(volume, discharge, power, table, plant)
        cost += 5000.0 + (19.2 + 0.002 * thermal) * thermal
    missed = 0.0
    for plant in range(_PLANTS):
        missed += abs(volumes[_PLANTS * (_HOURS - 1) + plant] - table.last_volume[plant])
    return lane_sum(cost) + _LAST_VOLUME_PENALTY * missed


_each_point = for_each_point(_cost, _TABLE)


@batch_function
def evaluate(points: Doubles, n: int, d: int, values: Doubles, table: Table) -> int:
    """The model's `BatchFunction`."""
    return _each_point(points, n, d, values, table)
