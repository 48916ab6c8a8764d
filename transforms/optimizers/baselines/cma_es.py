"""CMA-ES with active covariance updates and restarts, under pycma's default settings."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...objective import FloatArray
from ..covariance import (
    Gaussian,
    Rates,
    add_outer,
    decompose,
    extend_sigma_path,
    forget,
    log_sigma_change,
    log_weights,
    new_gaussian,
    rank_one_update,
    recombine,
    shape,
    stall_correction,
    usual_rates,
)
from ..cube import HALF_SIDE, Cube, evaluate_in, fold, free_sides, new_cube
from ..de.geometry import add_multiple, dot
from ..jit import IntArray, allocator, kernel, operator
from ..population import rank
from ..record import Algorithm, Parameter
from ..rng import Rng, between, normal
from ..run import Run, running
from .cma_stopping import has_stalled, new_history

#: The width of the strip along each bound in which `into_cube` is quadratic.
MARGIN = HALF_SIDE / 20
_MAX_DEVIATION = 2 * HALF_SIDE / 3
_MAX_GROWTH = 512


class Samples(NamedTuple):
    """One generation.

    Attributes:
        z: Standard normal draws, (λ, D).
        y: The steps that they give.
        x: The points of the cube that are evaluated.
        values: Their values.
        order: The samples, best first.
        weights: The weight of each rank. The better half's add up to 1; the rest are negative.
    """

    z: FloatArray
    y: FloatArray
    x: FloatArray
    values: FloatArray
    order: IntArray
    weights: FloatArray


@operator
def into_cube(x: float) -> float:
    """pycma's BoundTransform: periodic and smooth, and the identity away from the bounds."""
    if abs(x) <= HALF_SIDE - MARGIN:
        return x
    x = fold(x, HALF_SIDE + MARGIN)
    gap = HALF_SIDE + MARGIN - abs(x)
    return x if gap >= 2.0 * MARGIN else math.copysign(HALF_SIDE - gap * gap / (4.0 * MARGIN), x)


@operator
def pycma_rates(d: int, n: int, mu_eff: float) -> Rates:
    """The rates of pycma 4.6 for n samples, which refine the tutorial's."""
    c_sigma = min(0.5, (mu_eff + 2.0) / (d + mu_eff + 3.0))
    usual = usual_rates(d, mu_eff, c_sigma)
    c_1 = usual.c_1 * min(1.0, n / 6.0)
    c_mu = 2.0 * (mu_eff - 1.75 + 1.0 / mu_eff) / ((d + 2.0) * (d + 2.0) + mu_eff)
    slope = max(1.0, 3.0 * (1.0 - 0.5 ** (d / 9.0)))
    d_sigma = 1.0 + 2.0 * max(0.0, slope * math.sqrt((mu_eff - 1.0) / (d + 1.0)) - 1.0) + c_sigma
    return Rates(c_sigma, d_sigma, usual.c_c, c_1, min(1.0 - c_1, c_mu))


