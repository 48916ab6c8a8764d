import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

from cecatlas import Atlas
from cecatlas.analytics.instances.effects import DesignSet
from cecatlas.analytics.instances.loading import load_instances
from cecatlas.analytics.instances.search import find_instances, spread_of_optima
from cecatlas.analytics.instances.settings import SearchSettings
from cecatlas.analytics.instances.symmetry import Symmetry, nearest_symmetry, widest_symmetry
from cecatlas.transforms.ela import Design
from cecatlas.transforms.errors import InputError
from cecatlas.transforms.instances.moved import MovedProblem
from cecatlas.transforms.instances.rotations import rotation_by_angle
from cecatlas.transforms.optimizers import minimize
from cecatlas.transforms.sampling import latin_hypercube
from cecatlas.transforms.suites import problem, problem_from_key, select

X = np.random.default_rng(0).uniform(-100, 100, (20, 10))
TURN = rotation_by_angle(10, 25, np.random.default_rng(1))


def test_a_turn_moves_every_direction_by_its_angle():
    cosines = (X * (X @ TURN.T)).sum(axis=1) / (X * X).sum(axis=1)
    assert_allclose(np.degrees(np.arccos(cosines)), 25)
    assert np.linalg.det(TURN) == pytest.approx(1)


def test_every_moved_problem_has_its_optimum_where_it_says():
    for info in select(["cec201[47]_*_d10", "cec202*_d10"]):
        moved = MovedProblem(problem_from_key(info.key), X[0] * 0.8, TURN)
        assert moved([moved.optimum])[0] == pytest.approx(info.optimum_value, abs=1e-7), info.key
        assert (moved(X) > info.optimum_value).all()


@pytest.mark.parametrize("function", [1, 7, 12])
def test_a_fully_rotated_function_moves_rigidly(function):
    f = problem("cec2022", function, 10)
    moved = pickle.loads(pickle.dumps(MovedProblem(f, X[0], TURN)))
    assert_allclose(moved(X), f(f.optimum + (X - X[0]) @ TURN.T), rtol=1e-9)


def test_exported_files_give_the_instance_by_the_reports_formula(tmp_path):
    moved = MovedProblem(problem("cec2022", 4, 10), X[0], TURN)
    moved.export(tmp_path)
    shift, matrix = np.loadtxt(tmp_path / "shift_data_4.txt"), np.loadtxt(tmp_path / "M_4_D10.txt")
    z = 0.0512 * (X - shift) @ matrix.T
    assert_allclose(moved(X), 800 + (z**2 - 10 * np.cos(2 * np.pi * z) + 10).sum(axis=1))


@pytest.mark.parametrize(
    ("key", "name"),
    [
        ("cec2022_f1_d10", "swaps and mirrors"),
        ("cec2022_f3_d10", "mirrors"),  # Schaffer F7 pairs neighbouring variables, unrotated.
        ("cec2014_f10_d10", "swaps"),  # Unrotated Schwefel is not even.
    ],
)
def test_a_function_that_ignores_its_matrix_has_fewer_symmetries(key, name):
    assert widest_symmetry(problem_from_key(key)).name == name


@pytest.mark.parametrize(("swaps", "mirrors"), [(True, True), (True, False), (False, True)])
def test_a_symmetry_is_a_proper_rotation_that_comes_no_further(swaps, mirrors):
    for point in X[1:]:
        P = nearest_symmetry(point, X[0], Symmetry("", swaps, mirrors))
        assert_allclose(P @ P.T, np.eye(10))
        assert np.linalg.det(P) == pytest.approx(1)
        assert np.linalg.norm(P @ point - X[0]) <= np.linalg.norm(point - X[0])


def test_the_spread_of_two_corners_by_hand():
    assert spread_of_optima(np.array([[-80.0, 40], [80, 40]]), 80) == pytest.approx(
        {
            "coverage": 0.5,
            "least_coverage": 0,
            "spread": 40 / (80 / 3**0.5),
            "centre_distance": 4000**0.5 / (80 / 3**0.5),
        }
    )


