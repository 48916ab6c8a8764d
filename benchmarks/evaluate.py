"""Time `cecatlas.evaluate` beside ioh with an AOCC logger in Python, as LLaMEA's example has it.

Both get the same candidates, problems and budget, in one process and then in several. The script
also times a warm call, and scores a series in which every tenth candidate hangs or crashes.
"""

import argparse
import multiprocessing
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from statistics import fmean, median
from types import SimpleNamespace
from typing import Any

import ioh
import numpy as np
import psutil

import cecatlas

DIMENSION, INSTANCES, LOWEST, UPPER = 5, (1, 2, 3), 1e-8, 100.0
PROBLEMS = [(function, instance) for function in range(1, 25) for instance in INSTANCES]
HEAD = """
import numpy as np
class Candidate:
    def __init__(self, budget, dim):
        self.budget, self.dim = budget, dim
    def __call__(self, func):
"""
CANDIDATES = {
    "random search": """
        for _ in range(self.budget):
            func(np.random.uniform(func.bounds.lb, func.bounds.ub))
""",
    "(1+1)-ES": """
        x, step = np.random.uniform(-4, 4, self.dim), 2.0
        best = func(x)
        for _ in range(self.budget - 1):
            y = np.clip(x + step * np.random.randn(self.dim), -5, 5)
            if (value := func(y)) <= best:
                x, best, step = y, value, min(step * 1.5, 5)
            else:
                step *= 0.9
""",
    "DE, point by point": """
        X = np.random.uniform(func.bounds.lb, func.bounds.ub, (20, self.dim))
        values = [func(x) for x in X]
        for k in range(self.budget - 20):
            i = k % 20
            a, b, c = X[np.random.choice(20, 3, replace=False)]
            crossed = np.random.rand(self.dim) < 0.9
            trial = np.where(crossed, np.clip(a + 0.6 * (b - c), -5, 5), X[i])
            if (value := func(trial)) < values[i]:
                X[i], values[i] = trial, value
""",
    "DE, by generations": """
        X = np.random.uniform(func.bounds.lb, func.bounds.ub, (20, self.dim))
        values = np.array(func(X))
        for _ in range(self.budget // 20 - 1):
            a, b, c = (np.random.permutation(X) for _ in range(3))
            crossed = np.random.rand(*X.shape) < 0.9
            trials = np.where(crossed, np.clip(a + 0.6 * (b - c), -5, 5), X)
            new = np.array(func(trials))
            X[new < values], values = trials[new < values], np.minimum(new, values)
""",
}
FAULTS = [
    "        while True: pass",
    "        import ctypes; ctypes.string_at(0)",
    "        import os; os._exit(3)",
    "        import time; time.sleep(1000)",
]


class AreaLogger(ioh.logger.AbstractLogger):
    """Adds up the area at each evaluation, with as many NumPy calls as LLaMEA's logger makes."""

    def __init__(self) -> None:
        super().__init__(triggers=[ioh.logger.trigger.ALWAYS])
        self.area = 0.0

    def __call__(self, info: Any) -> None:
        error = np.clip(info.raw_y_best, LOWEST, UPPER)
        self.area += (np.log10(UPPER) - np.log10(error)) / (np.log10(UPPER) - np.log10(LOWEST))


def run_with_ioh(source: str, budget: int, problem: tuple[int, int]) -> float:
    names: dict[str, Any] = {}
    exec(source, names)
    f, logger = ioh.get_problem(*problem, DIMENSION), AreaLogger()
    f.attach_logger(logger)
    names["Candidate"](budget, DIMENSION)(f)
    return logger.area / budget


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    return min(seconds(work) for _ in range(repeats))


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def ours(source: str, **settings: Any) -> cecatlas.Score:
    score = cecatlas.evaluate(source, "bbob", dimension=DIMENSION, **settings)
    assert score.failure is None, score.failure
    return score


def run_alone(source: str, budget: int, _problem: object) -> None:
    """Run a candidate on a function that costs next to nothing, to time the candidate itself."""

    def f(x: Any) -> Any:
        return x.T[0]

    vars(f)["bounds"] = SimpleNamespace(lb=np.full(DIMENSION, -5.0), ub=np.full(DIMENSION, 5.0))
    exec(source, names := {})
    names["Candidate"](budget, DIMENSION)(f)


def compare(budget: int, workers: int) -> None:
    titles = "alone", "ioh", "cecatlas", "speed-up"
    print(f"\n{f'seconds, {workers} at a time':<24}", *(f"{title:>9}" for title in titles))
    with multiprocessing.Pool(workers) as pool:
        for name, body in CANDIDATES.items():
            alone, theirs = (
                best_seconds(partial(pool.map, partial(run, HEAD + body, budget), PROBLEMS, 1))
                for run in (run_alone, run_with_ioh)
            )
            own = best_seconds(partial(ours, HEAD + body, budget=budget, workers=workers))
            print(f"{name:<24}", *(f"{each:>9.2f}" for each in (alone, theirs, own, theirs / own)))


def warm_calls(workers: int) -> None:
    """A run of one evaluation takes no time to speak of, so all of this is overhead."""
    for functions, instances in (([1, 2], [1]), (range(1, 25), INSTANCES)):
        settings = {"functions": functions, "instances": instances, "workers": workers}
        sources = (f"{HEAD}        func(func.bounds.lb * {k / 50})" for k in range(50))
        took = median(seconds(partial(ours, each, budget=1, **settings)) for each in sources)
        print(f"A warm call of {len(functions) * len(instances)} runs: {1000 * took:.0f} ms")


def series(workers: int) -> None:
    """Each sound candidate evaluates one point, so ioh gives its right score."""
    right, failed, start = 0, 0, time.perf_counter()
    for k in range(200):
        sound = f"        for _ in range(self.budget): func(np.full(self.dim, {k / 40 - 2.5}))"
        source = HEAD + (FAULTS[k // 10 % len(FAULTS)] if k % 10 == 3 else sound)
        score = cecatlas.evaluate(
            source, dimension=DIMENSION, budget=20, timeout=1, workers=workers
        )
        failed += score.failure is not None
        if k % 10 != 3:
            expected = fmean(run_with_ioh(source, 20, problem) for problem in PROBLEMS)
            right += score.failure is None and abs(score.aocc - expected) < 1e-12
    took = time.perf_counter() - start
    print(f"Of 200 candidates {right} got ioh's score and {failed} failed, in {took:.0f} seconds.")


def memory() -> None:
    used = 0
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            used += child.memory_full_info().pss
    print(f"The warm workers hold {used / 1e6:.0f} MB.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--budget", type=int, default=2000)
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    first = partial(ours, HEAD + CANDIDATES["random search"], budget=1, workers=options.workers)
    print(f"The first call: {seconds(first):.1f} seconds")
    for workers in sorted({1, options.workers}):
        compare(options.budget, workers)
    warm_calls(options.workers)
    memory()
    series(options.workers)


if __name__ == "__main__":
    main()
