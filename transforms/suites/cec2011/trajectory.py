"""F21 and F22: the change of speed, in km/s, that a spacecraft needs to reach Mercury or Saturn.

It flies past other planets on the way, and fires its engine once on each leg. The variables are
the day of launch, the launch speed, two numbers for its direction, and then four lists: the days
of each leg, the share of each leg flown before the burn, the distance of each flyby in the
planet's radii, and the angle of each flyby's plane. See `orbits` before changing a formula.
"""

import math
from typing import Any

import numpy as np

from ...kernels.lanes import Doubles, advance, inlined
from .batch import Table, batch_function, for_each_point, new_table, table_type
from .data import read_data
from .lambert import transfer
from .orbits import Orbit, coast, state_at
from .space import Vector, arc_cosine, combine, cross, direction, dot, length, minus, plus, times

_ROUTES = {
    21: ("earth", "venus", "venus", "mercury", "mercury", "mercury", "mercury"),
    22: ("earth", "venus", "venus", "earth", "jupiter", "saturn"),
}
# Messenger ends in an orbit with this lowest distance, in km, and eccentricity.
_CAPTURE_DISTANCE, _CAPTURE_ECCENTRICITY = 2640.0, 0.704
_DAY, _CENTURY_DAYS, _ASTRONOMICAL_UNIT, _DEGREE = 86400.0, 36525.0, 1.49597870691e8, math.pi / 180
_MOST_PLANETS = 7
_CONSTANTS = ("gravity", "radius", "axis")
_CUBICS = ("eccentricity", "inclination", "node", "perihelion", "mean_anomaly")
_TABLE = table_type(
    **dict.fromkeys(_CONSTANTS, _MOST_PLANETS),
    **dict.fromkeys(_CUBICS, (_MOST_PLANETS, 4)),
    legs=(),
    ends_in_orbit=(),
)


def build_table(function: int, dimension: int) -> Table:
    """List the planets in the order in which they are visited."""
    planets = [read_data("planets")[name] for name in _ROUTES[function]]
    fields = {name: [planet[name] for planet in planets] for name in _CONSTANTS + _CUBICS}
    legs = len(planets) - 1
    return new_table(_TABLE, dimension=dimension, legs=legs, ends_in_orbit=function == 21, **fields)


@inlined
def _cubic(c: Any, t: float) -> float:
    return c[0] + c[1] * t + c[2] * (t * t) + c[3] * (t * t * t)


@inlined
def _planet_state(table: Table, planet: int, day: float) -> tuple[Vector, Vector]:
    """The position and the velocity on a day counted from the start of 2000."""
    t = (day + _CENTURY_DAYS) / _CENTURY_DAYS
    orbit = Orbit(
        table.axis[planet] * _ASTRONOMICAL_UNIT,
        _cubic(table.eccentricity[planet], t),
        _cubic(table.inclination[planet], t) * _DEGREE,
        _cubic(table.node[planet], t) * _DEGREE,
        _cubic(table.perihelion[planet], t) * _DEGREE,
    )
    c = table.mean_anomaly[planet]
    degrees = c[0] + (c[1] + c[2] * t + c[3] * (t * t)) * t
    return state_at(orbit, np.fmod(degrees * _DEGREE, 2.0 * math.pi))


@inlined
def _launch(position: Vector, velocity: Vector, x: Doubles) -> Vector:
    """The velocity relative to the Earth. x[2] and x[3] cover all directions evenly."""
    ahead, up = direction(velocity), direction(cross(position, velocity))
    longitude, latitude = 2.0 * math.pi * x[2], arc_cosine(2.0 * x[3] - 1.0) - math.pi / 2.0
    level = combine(
        math.cos(longitude) * math.cos(latitude),
        ahead,
        math.sin(longitude) * math.cos(latitude),
        direction(cross(up, ahead)),
    )
    return times(x[1], plus(level, times(math.sin(latitude), up)))


@inlined
def _fly_by(approach: Vector, planet_velocity: Vector, closeness: float, tilt: float) -> Vector:
    """The relative velocity after a flyby. `closeness` is its distance over the gravity."""
    turn = 2.0 * math.asin(1.0 / (1.0 + closeness * dot(approach, approach)))
    ahead = direction(approach)
    side = direction(cross(ahead, direction(planet_velocity)))
    level = combine(math.cos(turn), ahead, math.cos(tilt) * math.sin(turn), side)
    rise = times(math.sin(tilt) * math.sin(turn), cross(ahead, side))
    return times(length(approach), plus(level, rise))


@inlined
def _capture(approach: Vector, gravity: float) -> float:
    """The burn, at the lowest point, that turns the hyperbola into the wanted ellipse."""
    depth = gravity / _CAPTURE_DISTANCE
    on_hyperbola = math.sqrt(dot(approach, approach) + 2.0 * depth)
    return abs(on_hyperbola - math.sqrt(depth * (1.0 + _CAPTURE_ECCENTRICITY)))


@inlined
def _speed_change(x: Doubles, table: Table) -> float:
    legs = int(table.legs)
    days, shares = advance(x, 4), advance(x, 4 + legs)
    distances, tilts = advance(shares, legs), advance(shares, 2 * legs - 1)
    day, burns = x[0], 0.0
    position, velocity = _planet_state(table, 0, day)
    relative = _launch(position, velocity, x)
    for leg in range(legs):
        if leg > 0:
            closeness = distances[leg - 1] * table.radius[leg] / table.gravity[leg]
            relative = _fly_by(relative, velocity, closeness, tilts[leg - 1])
        place, before = coast(position, plus(velocity, relative), shares[leg] * days[leg] * _DAY)
        day += days[leg]
        position, velocity = _planet_state(table, leg + 1, day)
        after, arrival = transfer(place, position, days[leg] * (1.0 - shares[leg]) * _DAY)
        burns += length(minus(after, before))
        relative = minus(arrival, velocity)
    if table.ends_in_orbit:
        return burns + _capture(relative, table.gravity[legs])
    return burns + length(relative) + x[1]


_each_point = for_each_point(_speed_change, _TABLE)


@batch_function
def evaluate(points: Doubles, n: int, d: int, values: Doubles, table: Table) -> int:
    """The model's `BatchFunction`."""
    return _each_point(points, n, d, values, table)
