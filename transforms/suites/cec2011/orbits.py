"""Orbits around the Sun, in kilometres and seconds.

The organisers' code solves the ellipse's Kepler equation on hyperbolas too. Newton's method is
chaotic there: at one in eight random points of F21 and F22, the last bit of a number changes the
value. To keep minionpy's values, everything in those problems is rounded as in minionpy. Do not
simplify a formula, reorder a sum or allow fused multiply-adds.
"""

import math
from typing import NamedTuple

from ...kernels.lanes import inlined
from .space import Vector, arc_cosine, combine, cross, direction, divided, dot, length, minus

#: The Sun's gravitational parameter.
SUN = 1.32712428e11


class Orbit(NamedTuple):
    """The semi-major axis, negative for a hyperbola, the eccentricity and three angles."""

    axis: float
    eccentricity: float
    inclination: float
    node: float
    perihelion: float


@inlined
def solve_kepler(mean_anomaly: float, e: float) -> float:
    """The eccentric anomaly, by at most 100 steps of Newton's method."""
    anomaly = mean_anomaly + e * math.cos(mean_anomaly)
    for _ in range(100):
        step = (anomaly - e * math.sin(anomaly) - mean_anomaly) / (1.0 - e * math.cos(anomaly))
        anomaly -= step
        if not abs(step) > 1e-10:
            break
    return anomaly


@inlined
def _mean_motion(orbit: Orbit) -> float:
    return math.sqrt(SUN / abs(orbit.axis * orbit.axis * orbit.axis))


@inlined
def _on_ellipse(orbit: Orbit, anomaly: float) -> tuple[float, float, float, float]:
    """x, y and their rates in the orbit's plane, with x toward the perihelion."""
    a, e, n = orbit.axis, orbit.eccentricity, _mean_motion(orbit)
    b, sine, cosine = a * math.sqrt(1.0 - e * e), math.sin(anomaly), math.cos(anomaly)
    slowness = 1.0 - e * cosine
    return a * (cosine - e), b * sine, -(a * n * sine) / slowness, b * n * cosine / slowness


@inlined
def _on_hyperbola(orbit: Orbit, anomaly: float) -> tuple[float, float, float, float]:
    """As `_on_ellipse`, from the Gudermannian of the hyperbolic anomaly."""
    a, e, n = orbit.axis, orbit.eccentricity, _mean_motion(orbit)
    b, tangent, cosine = -a * math.sqrt(e * e - 1.0), math.tan(anomaly), math.cos(anomaly)
    half = math.tan(anomaly / 2.0 + math.pi / 4.0)
    slowness = e * (1.0 + tangent * tangent) - (0.5 + 0.5 * (half * half)) / half
    x_rate, y_rate = a * tangent / cosine * n / slowness, b / (cosine * cosine) * n / slowness
    return a / cosine - a * e, b * tangent, x_rate, y_rate


@inlined
def _plane(orbit: Orbit) -> tuple[Vector, Vector]:
    """The directions of x and y."""
    cos_n, sin_n = math.cos(orbit.node), math.sin(orbit.node)
    cos_p, sin_p = math.cos(orbit.perihelion), math.sin(orbit.perihelion)
    cos_i, sin_i = math.cos(orbit.inclination), math.sin(orbit.inclination)
    return (
        (
            cos_n * cos_p - sin_n * sin_p * cos_i,
            sin_n * cos_p + cos_n * sin_p * cos_i,
            sin_p * sin_i,
        ),
        (
            -cos_n * sin_p - sin_n * cos_p * cos_i,
            cos_n * cos_p * cos_i - sin_n * sin_p,
            cos_p * sin_i,
        ),
    )


@inlined
def state_at(orbit: Orbit, mean_anomaly: float) -> tuple[Vector, Vector]:
    """The position and the velocity."""
    anomaly = solve_kepler(mean_anomaly, orbit.eccentricity)
    closed = orbit.eccentricity < 1.0
    x, y, x_rate, y_rate = _on_ellipse(orbit, anomaly) if closed else _on_hyperbola(orbit, anomaly)
    x_axis, y_axis = _plane(orbit)
    return combine(x, x_axis, y, y_axis), combine(x_rate, x_axis, y_rate, y_axis)


@inlined
def _angle(cosine: float, sine_sign: float) -> float:
    angle = arc_cosine(cosine)
    return 2.0 * math.pi - angle if sine_sign < 0.0 else angle


@inlined
def _mean_anomaly(true_anomaly: float, e: float) -> float:
    anomaly = 2.0 * math.atan(math.sqrt(abs(1.0 - e) / (1.0 + e)) * math.tan(true_anomaly / 2.0))
    if e < 1.0:
        return anomaly - e * math.sin(anomaly)
    return e * math.tan(anomaly) - math.log(math.tan(anomaly / 2.0 + math.pi / 4.0))


@inlined
def _orbit_through(position: Vector, velocity: Vector) -> tuple[Orbit, float]:
    """The orbit of a body, and its mean anomaly."""
    momentum, distance = cross(position, velocity), length(position)
    to_node = direction((-momentum[1], momentum[0], 0.0))
    to_perihelion = minus(divided(cross(velocity, momentum), SUN), divided(position, distance))
    e = length(to_perihelion)
    orbit = Orbit(
        dot(momentum, momentum) / SUN / (1.0 - e * e),
        e,
        arc_cosine(momentum[2] / length(momentum)),
        _angle(to_node[0], to_node[1]),
        _angle(dot(to_node, to_perihelion) / e, to_perihelion[2]),
    )
    true_anomaly = _angle(dot(to_perihelion, position) / (e * distance), dot(position, velocity))
    return orbit, _mean_anomaly(true_anomaly, e)


@inlined
def _turned(a: Vector, quarter_turns: int) -> Vector:
    """A vector turned about the x axis by -1, 0 or 1 right angles."""
    return (a[0], quarter_turns * a[2], -quarter_turns * a[1]) if quarter_turns else a


@inlined
def coast(position: Vector, velocity: Vector, seconds: float) -> tuple[Vector, Vector]:
    """The position and the velocity after a flight without thrust."""
    # An orbit near the ecliptic has no clear node, so it is followed in a turned frame.
    turn = int(abs(abs(direction(cross(position, velocity))[2]) - 1.0) < 1e-3)
    orbit, mean_anomaly = _orbit_through(_turned(position, turn), _turned(velocity, turn))
    position, velocity = state_at(orbit, mean_anomaly + _mean_motion(orbit) * seconds)
    return _turned(position, -turn), _turned(velocity, -turn)
