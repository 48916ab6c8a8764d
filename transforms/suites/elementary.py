"""Elementary functions on `Lanes`, since the C library's take one number at a time.

Each reduces its argument and sums a Taylor series whose first dropped term is below 2**-53 of the
result. NaN gives NaN.
"""

import math

from ..kernels.lanes import Lanes, binary_exponent, fabs, inlined, power_of_two, rint, square, where

# Coefficients, highest power first.
_SIN_PI = tuple(
    (-1) ** k * math.pi ** (2 * k + 1) / math.factorial(2 * k + 1) for k in range(10, -1, -1)
)
_EXP = tuple(1 / math.factorial(k) for k in range(13, -1, -1))
_ATANH = tuple(1 / (2 * k + 1) for k in range(9, -1, -1))

_LN2 = math.log(2)
_SQRT2 = math.sqrt(2)


@inlined
def _polynomial(x: Lanes, coefficients: tuple[float, ...]) -> Lanes:
    total = coefficients[0] * x + coefficients[1]
    for k in range(2, len(coefficients)):
        total = total * x + coefficients[k]
    return total


@inlined
def _sin_pi(t: Lanes) -> Lanes:
    """sin(πt) for |t| ≤ 1/2."""
    return t * _polynomial(square(t), _SIN_PI)


@inlined
def sin_pi_squared(t: Lanes) -> Lanes:
    """sin²(πt), which is (1 - cos 2πt) / 2 without the cancellation near whole t."""
    return square(_sin_pi(t - rint(t)))


@inlined
def sin_squared(x: Lanes) -> Lanes:
    """sin²(x)."""
    return sin_pi_squared(x * (1 / math.pi))


@inlined
def cos(x: Lanes) -> Lanes:
    """cos(x)."""
    return 1.0 - 2.0 * sin_pi_squared(x * (0.5 / math.pi))


@inlined
def sin(x: Lanes) -> Lanes:
    """sin(x), as the cosine of the distance to the nearest peak."""
    turns = x * (0.5 / math.pi) - 0.25
    return _sin_pi(0.5 - 2.0 * fabs(turns - rint(turns)))


@inlined
def exp(x: Lanes) -> Lanes:
    """exp(x) for x below 709, underflowing gradually to 0 as the C library's does."""
    x = where(x < -750.0, -750.0, x)
    k = rint(x * (1 / _LN2))
    half = rint(0.5 * k)  # 2**k itself may be too small for a normal double.
    return _polynomial(x - k * _LN2, _EXP) * power_of_two(half) * power_of_two(k - half)


@inlined
def log(x: Lanes) -> Lanes:
    """log(x) for x from 1e-307 to 1e307."""
    k = binary_exponent(fabs(x) * _SQRT2)
    mantissa = x * power_of_two(0.0 - k)
    s = (mantissa - 1.0) / (mantissa + 1.0)
    return k * _LN2 + 2.0 * s * _polynomial(square(s), _ATANH)
