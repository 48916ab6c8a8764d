"""BBOB's changes of coordinates, and the formulas that it does not share with the CEC suites.

A formula takes the `n` coordinates `z` that its steps give, and is 0 at z = 0. Where it takes `x`
too, that is the point less the optimum, before any step.
"""

from ...kernels.lanes import (
    Doubles,
    Lanes,
    Rows,
    advance,
    fabs,
    floor,
    inlined,
    spread,
    sqrt,
    square,
    where,
)
from ..elementary import exp, log, sin, sin_squared
from ..formulas import lunacek_funnels, ripples, sphere, valley, waves
from .layout import BOUND, SCHWEFEL_OPTIMUM


@inlined
def _larger(a: Lanes, b: Lanes) -> Lanes:
    """The larger of two numbers, or NaN if `b` is."""
    return where(a > b, a, b)


@inlined
def _power(x: Lanes, exponent: Lanes) -> Lanes:
    """x^exponent for x ≥ 0, overflowing to infinity."""
    logarithm = exponent * log(x)
    return where(x == 0.0, 0.0, exp(where(logarithm > 720.0, 720.0, logarithm)))


@inlined
def oscillate(x: Lanes) -> Lanes:
    """T_osz, which adds smooth, self-similar ripples around 0."""
    size, positive = log(fabs(x)), x > 0.0
    waves = sin(where(positive, 10.0, 5.5) * size) + sin(where(positive, 7.9, 3.1) * size)
    return x * exp(0.049 * waves)


@inlined
def skew(x: Lanes, strength: float) -> Lanes:
    """T_asy, which raises a positive x to the power 1 + strength √x."""
    size = fabs(x)
    return where(x > 0.0, x * _power(size, strength * sqrt(size)), x)


@inlined
def round_to_step(x: Lanes) -> Lanes:
    """Round to a whole number, or to a tenth within ±0.5."""
    return where(fabs(x) > 0.5, floor(x + 0.5), 0.1 * floor(10.0 * x + 0.5))


@inlined
def _squared_excess(x: Lanes, bound: float) -> Lanes:
    """The squared distance from [-bound, bound]."""
    return square(_larger(spread(0.0), fabs(x) - bound))


@inlined
def penalty(x: Rows, n: int) -> Lanes:
    """f_pen, the squared distance from the box."""
    total = spread(0.0)
    for i in range(n):
        total += _squared_excess(x[i], BOUND)
    return total


@inlined
def slope(z: Rows, n: int) -> Lanes:
    """Linear up to the optimum's corner, and flat beyond it."""
    total = spread(0.0)
    for i in range(n):
        total += _larger(spread(0.0), z[i])
    return total


@inlined
def attractive_sector(z: Rows, n: int) -> Lanes:
    return _power(oscillate(sphere(z, n)), spread(0.9))


@inlined
def step_ellipsoid(z: Rows, x: Rows, n: int, first_row: Doubles) -> Lanes:
    """The first coordinate before rounding, ``first_row @ x``, tilts the lowest plateau."""
    unrounded = spread(0.0)
    for i in range(n):
        unrounded += first_row[i] * x[i]
    return 0.1 * _larger(1e-4 * fabs(unrounded), sphere(z, n))


@inlined
def sharp_ridge(z: Rows, n: int) -> Lanes:
    return square(z[0]) + 100.0 * sqrt(sphere(advance(z, 1), n - 1))


@inlined
def different_powers(z: Rows, n: int, exponents: Doubles) -> Lanes:
    total = spread(0.0)
    for i in range(n):
        total += _power(fabs(z[i]), spread(exponents[i]))
    return sqrt(total)


@inlined
def weierstrass(z: Rows, n: int) -> Lanes:
    """Ten times the cubed mean of the sums over k = 0..11 of 2^-k (1 - cos(2π 3^k z))."""
    total = spread(0.0)
    for i in range(n):
        total += waves(z[i], 6) + 0.5**6 * waves(3.0**6 * z[i], 6)
    mean = total * (2 / n)
    return 10.0 * mean * square(mean)


@inlined
def griewank_rosenbrock(z: Rows, n: int) -> Lanes:
    total = spread(0.0)
    for i in range(n - 1):
        height = valley(z[i], z[i + 1])
        total += height * (1 / 4000) + 2.0 * sin_squared(0.5 * height)
    return total * (10 / (n - 1))


@inlined
def schwefel(z: Rows, n: int, scales: Doubles) -> Lanes:
    """Each coordinate takes on a quarter of the one before it, and is then scaled."""
    total = excess = before = spread(0.0)
    for i in range(n):
        position = scales[i] * (z[i] + 0.25 * before) + SCHWEFEL_OPTIMUM
        total += position * sin(sqrt(fabs(position)))
        excess += _squared_excess(position, 500.0)
        before = z[i]
    return 0.01 * (418.9828872724339 - total / n + excess)


@inlined
def gallagher(z: Rows, n: int, constants: Doubles) -> Lanes:
    """The highest of many Gaussian peaks, turned upside down.

    The constants are the number of peaks and then, for each, a depth c, n scales a and n offsets b.
    A peak's height is 10 exp(-c - Σ (a z + b)²), so one exponential serves them all.
    """
    least, peak = spread(1e300), advance(constants, 1)
    for _ in range(int(constants[0])):
        depth = spread(peak[0])
        for i in range(n):
            depth += square(peak[1 + i] * z[i] + peak[1 + n + i])
        least = where(least < depth, least, depth)
        peak = advance(peak, 1 + 2 * n)
    return square(oscillate(10.0 * (1.0 - exp(0.0 - least))))


@inlined
def lunacek(z: Rows, x: Rows, n: int, scales: Doubles) -> Lanes:
    """Only the ripples are rotated; the funnels take x times `scales`, which overwrites x."""
    for i in range(n):
        x[i] = scales[i] * x[i]
    return lunacek_funnels(x, n) + ripples(z, n)
