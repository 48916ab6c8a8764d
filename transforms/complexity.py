"""The timings by which the CEC competitions measure an optimiser's own cost."""

import time
from collections.abc import Callable
from statistics import fmean
from typing import Any

import numpy as np

from .kernel_cache import cached_njit
from .optimizers.apart import Contender
from .optimizers.minimization import Run
from .suites import Problem, find_suite, problem
from .suites.rules import Timing
from .timing_loop import timing_loop

_BATCH = 1000


def timings(
    contender: Contender,
    suite: str,
    dimension: int,
    advance: Callable[[float], None] = lambda _: None,
) -> dict[str, float]:
    """The complexity table's row for one dimension, in seconds, with compilation left out.

    T1 is the time of bare evaluations, in batches of 1,000, and T2 that of a run with as many. Both
    are means over the timed functions. T0, where the rules have it, is the organisers' loop, which
    is compiled if the optimiser is.

    Args:
        advance: Is told each share of the runs that has been made.
    """
    timing = find_suite(suite).rules.timing
    assert timing is not None
    functions = [problem(suite, number, dimension) for number in timing.functions]

    runs = [Run.on(functions[0], functions[0].info.key, 10 * _BATCH, 0)]
    runs += [
        Run.on(function, function.info.key, timing.evaluations, seed)
        for function in functions
        for seed in range(timing.runs)
    ]
    trial, total_budget = contender.on_trial(), sum(run.budget for run in runs)
    results = []
    for run in runs:
        results += trial.run([run])
        advance(run.budget / total_budget)
    t1 = fmean(_evaluation_time(function, timing.evaluations) for function in functions)
    t2 = fmean(result.seconds for result in results[1:])
    if timing.loop_turns is None:
        return {"dimension": dimension, "T1": t1, "T2": t2, "(T2-T1)/T1": (t2 - t1) / t1}
    t0 = _loop_time(timing, compiled=not contender.is_own)
    return {"dimension": dimension, "T0": t0, "T1": t1, "T2": t2, "(T2-T1)/T0": (t2 - t1) / t0}


def _evaluation_time(function: Problem, evaluations: int) -> float:
    shape = _BATCH, function.info.dimension
    points = np.random.default_rng(0).uniform(function.lower, function.upper, shape)
    function(points)
    return _seconds(lambda: [function(points) for _ in range(evaluations // _BATCH)])


def _loop_time(timing: Timing, compiled: bool) -> float:
    loop: Any = cached_njit()(timing_loop) if compiled else timing_loop
    loop(1, timing.loop_restarts)
    # Unless it restarts, the loop's x underflows, after which it takes the logarithm of zero.
    with np.errstate(divide="ignore", under="ignore"):
        return _seconds(lambda: loop(timing.loop_turns, timing.loop_restarts))


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
