"""The base functions, each written once.

Each takes `n` coordinates `z` that are already shifted, rotated and scaled, and has its lowest
value, 0, at z = 0.
"""

import math

from ..kernels.lanes import (
    Lanes,
    Rows,
    copysign,
    fabs,
    floor,
    inlined,
    rint,
    spread,
    sqrt,
    square,
    where,
)
from .elementary import cos, exp, log, sin, sin_pi_squared, sin_squared


@inlined
def sphere(z: Rows, n: int) -> Lanes:
    """Also the elliptic, bent cigar and discus functions, which differ only in their scales."""
    total = spread(0.0)
    for i in range(n):
        total += square(z[i])
    return total


@inlined
def different_powers(z: Rows, n: int) -> Lanes:
    """The sum of |z_i|^i, counting from 1."""
    total = spread(0.0)
    for i in range(n):
        power, factor, exponent = spread(1.0), fabs(z[i]), i + 1
        while exponent:
            if exponent & 1:
                power *= factor
            factor = square(factor)
            exponent >>= 1
        total += power
    return total


@inlined
def zakharov(z: Rows, n: int) -> Lanes:
    slope = spread(0.0)
    for i in range(n):
        slope += 0.5 * (i + 1) * z[i]
    return sphere(z, n) + square(slope) + square(square(slope))


@inlined
def valley(a: Lanes, b: Lanes) -> Lanes:
    """Rosenbrock's term for two neighbouring coordinates."""
    return 100.0 * square(square(a + 1.0) - (b + 1.0)) + square(a)


@inlined
def rosenbrock(z: Rows, n: int) -> Lanes:
    total = spread(0.0)
    for i in range(n - 1):
        total += valley(z[i], z[i + 1])
    return total


@inlined
def ripples(z: Rows, n: int) -> Lanes:
    """Rastrigin's sum of 10 (1 - cos 2πz)."""
    total = spread(0.0)
    for i in range(n):
        total += sin_pi_squared(z[i])
    return 20.0 * total


@inlined
def rastrigin(z: Rows, n: int) -> Lanes:
    return sphere(z, n) + ripples(z, n)


@inlined
def lunacek_funnels(z: Rows, n: int) -> Lanes:
    """The lower of two bowls. Adding `ripples` gives Lunacek's bi-Rastrigin function."""
    steepness = 1 - 1 / (2 * math.sqrt(n + 20.0) - 8.2)
    gap = 2.5 + math.sqrt((2.5 * 2.5 - 1) / steepness)
    far = spread(0.0)
    for i in range(n):
        far += square(z[i] + gap)
    near, far = sphere(z, n), steepness * far + n
    return where(near < far, near, far)


@inlined
def ackley(z: Rows, n: int) -> Lanes:
    radius = sqrt(sphere(z, n) * (1 / n))
    mean_cosine_less_one = ripples(z, n) * (-0.1 / n)
    return 20.0 * (1.0 - exp(-0.2 * radius)) + math.e * (1.0 - exp(mean_cosine_less_one))


@inlined
def weierstrass(z: Rows, n: int) -> Lanes:
    """The sum over k = 0..20 of 2^-k (1 - cos(2π 3^k z)), which the published form reduces to."""
    total = spread(0.0)
    for i in range(n):
        # The triple-angle formula multiplies errors by up to 9, so it starts afresh every 7 terms.
        total += (
            waves(z[i], 7) + 0.5**7 * waves(3.0**7 * z[i], 7) + 0.5**14 * waves(3.0**14 * z[i], 7)
        )
    return 2.0 * total


@inlined
def waves(t: Lanes, count: int) -> Lanes:
    """The sum over k < `count` of 2^-k sin²(π 3^k t), by the triple-angle formula."""
    total = wave = sin_pi_squared(t)
    amplitude = 1.0
    for _ in range(count - 1):
        wave *= square(3.0 - 4.0 * wave)
        amplitude *= 0.5
        total += amplitude * wave
    return total


@inlined
def griewank(z: Rows, n: int) -> Lanes:
    """Griewank's function, of coordinates that are already divided by sqrt(i)."""
    total, product = spread(0.0), spread(1.0)
    for i in range(n):
        total += (i + 1) * square(z[i])
        product *= cos(z[i])
    return 1.0 + total * (1 / 4000) - product