@operator
def add_negative_weights(weights: FloatArray, d: int, mu_eff: float, rates: Rates) -> None:
    """Fill the worse half of `weights`, by equations (49) to (53) of the tutorial."""
    n, total, squares = len(weights), 0.0, 0.0
    for k in range(n // 2, n):
        weights[k] = math.log(0.5 * (n + 1) / (k + 1))
        total -= weights[k]
        squares += weights[k] * weights[k]
    size = min(1.0 + rates.c_1 / rates.c_mu, 1.0 + 2.0 * total * total / squares / (mu_eff + 2.0))
    size = min(size, (1.0 - rates.c_1 - rates.c_mu) / (d * rates.c_mu))
    for k in range(n // 2, n):
        weights[k] *= size / total


@operator
def _sample(rng: Rng, g: Gaussian, sigma: float, s: Samples) -> None:
    for i in range(len(s.values)):
        for j in range(len(g.mean)):
            s.z[i, j] = normal(rng, 0.0, 1.0)
        shape(g, s.z[i], s.y[i])
        for j in range(len(g.mean)):
            s.x[i, j] = into_cube(g.mean[j] + sigma * s.y[i, j])


@operator
def adapt(
    g: Gaussian, sigma: float, s: Samples, rates: Rates, mu_eff: float, generation: int
) -> float:
    """Update the distribution from ranked samples, and return the new step size."""
    n, d = s.z.shape
    recombine(s.y, s.order, s.weights, n // 2, g.shift)
    add_multiple(g.mean, sigma, g.shift, d)
    stalled = extend_sigma_path(g, rates, mu_eff, float(generation)) / d >= 2.0 + 4.0 / (d + 1)
    kept = 1.0 - rates.c_1 + stall_correction(rates, stalled)
    for k in range(n):
        kept -= rates.c_mu * s.weights[k]
    rank_one_update(g, rates, mu_eff, stalled, kept)
    for k in range(n):
        i, weight = s.order[k], rates.c_mu * s.weights[k]
        if weight < 0.0:
            weight *= d / (dot(s.z[i], s.z[i], d) + 1e-18)
        add_outer(g, weight, s.y[i])
    return sigma * math.exp(min(1.0, log_sigma_change(g, rates)))


@operator
def _limit_deviations(g: Gaussian, sigma: float) -> bool:
    """Narrow the coordinates that spread over more than a third of the side. Say if any did."""
    narrowed = False
    for k in range(len(g.mean)):
        factor = _MAX_DEVIATION / (sigma * math.sqrt(g.covariance[k, k]))
        if factor < 1.0:
            narrowed = True
            g.path[k] *= factor
            for j in range(len(g.mean)):
                g.covariance[k, j] *= factor
                g.covariance[j, k] *= factor
    return narrowed


@allocator
def descend(run: Run, rng: Rng, cube: Cube, g: Gaussian, sigma: float, n: int) -> float:
    """Move g with n samples a generation until it stalls, and return the last step size."""
    d = len(g.mean)
    z, y, x = np.empty((n, d)), np.empty((n, d)), np.empty((n, d))
    s = Samples(z, y, x, np.empty(n), np.empty(n, np.int64), np.empty(n))
    mu_eff = log_weights(s.weights, n // 2, 0.5 * (n + 1))
    rates = pycma_rates(d, n, mu_eff)
    add_negative_weights(s.weights, d, mu_eff, rates)
    # C changes so slowly that its axes, which cost D³, hold for some generations.
    period = 1 + int(0.5 / (d * (rates.c_1 + rates.c_mu)))
    history, generation = new_history(d, n, run.budget - run.evaluations), 0
    while running(run):
        generation += 1
        _sample(rng, g, sigma, s)
        evaluate_in(run, cube, s.x, s.values, n)
        if not running(run):
            break
        rank(s.values, n, s.order)
        sigma = adapt(g, sigma, s, rates, mu_eff, generation)
        if (_limit_deviations(g, sigma) or generation % period == 0) and not decompose(g):
            break
        if has_stalled(history, generation, g, sigma, s.values, s.order):
            break
    return sigma


@kernel
def search(
    run: Run,
    rng: Rng,
    lower: FloatArray,
    upper: FloatArray,
    population: int,
    initial_step: float,
    population_growth: float,
    restart: bool,
) -> None:
    d = free_sides(lower, upper)
    first = population or 4 + int(3.0 * math.log(d))
    g, growth = new_gaussian(d), 1.0
    while running(run):
        n = int(first * growth)
        for j in range(d):
            g.mean[j] = between(rng, -HALF_SIDE, HALF_SIDE)
        cube = new_cube(lower, upper, HALF_SIDE, n)
        descend(run, rng, cube, g, 2.0 * HALF_SIDE * initial_step, n)
        if not restart:
            return
        forget(g)
        growth = min(growth * population_growth, _MAX_GROWTH)


def _settings(growth: float) -> dict[str, Parameter]:
    return {
        "population": Parameter(0, low=4, high=100_000, automatic=True),
        "initial_step": Parameter(0.25, low=1e-9, high=0.33),
        "population_growth": Parameter(growth, low=1, high=10),
        "restart": Parameter(True),
    }


ALGORITHM = Algorithm(
    name="CMA-ES",
    family="CMA-ES",
    source="Hansen, The CMA Evolution Strategy: A Tutorial, arXiv:1604.00772, 2016",
    fidelity="High: pycma's defaults, restarted with the same population whenever it stalls.",
    search=search,
    settings=_settings(1.0),
)
IPOP_ALGORITHM = replace(
    ALGORITHM,
    name="IPOP-CMA-ES",
    source="Auger and Hansen, IEEE Congress on Evolutionary Computation, 2005, 1769-1776",
    fidelity="High: pycma's defaults, restarted with twice the population whenever it stalls.",
    settings=_settings(2.0),
)
