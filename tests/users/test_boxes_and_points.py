"""The forms of the bounds, and functions that take one point."""

import math
import warnings

import numpy as np
import pytest
from scipy.optimize import Bounds, rosen

from cecatlas import minimize, solve
from cecatlas.transforms.errors import InputError


def cost(x):
    return (x[0] - 1) ** 2 + (x[1] - 2) ** 2


def loop(x):
    total = 0.0
    for value in x:
        total += (value - 1) ** 2
    return total


def sampling(*sizes):
    """An optimiser that evaluates batches of these sizes."""

    def sample(f, bounds, budget, rng):
        for n in sizes:
            f(rng.uniform(*bounds.T, (n, len(bounds))))

    return sample


def test_scipys_bounds_are_the_same_box_as_pairs():
    pairs = solve(cost, [(-5, 5)] * 2, budget=300)
    assert pairs.x == pytest.approx([1, 2]) and pairs.fun < 1e-12
    for bounds in (Bounds([-5, -5], [5, 5]), Bounds(-5, [5, 5])):
        assert solve(cost, bounds, budget=300).x.tolist() == pairs.x.tolist()
    assert minimize(loop, Bounds([2, -9, -9], [3, 0, 9]), budget=5000).x == pytest.approx(
        [2, 0, 1], abs=0.01
    )
    assert minimize(loop, Bounds([2], [3]), budget=500).x == pytest.approx([2], abs=0.01)


@pytest.mark.parametrize("search", [minimize, solve])
@pytest.mark.parametrize(
    ("bounds", "message"),
    [
        (([-5, -5], [5, 5]), r"single point \[-5.0, 5.0\].*\(lower, upper\)"),
        ([(2, 2)], "single point"),
        (Bounds([1, 2], [1, 2]), "single point"),
        (([-5] * 3, [5] * 3), r"shape \(2, 3\).*\(lower, upper\)"),
        (([0, -5], [5, 5]), r"lower one first.*\(lower, upper\)"),
        (Bounds(-5, 5), "how many coordinates"),
        (Bounds([0, 0]), "finite bounds"),
    ],
)
def test_a_box_that_cannot_be_meant_is_refused(search, bounds, message):
    with pytest.raises(InputError, match=message):
        search(cost, bounds, budget=10)


def test_some_sides_may_be_fixed():
    assert solve(cost, [(3, 3), (-5, 5)], budget=300).x == pytest.approx([3, 2])


def test_two_lists_that_are_valid_both_ways_are_pairs_with_a_warning():
    with pytest.warns(UserWarning, match=r"\(-5.0, 0.0\) and \(5.0, 10.0\).*\(lower, upper\)"):
        assert solve(cost, ([-5, 0], [5, 10]), budget=300).x == pytest.approx([0, 5], abs=1e-3)
    with warnings.catch_warnings(action="error"):
        for pairs in ([[-5, 0], [5, 10]], ((-5, 0), (5, 10)), ([-5, 5], [-5, 5])):
            minimize(cost, pairs, budget=10)


def test_a_function_of_one_point_is_not_taken_for_a_batch_of_thirty_wolves():
    box = [(-5, 5)] * 30
    result = minimize(loop, box, "GWO", budget=6000, seed=1)
    batched = minimize(lambda x: loop(x.T), box, "GWO", budget=6000, seed=1)
    assert result.fun == loop(result.x) == pytest.approx(batched.fun)


@pytest.mark.parametrize("d", [1, 2, 3, 4])
@pytest.mark.parametrize(
    "f",
    [
        loop,
        lambda x: np.sum(x**2),
        lambda x: x @ x,
        lambda x: x[0] * x[-1],
        lambda x: math.sin(x[0]),
        lambda x: max(abs(x)),
        lambda x: np.array([x @ x]),
        lambda x: rosen(np.append(x, 1)),
    ],
)
def test_the_value_is_that_of_the_point_whatever_the_batches(f, d):
    for sizes in [(d,), (d, d, d), (1, d, 5), (d + 1, d), (1, 1)]:
        result = minimize(f, [(-5, 5)] * d, sampling(*sizes), budget=sum(sizes))
        assert result.fun == pytest.approx(np.ravel(f(result.x))[0], rel=1e-14)


@pytest.mark.parametrize(
    ("d", "sizes", "calls"),
    [
        (4, (4, 4), [2, 2, 4]),
        (4, (5, 4), [5, 4]),
        (2, (2, 3, 2), [1, 1, 3, 2]),
        (1, (1, 2), [1, 2]),
    ],
)
def test_a_function_of_batches_gets_each_point_once(d, sizes, calls):
    def f(x):
        seen.append(x)
        return x.sum(axis=1)

    seen, plain = [], []
    minimize(f, [(0, 1)] * d, sampling(*sizes), budget=sum(sizes))
    sampling(*sizes)(plain.append, np.array([(0, 1)] * d), 0, np.random.default_rng(0))
    assert [len(batch) for batch in seen] == calls
    assert np.array_equal(np.vstack(seen), np.vstack(plain))


def test_the_error_of_a_function_of_batches_is_the_one_it_raised():
    def f(x):
        raise ValueError(f"no value in {x.ndim} dimensions")

    with pytest.raises(ValueError, match="in 2 dimensions"):
        minimize(f, [(0, 1)] * 3, budget=100)


def test_solve_keeps_to_what_batch_says():
    def f(x):
        shapes.append(x.ndim)
        return loop(x)

    shapes = []
    with pytest.raises(InputError, match="one value per row"):
        solve(f, [(0, 1)] * 3, budget=100, batch=True)
    assert shapes == [2]
