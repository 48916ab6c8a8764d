"""Lambert's problem: the orbit that leads from one place to another in a given time.

This is Izzo's method for less than one revolution, as in the organisers' code. Lengths are in
units of the first place's distance from the Sun. Battin's x is below 1 on an ellipse and above 1
on a hyperbola. See `orbits` before changing a formula.
"""

import math
from typing import NamedTuple

from ...kernels.lanes import inlined
from .orbits import SUN
from .space import Vector, arc_cosine, combine, cross, direction, divided, dot, length, plus, times


class _Triangle(NamedTuple):
    """The Sun and the two places. `way` is 1 for the short way round, and -1 for the long."""

    far_side: float
    angle: float
    chord: float
    semiperimeter: float
    way: float


@inlined
def _triangle(start: Vector, end: Vector, way: float) -> _Triangle:
    far_side = length(end)
    angle = arc_cosine(dot(start, divided(end, far_side)))
    if way < 0.0:
        angle = 2.0 * math.pi - angle
    chord = math.sqrt(1.0 + far_side * far_side - 2.0 * far_side * math.cos(angle))
    return _Triangle(far_side, angle, chord, (1.0 + far_side + chord) / 2.0, way)


@inlined
def _conic(x: float, triangle: _Triangle) -> tuple[float, float, float]:
    """The semi-major axis, and Lagrange's angles α and β."""
    axis = triangle.semiperimeter / 2.0 / (1.0 - x * x)
    root = math.sqrt((triangle.semiperimeter - triangle.chord) / (2.0 * abs(axis)))
    if x < 1.0:
        return axis, 2.0 * math.acos(x), triangle.way * 2.0 * math.asin(root)
    return axis, 2.0 * math.acosh(x), triangle.way * 2.0 * math.asinh(root)


@inlined
def _log_time(log_x: float, triangle: _Triangle) -> float:
    """The logarithm of the time of flight, which is nearly linear in log(1 + x)."""
    axis, alpha, beta = _conic(math.exp(log_x) - 1.0, triangle)
    if axis > 0.0:
        swept = (alpha - math.sin(alpha)) - (beta - math.sin(beta))
    else:
        swept = (math.sinh(alpha) - alpha) - (math.sinh(beta) - beta)
    return math.log(abs(axis) * math.sqrt(abs(axis)) * swept)


@inlined
def _solve(time: float, triangle: _Triangle) -> float:
    """Find x by the secant method."""
    target = math.log(time)
    older, newer = math.log(1.0 - 0.5233), math.log(1.0 + 0.5233)
    older_miss, newer_miss = (
        _log_time(older, triangle) - target,
        _log_time(newer, triangle) - target,
    )
    for _ in range(1000):  # A guard only: it takes about seven steps.
        if older_miss == newer_miss:
            break
        guess = (older * newer_miss - older_miss * newer) / (newer_miss - older_miss)
        if not abs(older - guess) > 1e-11:
            return math.exp(guess) - 1.0
        older, older_miss = newer, newer_miss
        newer, newer_miss = guess, _log_time(guess, triangle) - target
    return math.exp(newer) - 1.0


@inlined
def _first_speeds(x: float, triangle: _Triangle) -> tuple[float, float]:
    """The speeds at the start: away from the Sun, and around it."""
    axis, alpha, beta = _conic(x, triangle)
    sine = math.sin((alpha - beta) / 2.0) if x < 1.0 else math.sinh((alpha - beta) / 2.0)
    eta_squared = 2.0 * abs(axis) * sine * sine / triangle.semiperimeter
    eta, least_axis = math.sqrt(eta_squared), triangle.semiperimeter / 2.0
    half_sine, half_cosine = math.sin(triangle.angle / 2.0), math.cos(triangle.angle / 2.0)
    shape = math.sqrt(triangle.far_side) * half_cosine / triangle.semiperimeter
    outward = 1.0 / eta / math.sqrt(least_axis) * (2.0 * shape * least_axis - (shape + x * eta))
    return outward, math.sqrt(
        triangle.far_side / (least_axis * eta_squared) * half_sine * half_sine
    )


@inlined
def transfer(start: Vector, end: Vector, seconds: float) -> tuple[Vector, Vector]:
    """The velocities at both ends, going round the Sun in the planets' direction."""
    way = 1.0 if cross(start, end)[2] > 0.0 else -1.0
    unit_length = length(start)
    unit_speed = math.sqrt(SUN / unit_length)
    start, end = divided(start, unit_length), divided(end, unit_length)
    triangle = _triangle(start, end, way)
    outward, around = _first_speeds(
        _solve(seconds / (unit_length / unit_speed), triangle), triangle
    )
    normal = times(way, direction(cross(start, end)))
    first = combine(outward, start, around, cross(normal, start))
    last_around = around / triangle.far_side
    last_outward = (around - last_around) / math.tan(triangle.angle / 2.0) - outward
    last = plus(
        divided(times(last_outward, end), triangle.far_side),
        times(last_around, cross(normal, divided(end, triangle.far_side))),
    )
    return times(unit_speed, first), times(unit_speed, last)
