import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from cecatlas.transforms.errors import InputError
from cecatlas.transforms.instances import (
    OFFICIAL,
    Instance,
    InstanceSet,
    evaluate_instances,
    instantiate,
    make_instances,
)
from cecatlas.transforms.suites import problem, problem_from_key

LEVELS = {
    "x_translation": [100],
    "x_scaling": [3],
    "x_rotation": [0.5],
    "y_translation": [50],
    "y_scaling": [-1],
}


class Bowl:
    """(x - 1)² + 10 (y - 2)² + 7, counting its calls."""

    shift = (1, 2)
    bounds = ((-5, 5), (-5, 5))
    calls = 0

    def __call__(self, X):
        self.calls += 1
        return (X - self.shift) ** 2 @ [1, 10] + 7


def points(dimension):
    return np.random.default_rng(0).uniform(-100, 100, (17, dimension))


def test_each_transformation_of_a_users_function_by_hand():
    instances = [
        OFFICIAL,
        Instance("original", "original"),
        Instance("recentred", "recentred"),
        Instance("t", "x_translation", 2, offset=np.array([1.0, -2.0])),
        Instance("k", "x_scaling", 1),
        Instance("quarter turn", "x_rotation", 0, matrix=np.array([[0.0, -1.0], [1.0, 0.0]])),
        Instance("d", "y_translation", 50),
        Instance("half", "y_scaling", -1),
    ]
    expected = [21, 21, 26, 33, 83, 98, 76, 13]
    assert evaluate_instances(Bowl(), instances, [[3, 1]])[:, 0].tolist() == expected
    assert [instantiate(Bowl(), instance)([[3, 1]])[0] for instance in instances] == expected


def test_instances_that_change_only_y_reuse_the_recentred_values():
    bowl = Bowl()
    instances = make_instances(2, 1, {"y_translation": [1, 2], "y_scaling": [1, 2]})
    assert evaluate_instances(bowl, instances, points(2)).shape == (5, 17)
    assert bowl.calls == 1


@pytest.mark.parametrize("key", ["cec2022_f12_d10", "cec2020_f3_d5", "cec2014_f30_d100"])
def test_compiled_instances_follow_their_definitions(key):
    f = problem_from_key(key)
    instances = [OFFICIAL, *make_instances(f.info.dimension, 1, LEVELS)]
    X, o, t, R = points(f.info.dimension), f.shift, instances[2].offset, instances[4].matrix
    g = f(X + o)
    expected = [f(X), g, f(X + t + o), f(8 * X + o), f(X @ R.T + o), g + 50, g / 2]
    values = evaluate_instances(f, instances, X)
    assert_allclose(values, expected, rtol=1e-10)
    for instance, row in zip(instances, values, strict=True):
        transformed = pickle.loads(pickle.dumps(instantiate(f, instance)))
        assert_array_equal([transformed([x])[0] for x in X], row)
        compiled, out = transformed.compiled(), np.empty(len(X))
        compiled.function(X.ctypes.data, *X.shape, out.ctypes.data, compiled.data)
        assert_array_equal(out, row)


def test_the_optimum_and_its_value_move_with_the_instance():
    f = problem("cec2022", 9, 10)
    moved = [instantiate(f, i) for i in (OFFICIAL, *make_instances(10, 1, LEVELS))]
    assert [g.optimum_value for g in moved] == [2300] * 5 + [2350, 1150]
    assert_array_equal(moved[0].optimum, f.shift)
    assert_array_equal(moved[1].optimum, np.zeros(10))
    for g in moved:
        assert g([g.optimum])[0] == pytest.approx(g.optimum_value, abs=1e-8)
        assert g.bounds == f.bounds


def test_an_unknown_optimum_stays_unknown(monkeypatch):
    f = problem("cec2017", 9, 10)
    monkeypatch.setattr(f, "optimum", None)
    g = instantiate(f, make_instances(10, 1, {})[0])
    assert (g.optimum, g.optimum_value) == (None, 900)


def test_an_unshifted_problem_has_only_its_official_instance():
    f = problem("cec2011", 13, 6)
    X = [(f.lower + f.upper) / 2]
    assert_array_equal(evaluate_instances(f, [OFFICIAL], X)[0], f(X))
    for instance in make_instances(6, 1, LEVELS):
        with pytest.raises(InputError, match="cec2011_f13_d6 has no shift"):
            evaluate_instances(f, [instance], X)


def test_mismatched_shapes_are_refused():
    f = problem("cec2022", 1, 10)
    original, translated, _, rotated, *_ = make_instances(20, 1, LEVELS)
    for instance in (translated, rotated):
        with pytest.raises(InputError, match=f"10 dimensions.*{instance.name}"):
            instantiate(f, instance)
    with pytest.raises(InputError, match=r"\(n, 10\)"):
        instantiate(f, original)(points(20))

    class Summed(Bowl):
        def __call__(self, X):
            return X.sum()

    with pytest.raises(InputError, match="one value per row"):
        instantiate(Summed(), original)(points(2))


def test_levels_keep_their_proportion_to_bbobs_box():
    """F1 is a sphere, so each instance is known in closed form. The box is a twentieth of CEC's."""
    f = problem("bbob", 1, 4, instance=2)
    instances = make_instances(4, 1, {"x_translation": [60], "x_scaling": [1], "y_scaling": [2]})
    design = np.random.default_rng(0).uniform(-100, 100, (9, 4))
    x, offset, lowest = design / 20, instances[1].offset / 20, f.optimum_value
    heights = [np.square(z).sum(axis=1) + lowest for z in (x, x + offset, 2 * x)]
    expected = [*heights, 4 * heights[0]]
    assert_allclose(InstanceSet(f, instances).on_cec_box(design), expected, rtol=1e-12)
    assert_allclose(evaluate_instances(f, instances, x), expected, rtol=1e-12)
    assert_allclose(instantiate(f, instances[1]).optimum, -offset, atol=1e-14)


def test_bbobs_penalty_does_not_move_into_the_box():
    f = problem("bbob", 24, 2)
    original, official = instantiate(f, make_instances(2, 1, {})[0]), instantiate(f, OFFICIAL)
    corner = np.sign(f.optimum) * 5
    beyond = corner + f.optimum  # 1.25 outside the box in both coordinates.
    assert f([beyond]) - original([corner]) == pytest.approx(1e4 * 2 * 1.25**2)
    assert official([beyond]) == f([beyond])
