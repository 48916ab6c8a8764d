"""Rank `solve` against four widely used solvers on problems that are in no suite.

    python benchmarks/solver.py [--runs 15] [--budgets 100 500]

Needs `cma`, `nevergrad` and NumPy below 2.4, on which NGOpt's surrogate model fails.

Every solver has its default settings, is started again if it stops
early, and is cut off at the budget. pycma and NGOpt work in a unit cube, so that uneven sides do
them no harm. On each problem the solvers are ranked by their median final value, rounded to six
significant digits; the table also gives the mean rank of single runs.
"""

import argparse
import contextlib
import time
import warnings
from collections.abc import Callable

import numpy as np
from everyday_problems import PROBLEMS, Everyday
from joblib import Parallel, delayed
from scipy import optimize
from scipy.stats import rankdata

import cecatlas
from cecatlas.transforms.objective import FloatArray


class BudgetSpent(Exception):
    pass


class Counted:
    """A problem that keeps its best value, and ends the run at the budget."""

    def __init__(self, problem: Everyday, budget: int) -> None:
        self.problem, self.left, self.best = problem, budget, np.inf
        self.lower, self.upper = np.transpose(problem.bounds)

    def __call__(self, x: FloatArray) -> float:
        if not self.left:
            raise BudgetSpent
        self.left -= 1
        value = self.problem.f(x)
        self.best = min(self.best, value)
        return value

    def in_cube(self, u: FloatArray) -> float:
        return self(self.lower + (self.upper - self.lower) * np.asarray(u))


def pycma(f: Counted, seed: int) -> None:
    import cma

    options = {"bounds": [0, 1], "seed": seed, "verbose": -9}
    start = lambda: np.random.rand(len(f.lower))  # noqa: E731, NPY002 (pycma seeds this generator)
    cma.fmin2(f.in_cube, start, 0.25, options, restarts=9)


def ngopt(f: Counted, seed: int) -> None:
    import nevergrad

    space = nevergrad.p.Array(shape=f.lower.shape, lower=0, upper=1)
    space.random_state.seed(seed)
    np.random.seed(seed)  # noqa: NPY002 (some of its optimisers draw from it)
    nevergrad.optimizers.NGOpt(space, budget=f.left).minimize(f.in_cube)


def ours(f: Counted, seed: int) -> None:
    cecatlas.solve(f, f.problem.bounds, f.left, seed)
    raise BudgetSpent


SOLVERS: dict[str, Callable[[Counted, int], object]] = {
    "solve": ours,
    "differential_evolution": lambda f, seed: optimize.differential_evolution(
        f, f.problem.bounds, rng=seed
    ),
    "dual_annealing": lambda f, seed: optimize.dual_annealing(f, f.problem.bounds, rng=seed),
    "pycma": pycma,
    "NGOpt": ngopt,
}


def final_value(solver: str, name: str, per_coordinate: int, run: int) -> float:
    warnings.simplefilter("ignore")
    f = Counted(PROBLEMS[name], per_coordinate * len(PROBLEMS[name].bounds))
    with contextlib.suppress(BudgetSpent):
        for restart in range(f.left):
            if f.left:
                SOLVERS[solver](f, 1 + run + 1000 * restart)
    return float(f"{f.best:.6g}")


def compare(per_coordinate: int, runs: int) -> None:
    cases = [
        (s, name, per_coordinate, r) for name in PROBLEMS for s in SOLVERS for r in range(runs)
    ]
    finals = Parallel(-1)(delayed(final_value)(*case) for case in cases)
    values = np.reshape(finals, (len(PROBLEMS), len(SOLVERS), runs))
    medians = np.median(values, axis=2)
    rows = {
        **dict(zip(PROBLEMS, medians, strict=True)),
        "mean rank of medians": rankdata(medians, axis=1).mean(axis=0).round(2),
        "mean rank of runs": rankdata(values, axis=1).mean(axis=(0, 2)).round(2),
    }
    print(f"\n| {per_coordinate} D |", " | ".join(SOLVERS), "|")
    for name, row in rows.items():
        print(f"| {name} |", " | ".join(f"{value:.6g}" for value in row), "|", flush=True)


def own_time(budget: int) -> float:
    """Microseconds for each evaluation at D10, with those of a cheap function included."""
    f, box = lambda x: float(np.abs(x - 0.3).sum()), [(-1, 1)] * 10
    cecatlas.solve(f, box, budget)
    start = time.perf_counter()
    evaluations = cecatlas.solve(f, box, budget, seed=1).nfev
    return (time.perf_counter() - start) / evaluations * 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument("--budgets", type=int, nargs="*", default=[100, 500])
    arguments = parser.parse_args()
    for budget in (200, 1000, 10_000, 100_000):
        print(f"{budget:,} evaluations at D10: {own_time(budget):.1f} µs each")
    for per_coordinate in arguments.budgets:
        compare(per_coordinate, arguments.runs)


if __name__ == "__main__":
    main()
