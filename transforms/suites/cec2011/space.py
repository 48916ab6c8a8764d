"""Vectors in space, as tuples of three numbers."""

import math
from typing import TypeAlias

from ...kernels.lanes import inlined

Vector: TypeAlias = tuple[float, float, float]


@inlined
def plus(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@inlined
def minus(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@inlined
def times(factor: float, a: Vector) -> Vector:
    return factor * a[0], factor * a[1], factor * a[2]


@inlined
def divided(a: Vector, divisor: float) -> Vector:
    return a[0] / divisor, a[1] / divisor, a[2] / divisor


@inlined
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inlined
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inlined
def length(a: Vector) -> float:
    return math.sqrt(dot(a, a))


@inlined
def direction(a: Vector) -> Vector:
    return divided(a, length(a))


@inlined
def combine(a: float, u: Vector, b: float, v: Vector) -> Vector:
    """a u + b v."""
    return plus(times(a, u), times(b, v))


@inlined
def arc_cosine(cosine: float) -> float:
    """acos of a number that rounding may have pushed just beyond ±1."""
    return math.acos(max(-1.0, min(1.0, cosine)))
