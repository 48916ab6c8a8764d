"""An optimiser cannot disturb its caller, and cannot fail or hang unnoticed."""

# ruff: noqa: NPY002, E722, SIM105

import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from cecatlas.transforms.errors import InputError
from cecatlas.transforms.optimizers import minimize

BOX = [(-9, 9)] * 2


def sphere(x):
    return (x**2).sum(axis=1)


def global_generators(f, bounds):
    while True:
        time.sleep(0)  # Lets another thread in.
        f([random.uniform(*bounds[0]), np.random.normal()])


def test_the_callers_generators_are_restored_even_after_a_failure():
    np.random.seed(3)
    random.seed(3)
    minimize(sphere, BOX, global_generators, 11)
    with pytest.raises(ZeroDivisionError):
        minimize(lambda x: 1 // 0, BOX, global_generators, 11)
    assert np.random.normal() == np.random.RandomState(3).normal()
    assert random.random() == random.Random(3).random()
    assert np.random.default_rng().random() != np.random.default_rng().random()


def test_runs_in_threads_repeat():
    def best(seed):
        return minimize(sphere, BOX, global_generators, 30, seed).fun

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(best, range(6))) == list(map(best, range(6)))


def test_nan_points_are_counted_within_the_budget():
    def diverges(f, bounds, budget, rng):
        while True:
            f([[np.nan, np.nan], [0, np.nan], [0, 0]])

    assert minimize(sphere, BOX, diverges, 7).cautions == ["5 of 7 points held NaN."]


def test_a_box_of_its_own_gets_a_caution():
    def small_box(func, dim, budget):
        func(np.random.uniform(-5, 5, (budget, dim)))

    assert "never read the bounds" in minimize(sphere, BOX, small_box, 7).cautions[0]


def test_a_solved_run_may_leave_its_budget():
    assert minimize(sphere, BOX, global_generators, 500, target=1e3).cautions == []


def test_sys_exit_is_a_failure_unless_the_budget_is_spent():
    def exits(f, bounds, budget, rng):
        f(np.zeros((10, 2)))
        sys.exit()

    line = exits.__code__.co_firstlineno + 2
    with pytest.raises(
        InputError, match=rf"sys.exit after 10 of 11 .*optimizers.py at line {line}"
    ):
        minimize(sphere, BOX, exits, 11)
    assert minimize(sphere, BOX, exits, 10).nfev == 10


def swallows(f, bounds, budget, rng):
    while True:
        try:
            f([0, 0])
        except:
            pass


def swallows_at_every_level(f, bounds, budget, rng):
    while True:
        try:
            while True:
                try:
                    swallows(f, bounds, budget, rng)
                except BaseException:
                    continue
        except:
            continue


@pytest.mark.parametrize("optimizer", [swallows, swallows_at_every_level])
def test_a_bare_except_cannot_hang_a_run(optimizer):
    line = swallows.__code__.co_firstlineno + 3
    with pytest.raises(InputError, match=rf"at line {line}\. A bare `except:`"):
        minimize(sphere, BOX, optimizer, 10)


def test_a_bare_except_cannot_swallow_ctrl_c_in_the_function():
    def interrupted(x):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        minimize(interrupted, BOX, swallows_at_every_level, 10)


def test_a_bare_except_in_a_loop_that_ends_does_no_harm():
    def careful(f, bounds, budget, rng):
        for _ in range(budget):
            try:
                f([1, 1])
            except:
                pass

    assert minimize(sphere, BOX, careful, 20_000, target=2).solved_at == 1


def test_turning_the_runs_end_into_an_error_does_no_harm():
    def converts(f, bounds, budget, rng):
        try:
            f(np.ones((budget + 1, 2)))
        except BaseException as error:
            raise RuntimeError from error

    assert minimize(sphere, BOX, converts, 5).fun == 2