def test_found_instances_keep_their_features_on_designs_of_our_own():
    f = problem("cec2022", 2, 2)
    found = find_instances(f, SearchSettings(count=4, max_shift=0.8), seed=3)["safe_instances"]
    instances = [MovedProblem(f, *row) for row in found["optimum", "rotation"].rows()]
    designs = [200 * latin_hypercube(200, 2, seed) - 100 for seed in range(600)]
    features = np.array([Design(D).features([g(D) for g in (f, *instances)]) for D in designs])
    mean, variance = np.nanmean(features, axis=0), np.nanvar(features, axis=0)
    effects = abs(mean[1:] - mean[0]) / (np.sqrt((variance[1:] + variance[0]) / 2) + 1e-12)
    # A confirmation on 100 designs has a standard error of up to 0.14.
    assert effects.max() < 0.8 + 2 * 0.14
    assert len(instances) == 4
    assert all(abs(g.optimum).max() <= 80 and (g.optimum != f.optimum).any() for g in instances)


def test_a_design_set_sees_no_change_as_0_and_a_lost_feature_as_infinite():
    f = problem("cec2022", 1, 2)
    designs = DesignSet(f, SearchSettings(designs=5), 0, "test")
    effects = designs.largest_effects([f, lambda X: np.ones(len(X))])
    assert effects["effect_size"].to_list() == [0, np.inf]


@pytest.mark.slow
def test_the_command_stores_exports_and_admits_a_shortfall(cli, home, tmp_path):
    quick = ("--count", 2, "--designs", 20, "--export", tmp_path / "files")
    assert "Found 2 of 2" in cli("instances", "cec2022_f9_d2", "--max-shift", 2, *quick)
    assert len(list(tmp_path.glob("files/cec2022_f9_d2_i[12]/*.txt"))) == 4
    process = cli.start("instances", "cec2022_f4_d2", "--max-shift", 1e-9, *quick)
    output, errors = process.communicate()
    assert "Found 0 of 2" in output
    assert "Could not find 2 instances of cec2022_f4_d2" in errors
    first, _ = load_instances(home.database, "cec2022_f9_d2")
    assert minimize(first, first.bounds, "DE", 500).fun >= first.optimum_value == 2300
    with pytest.raises(InputError, match="no search on cec2022_f1_d2"):
        load_instances(home.database, "cec2022_f1_d2")


@pytest.mark.slow
def test_python_finds_and_exports_instances(home, tmp_path):
    atlas, folder = Atlas(home.root, workers=1), str(tmp_path / "files")
    result = atlas.instances("cec2022_f9_d2", 2, max_shift=2, designs=20, export=folder)
    assert (result.instances["effect_size"] <= 2).to_list() == [True, True]
    assert len(list(tmp_path.glob("files/cec2022_f9_d2_i[12]/*.txt"))) == 4
    with pytest.raises(InputError, match="seed must be from 0"):
        atlas.instances("cec2022_f9_d2", seed=-1)


def test_bad_requests_are_refused_before_a_home_is_made(cli, home):
    assert "cannot be moved" in cli.refusal("instances", "cec2011_f1_d6")
    assert "--max-shift cannot be 0" in cli.refusal("instances", "cec2022_f1_d10", "--max-shift", 0)
    assert not home.root.exists()


@pytest.mark.parametrize("key", ["bbob_f8_i3_d3", "cec2024_f4_d30"])
def test_any_problem_with_a_known_optimum_can_be_moved(key):
    f, rng = problem_from_key(key), np.random.default_rng(0)
    optimum, X = rng.uniform(f.lower, f.upper) / 2, rng.uniform(f.lower, f.upper, (5, len(f.lower)))
    rotation = np.linalg.qr(rng.normal(size=(len(optimum),) * 2))[0]
    expected = f(f.optimum + (X - optimum) @ rotation.T)
    assert MovedProblem(f, optimum, rotation)(X) == pytest.approx(expected, rel=1e-9)


def test_the_search_keeps_to_the_problems_own_box(tmp_path):
    f = problem("bbob", 3, 2, instance=2)
    found = find_instances(f, SearchSettings(count=4, designs=10, max_shift=5), 1)["safe_instances"]
    assert 2 < np.abs(found["optimum"].to_list()).max() <= 4
    with pytest.raises(InputError, match="not defined by shift and matrix files"):
        MovedProblem(f, *found["optimum", "rotation"].row(0)).export(tmp_path)
