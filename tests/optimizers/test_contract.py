"""What `minimize` promises for every built-in optimiser."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from cecatlas.transforms.errors import InputError
from cecatlas.transforms.optimizers import ALGORITHMS, check_options, minimize
from cecatlas.transforms.suites import problem

UNEVEN = [(-1.0, 2.0), (1000.0, 1000.5), (-1e-6, 0.0), (0.1, 0.1), (-300.0, 700.0)]
each_algorithm = pytest.mark.parametrize("name", ALGORITHMS)
each_that_learns = pytest.mark.parametrize("name", [a for a in ALGORITHMS if a != "random-search"])


def sphere(x):
    return ((x - 0.3) ** 2).sum(axis=1)


class Spy:
    """A function that keeps every point and value."""

    def __init__(self, f=sphere):
        self.f, self.batches, self.results = f, [], []

    def __call__(self, x):
        self.batches.append(x)
        self.results.append(self.f(x))
        return self.results[-1]

    @property
    def points(self):
        return np.concatenate(self.batches)

    @property
    def values(self):
        return np.concatenate(self.results)


def watched_run(name, bounds, budget, f=sphere, **settings):
    """Run, and check the result against what the function itself saw."""
    spy = Spy(f)
    result = minimize(spy, bounds, name, budget, **settings)
    lower, upper = np.transpose(bounds)
    assert ((lower <= spy.points) & (spy.points <= upper)).all()
    assert result.nfev == len(spy.points) <= budget
    best = np.flatnonzero(spy.values == np.nanmin(spy.values))[0]
    assert result.fun == spy.values[best]
    assert result.x.tolist() == spy.points[best].tolist()
    return result, spy


@each_algorithm
def test_the_trace_is_the_best_value_after_exactly_each_checkpoint(name):
    marks = [700, 1, 7, 7, 333, 1501, 9999]
    result, spy = watched_run(name, UNEVEN, 1501, checkpoints=marks)
    best = np.minimum.accumulate(spy.values)
    assert result.trace.tolist() == [best[min(mark, len(best)) - 1] for mark in marks]
    assert result.solved_at is None


@pytest.mark.parametrize(
    "name", [a.name for a in ALGORITHMS.values() if a.implementation == "cecatlas"]
)
def test_ours_spend_the_whole_budget(name):
    assert minimize(sphere, [(-1, 1)] * 4, name, 1237).nfev == 1237


@each_algorithm
@pytest.mark.parametrize("budget", [1, 3, 41, 101])
def test_a_tiny_budget_is_spent_exactly(name, budget):
    assert watched_run(name, UNEVEN, budget)[0].nfev == budget


@each_algorithm
@pytest.mark.parametrize(
    "bounds", [[(-1, 1)], [(2, 2), (0, 1)], [(-1e150, 1e150)] * 2, [(0, 1e-300)] * 2], ids=str
)
def test_any_box_is_respected(name, bounds):
    watched_run(name, bounds, 600)


@each_that_learns
def test_it_does_far_better_than_random_search(name):
    # The best of 6,000 uniform points in this box is about 0.3.
    assert minimize(sphere, [(-5, 5)] * 4, name, 6000, seed=1).fun < 0.01


@each_that_learns
def test_the_run_ends_with_the_batch_that_reaches_the_target(name):
    result, spy = watched_run(name, [(-5, 5)] * 3, 6000, target=0.05, checkpoints=[6000])
    assert result.solved_at == np.flatnonzero(spy.values <= 0.05)[0] + 1
    assert result.nfev - len(spy.batches[-1]) < result.solved_at
    assert result.trace.tolist() == [result.fun]


@each_algorithm
def test_a_seed_repeats_exactly_in_any_thread_whatever_else_runs(name):
    def points(seed):
        return watched_run(name, UNEVEN, 700, seed=seed)[1].points.tobytes()

    seeds = [0, 2**63, 2**32]
    alone = [points(seed) for seed in seeds]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(points, seeds[::-1])) == alone[::-1]
    assert len(set(alone)) == 3


@pytest.mark.parametrize("name", ["HARD-DE", "minionpy:jSO"])
def test_a_run_inside_the_function_does_not_disturb_the_outer_one(name):
    def nesting(x):
        minimize(sphere, [(0, 1)] * 2, name, 50, seed=9)
        return sphere(x)

    assert minimize(nesting, UNEVEN, name, 500).fun == minimize(sphere, UNEVEN, name, 500).fun


@each_algorithm
def test_a_compiled_function_gives_the_same_run_as_its_python_form(name):
    f = problem("cec2022", 4, 10)
    compiled, python = (minimize(form, f.bounds, name, 900) for form in (f, lambda x: f(x)))
    assert compiled.x.tolist() == python.x.tolist()


@each_that_learns
def test_nan_and_infinity_do_not_stop_the_search(name):
    def holed(x):
        return np.where(x[:, 0] > 1, np.nan, np.where(x[:, 1] < -1, np.inf, sphere(x)))

    assert watched_run(name, [(-5, 5)] * 3, 6000, holed, seed=1)[0].fun < 0.01


@each_algorithm
@pytest.mark.parametrize("value", [0.0, math.inf, -math.inf, math.nan, 1.7e308])
def test_a_constant_function_is_reported_as_it_is(name, value):
    result = minimize(lambda x: np.full(len(x), value), [(1, 2)] * 2, name, 500)
    np.testing.assert_equal(result.fun, value)
    assert result.success is not math.isnan(value)
    assert ((result.x >= 1) & (result.x <= 2)).all()


@each_algorithm
@pytest.mark.parametrize(
    "kind", [ZeroDivisionError, KeyboardInterrupt, StopIteration, GeneratorExit]
)
def test_an_exception_in_the_function_reaches_the_caller_and_ends_the_run(name, kind):
    error, calls = kind("mine"), []

    def failing(x):
        calls.append(len(x))
        if len(calls) >= 3:
            raise error
        return sphere(x)

    with pytest.raises(kind) as caught:
        minimize(failing, UNEVEN, name, 5000)
    assert caught.value is error
    assert len(calls) == 3


@each_algorithm
def test_the_function_cannot_corrupt_the_run_through_its_argument(name):
    kept = []

    def vandal(x):
        values = sphere(x)
        kept.append(x)
        for batch in kept[-2:]:
            batch[:] = np.nan
        return values

    assert minimize(vandal, UNEVEN, name, 700).fun == minimize(sphere, UNEVEN, name, 700).fun


def extremes(parameter):
    if isinstance(parameter.default, bool):
        return [not parameter.default]
    if isinstance(parameter.default, str):
        return parameter.choices
    whole = isinstance(parameter.default, int)
    return (
        [int(parameter.low), min(int(parameter.high), 300)]
        if whole
        else [parameter.low, parameter.high]
    )


@each_algorithm
def test_every_option_is_refused_or_runs_at_both_ends_of_its_range(name):
    ran = 0
    for key, parameter in ALGORITHMS[name].settings.items():
        for value in extremes(parameter):
            try:
                check_options(name, {key: value})
            except InputError as error:
                assert "do not go together" in str(error)
            else:
                watched_run(name, [(-1, 1)] * 3, 800, options={key: value})
                ran += 1
    assert ran


def test_no_optimiser_is_an_alias_of_another():
    f = problem("cec2022", 4, 10)
    # The budget leaves time for a restart, before which IPOP-CMA-ES is CMA-ES.
    last_points = {
        watched_run(name, f.bounds, 6000, f)[1].points[-1].tobytes() for name in ALGORITHMS
    }
    assert len(last_points) == len(ALGORITHMS)