@inlined
def schwefel(z: Rows, n: int) -> Lanes:
    """Schwefel's function, folded back beyond ±500 with a quadratic penalty."""
    total, penalty = spread(0.0), spread(0.0)
    for i in range(n):
        position = z[i] + 420.9687462275036
        size = fabs(position)
        outside = size > 500.0
        folded = where(outside, fabs(500.0 - (size - 500.0 * floor(size * 0.002))), size)
        total += copysign(folded, position) * sin(sqrt(folded))
        penalty += square(where(outside, size - 500.0, 0.0))
    return 418.9828872724338 * n - total + penalty * (1e-4 / n)


@inlined
def _roughness(z: Lanes) -> Lanes:
    """Katsuura's sum over j = 1..32 of the distance from z to the nearest multiple of 2^-j."""
    # Each term follows from the last.
    distance, step, total = fabs(z - rint(z)), 1.0, spread(0.0)
    for _ in range(32):
        step *= 0.5
        other = step - distance
        distance = where(other < distance, other, distance)
        total += distance
    return total


@inlined
def katsuura(z: Rows, n: int) -> Lanes:
    log_product = spread(0.0)
    for first in range(0, n, 100):  # A longer product could overflow.
        product = spread(1.0)
        for i in range(first, min(first + 100, n)):
            product *= 1.0 + (i + 1) * _roughness(z[i])
        log_product += log(product)
    exponent = 10.0 * exp(-1.2 * log(spread(n)))
    return (exp(exponent * log_product) - 1.0) * (10 / (n * n))


@inlined
def _cat_sums(z: Rows, n: int) -> tuple[Lanes, Lanes, Lanes]:
    """The sum of squares and the sum of z - 1, and the bowl that HappyCat and HGBat share."""
    squares, total = spread(0.0), spread(0.0)
    for i in range(n):
        squares += square(z[i] - 1.0)
        total += z[i] - 1.0
    return squares, total, (0.5 * squares + total) / n + 0.5


@inlined
def happy_cat(z: Rows, n: int) -> Lanes:
    squares, _, bowl = _cat_sums(z, n)
    return sqrt(sqrt(fabs(squares - n))) + bowl


@inlined
def hgbat(z: Rows, n: int) -> Lanes:
    squares, total, bowl = _cat_sums(z, n)
    return sqrt(fabs((squares - total) * (squares + total))) + bowl


@inlined
def griewank_rosenbrock(z: Rows, n: int) -> Lanes:
    total = spread(0.0)
    for i in range(n):
        height = valley(z[i], z[i + 1 if i + 1 < n else 0])
        total += square(height) * (1 / 4000) + 2.0 * sin_squared(0.5 * height)
    return total


@inlined
def expanded_schaffer_f6(z: Rows, n: int) -> Lanes:
    total = spread(0.0)
    for i in range(n):
        squares = square(z[i]) + square(z[i + 1 if i + 1 < n else 0])
        total += 0.5 + (sin_squared(sqrt(squares)) - 0.5) / square(1.0 + 0.001 * squares)
    return total


@inlined
def schaffer_f7(z: Rows, n: int) -> Lanes:
    total = spread(0.0)
    for i in range(n - 1):
        # The tenth root of the radius gives both its fifth root and its square root.
        root = exp(0.05 * log(square(z[i]) + square(z[i + 1]) + 1e-300))
        total += root * square(square(root)) * (1.0 + sin_squared(50.0 * square(root)))
    return square(total * (1 / (n - 1)))


@inlined
def levy(z: Rows, n: int, centre: float) -> Lanes:
    """Levy's function with its optimum at z = centre. `v` is the report's w - 1."""
    total = sin_pi_squared(0.25 * (z[0] - centre))
    for i in range(n - 1):
        v = 0.25 * (z[i] - centre)
        total += square(v) * (1.0 + 10.0 * sin_pi_squared(v + 1 / math.pi))
    v = 0.25 * (z[n - 1] - centre)
    return total + square(v) * (1.0 + sin_pi_squared(2.0 * v))
