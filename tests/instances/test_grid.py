import pickle
from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_allclose
from threadpoolctl import threadpool_limits

from cecatlas.transforms.errors import InputError
from cecatlas.transforms.instances import OFFICIAL, PAPER_LEVELS, check_levels, make_instances


def assert_is_a_rotation(instance):
    R = instance.matrix
    assert_allclose(R @ R.T, np.eye(len(R)), atol=1e-12)
    assert np.linalg.det(R) == pytest.approx(1)
    assert instance.level == np.trace(R)


def test_the_papers_grid_has_341_instances_with_distinct_names():
    instances = make_instances(10, 1, None)
    assert instances[0].name == "recentred"
    assert len({instance.name for instance in instances}) == 341
    assert Counter(instance.transformation for instance in instances) == {
        "recentred": 1,
        "x_translation": 100,
        "x_scaling": 60,
        "x_rotation": 100,
        "y_translation": 20,
        "y_scaling": 60,
    }
    assert instances == make_instances(10, 1, PAPER_LEVELS)


@pytest.mark.parametrize("dimension", [2, 4, 5, 10, 20, 100])
def test_each_of_the_20_trace_bins_gets_five_rotations(dimension):
    with threadpool_limits(1):
        rotations = [i for i in make_instances(dimension, 1) if i.matrix is not None]
    counts, _ = np.histogram([i.level for i in rotations], bins=20, range=(-2, 2))
    assert counts.tolist() == [5] * 20
    for instance in rotations:
        assert_is_a_rotation(instance)


def test_in_three_dimensions_the_grid_covers_the_traces_that_exist():
    traces = [i.level for i in make_instances(3, 1) if i.matrix is not None]
    assert len(traces) == 100
    assert -1 <= min(traces) < -0.8
    assert 1.8 < max(traces) < 2.1


@pytest.mark.parametrize(
    ("dimension", "traces"),
    [
        (2, [-2, -1.999, 0, 1.99999, 2]),
        (3, [-1, 2.5, 3]),
        (5, [-3, -2, 5]),
        (10, [-10, -6, 0, 5, 9.999, 10]),
        (100, [-100, 50, 99.9]),
    ],
)
def test_every_reachable_trace_is_met(dimension, traces):
    instances = make_instances(dimension, 1, {"x_rotation": traces})[1:]
    for instance, trace in zip(instances, traces, strict=True):
        assert_is_a_rotation(instance)
        assert abs(instance.level - trace) <= min(0.1, dimension - abs(trace)) + 1e-10


def test_offsets_fill_the_range_that_their_level_bounds():
    offset = make_instances(100, 1, {"x_translation": [7]})[1].offset
    assert -7 <= offset.min() < -6
    assert 6 < offset.max() <= 7


def test_a_draw_ignores_the_other_levels_and_follows_the_seed():
    few = {"x_rotation": [0.5, 0.5], "x_translation": [10.0]}
    paper = {instance.name: instance for instance in make_instances(10, 1)}
    for instance, other in zip(make_instances(10, 1, few), make_instances(10, 2, few), strict=True):
        assert instance == paper[instance.name]
        assert (instance == other) == (instance.name == "recentred")


def test_names_are_readable_and_repeats_are_new_draws():
    levels = {"y_scaling": [-0.0, -1.5], "x_translation": [10, 10.0]}
    instances = make_instances(2, 1, levels)
    assert [instance.name for instance in instances[1:]] == [
        "x_translation_10",
        "x_translation_10_r2",
        "y_scaling_0",
        "y_scaling_-1.5",
    ]
    assert not np.array_equal(instances[1].offset, instances[2].offset)


def test_instances_survive_pickling_as_equal_set_members():
    instances = [OFFICIAL, *make_instances(2, 1, {"x_rotation": [1], "x_translation": [1]})]
    assert set(pickle.loads(pickle.dumps(instances))) == set(instances)


@pytest.mark.parametrize(
    ("dimension", "levels", "message"),
    [
        (10, {"x_shift": [1]}, "x_shift.*x_translation"),
        (10, {"x_rotation": [10.5]}, "trace 10.5.*-10 to 10"),
        (5, {"x_rotation": [-3.1]}, "trace -3.1.*-3 to 5"),
        (1, {"x_rotation": [1]}, "1 dimension"),
        (10, {"x_translation": [-1]}, "-1 is negative"),
        (10, {"x_scaling": [1000]}, "log2"),
        (10, {"y_scaling": [1, 1.0]}, "more than once"),
        (10, {"y_translation": [float("nan")]}, "finite.*nan"),
        (10, {"y_translation": ["5"]}, "finite.*'5'"),
        (10, {"y_translation": 5}, "list"),
    ],
)
def test_impossible_levels_are_refused_by_name(dimension, levels, message):
    with pytest.raises(InputError, match=message):
        check_levels(dimension, levels)
    with pytest.raises(InputError, match=message):
        make_instances(dimension, 1, levels)
