"""The searches that a chain can run, each of which can be stopped and taken up again."""

import math

import numpy as np

from ...objective import FloatArray
from ...sampling import latin_hypercube
from ..cube import HALF_SIDE
from ..record import Algorithm
from ..rng import new_rng
from ..run import Run, count_batch
from .chain import Chain
from .starts import cma_from, gaussian_at, lbfgs_from

# Step sizes are in the cube, whose side is 200.
_HOPS = (10.0, 30.0, 100.0)
_MOST_SAMPLES = 4096


class Searches:
    """Keeps the state of each search between its stages."""

    def __init__(self, chain: Chain, seed: int, first_step: float) -> None:
        self.first_step = 2 * HALF_SIDE * first_step
        self.chain, self.box = chain, (chain.account.lower, chain.account.upper)
        self.random, self.rng = np.random.default_rng(seed), new_rng(seed)
        self.population = self.first_population = 4 + int(3 * math.log(chain.dimension))
        self.gaussian, self.step = None, self.first_step
        self.hops = 0

    def sample(self, count: int, start: FloatArray | None) -> FloatArray:
        """Evaluate a Latin hypercube, and any start first. Return the better points' mean."""
        lower, upper = self.box
        points = lower + (upper - lower) * latin_hypercube(count, len(lower), self.random)
        points = points if start is None else np.vstack([start, points])
        values = np.full(len(points), np.nan)
        self.chain.spend(len(points), lambda run: count_batch(run, points, values))
        better = np.argsort(values, kind="stable")[: max(1, len(points) // 4)]
        return self.chain.in_cube(points[better].mean(axis=0))

    def descend(self, most: float, start: FloatArray) -> int:
        """One descent of L-BFGS. Return its evaluations."""
        part = self.chain.spend(most, lambda run: lbfgs_from(run, *self.box, start))
        return int(part.run["evaluations"])

    def hop(self, most: float, first: float = 0) -> None:
        """L-BFGS from the best point, and then from points near it and far from it in turn.

        The first descent may go on to `first` evaluations, even if that is more than `most`.
        """
        most -= self.descend(max(most, first), self.chain.best_in_cube)
        while most >= 1 and self.chain.left:
            self.hops += 1
            moved = self.random.normal(self.chain.best_in_cube, _HOPS[self.hops % len(_HOPS)])
            anywhere = self.random.uniform(-HALF_SIDE, HALF_SIDE, len(moved))
            most -= self.descend(most, np.where(np.abs(moved) < HALF_SIDE, moved, anywhere))

    def adapt(self, most: float, start: FloatArray) -> None:
        """CMA-ES, from `start` the first time. After a stall it starts anew, twice as large."""
        while most >= 1 and self.chain.left:
            self.gaussian = self.gaussian or gaussian_at(start)
            most -= int(self.chain.spend(most, self._move).run["evaluations"])
            if most >= 1:
                start = self.random.uniform(-0.6 * HALF_SIDE, 0.6 * HALF_SIDE, len(start))
                self.gaussian, self.step = None, self.first_step
                self.population = min(2 * self.population, _MOST_SAMPLES)

    def _move(self, run: Run) -> None:
        assert self.gaussian is not None
        self.step = cma_from(run, self.rng, *self.box, self.gaussian, self.step, self.population)

    def evolve(self, most: float, method: Algorithm, population: int) -> None:
        """A whole run of a differential evolution."""
        options = method.parameters | {"population": population}
        self.chain.spend(most, lambda run: method.search(run, self.rng, *self.box, **options))

    def refine(self, most: float, step: float) -> None:
        """CMA-ES around the best point, for functions whose gradients mislead."""
        g, n = gaussian_at(self.chain.best_in_cube), self.first_population
        self.chain.spend(most, lambda run: cma_from(run, self.rng, *self.box, g, step, n))
