"""Other libraries' optimisers make the runs that they make alone. mealpy is in with_mealpy.py."""

import math
import threading
from functools import partial
from importlib import import_module

import cloudpickle
import numpy as np
import pytest

from cecatlas.transforms.errors import InputError
from cecatlas.transforms.optimizers import minimize
from library_runs import BOX, LOWER, UPPER, Recorder, bowl, check_it_repeats, points_of, study_runs

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:.*(moarchiving|orphanated)")]
PYMOO = "pymoo.algorithms.soo.nonconvex"
START = [20.0, 0.0, 150.0]


@pytest.fixture(autouse=True)
def nothing_is_written(tmp_path, monkeypatch):
    (folder := tmp_path / "working").mkdir()
    monkeypatch.chdir(folder)
    yield
    assert not list(folder.iterdir())


@pytest.mark.parametrize(
    "name",
    [
        "nevergrad.optimizers:TwoPointsDE",
        "nevergrad.optimizers:Powell",
        "nevergrad.optimizers:CMA",
        "nevergrad.optimizers:NGOpt",
        "cma:CMAEvolutionStrategy",
        "cma:fmin",
        "cma:fmin2",
        "cma:fmin_lq_surr",
        "cma:fmin_lq_surr2",
        "cmaes:CMA",
        "scipy.optimize:dual_annealing",
        f"{PYMOO}.de:DE",
        f"{PYMOO}.cmaes:CMAES",
        f"{PYMOO}.cmaes:SimpleCMAES",
        f"{PYMOO}.pattern:PatternSearch",
    ],
)
def test_it_finds_the_bowl_and_repeats_in_silence(name, capsys):
    check_it_repeats(name)
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    "name", ["cma:fmin", "nevergrad.optimizers:TwoPointsDE", f"{PYMOO}.pso:PSO"]
)
@pytest.mark.parametrize("box", [[(-5, 5)], [(-5, 5), (1, 1), (0, 3)]], ids=str)
def test_one_dimension_and_a_fixed_side(name, box):
    assert minimize(lambda x: ((x - 1) ** 2).sum(axis=1), box, name, 400).fun < 0.05


def test_ngopt_runs_and_leaves_both_libraries_as_they_were():
    defaults = dict(import_module("cma").CMAOptions.defaults())
    method = "nevergrad.optimizers:NGOpt"
    assert minimize(lambda x: ((x - 1) ** 2).sum(axis=1), [(-5, 5)] * 5, method, 300, 1).fun < 1e-9
    assert "float" not in vars(import_module("nevergrad.optimization.metamodel"))
    assert dict(import_module("cma").CMAOptions.defaults()) == defaults


def test_a_failed_run_leaves_no_thread_of_nevergrads_waiting():
    earlier = set(threading.enumerate())
    with pytest.raises(ZeroDivisionError) as held:
        minimize(lambda x: 1 / 0, BOX, "nevergrad.optimizers:Powell", 50)
    for thread in set(threading.enumerate()) - earlier:
        thread.join(10)
        assert not thread.is_alive(), held


def test_a_nevergrad_optimiser_makes_nevergrads_run():
    nevergrad = import_module("nevergrad")

    def build(dimension):
        space = nevergrad.p.Array(shape=(dimension,), lower=LOWER, upper=UPPER)
        space.random_state = np.random.RandomState(5)
        return nevergrad.optimizers.TwoPointsDE(space, budget=200)

    build(3).minimize(theirs := Recorder())
    assert points_of(build, 200) == theirs.points


def pycma_points(function, options, **arguments):
    """What pycma itself evaluates, given the box and the seed."""
    options = {"bounds": [LOWER, UPPER], "seed": 1, "verbose": -9, "maxfevals": 200} | options
    function(theirs := Recorder(), START, 5, options=options, **arguments)
    return theirs.points[:200]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("fmin", {}),
        ("fmin", {"eval_initial_x": True}),
        ("fmin2", {}),
        ("fmin_con", {"g": lambda x: [x[0] - 25]}),
        ("fmin_con2", {"constraints": lambda x: [x[0] - 25]}),
    ],
)
def test_pycmas_functions_get_the_box_and_the_seed(name, arguments, tmp_path, monkeypatch):
    options = {"x0": START, "sigma0": 5, "options": {"popsize": 10}} | arguments
    ours = points_of(f"cma:{name}", 200, **options)
    monkeypatch.chdir(tmp_path)  # Alone, it may write files.
    assert ours == pycma_points(getattr(import_module("cma"), name), {"popsize": 10}, **arguments)


def test_pycmas_options_are_added_to_wherever_they_are_given():
    cma, start, own = import_module("cma"), {"x0": START, "sigma0": 5}, {"popsize": 10}
    theirs = pycma_points(cma.fmin2, own)
    assert points_of(partial(cma.fmin, options=own), 200, **start) == theirs
    assert points_of(cma.CMAEvolutionStrategy, 200, inopts=own, **start) == theirs
    assert own == {"popsize": 10}


@pytest.mark.parametrize("name", ["cma:purecma.fmin", "cma:purecma.CMAES"])
def test_pycmas_plain_python_version_repeats_in_silence(name, capsys):
    assert len(points_of(name, 100)) == 100 and points_of(name, 100) == points_of(name, 100)
    assert capsys.readouterr().out == ""


def test_a_pycma_object_is_seeded_for_each_run():
    options = {"bounds": [LOWER, UPPER], "verbose": -9}
    strategy = import_module("cma").CMAEvolutionStrategy(START, 5, options)
    check_it_repeats(strategy)
    check_it_repeats(cloudpickle.loads(cloudpickle.dumps(strategy)))


@pytest.mark.parametrize(
    ("name", "option"),
    [
        ("cma:fmin", "restart"),
        ("cma:CMAEvolutionStrategy", "popsize"),
        (f"{PYMOO}.de:DE", "popsize"),
        (f"{PYMOO}.cmaes:CMAES", "sigmas"),
    ],
)
def test_an_option_that_the_library_would_ignore_is_refused(name, option):
    with pytest.raises(InputError, match=f"no option '{option}'"):
        minimize(bowl, BOX, name, 100, options={option: 2})


def pymoo_class(name):
    module, _, last = name.partition(":")
    return getattr(import_module(f"{PYMOO}.{module}"), last)


def pymoo_points(algorithm, budget):
    theirs = Recorder()
    problem = import_module("pymoo.problems.functional").FunctionalProblem
    task = problem(3, [theirs], xl=LOWER, xu=UPPER)
    import_module("pymoo.optimize").minimize(task, algorithm, ("n_eval", budget), seed=1)
    return theirs.points[:budget]


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("de:DE", {"pop_size": 20, "variant": "DE/rand/1/bin", "F": 0.7, "CR": 0.9}),
        ("ga:GA", {"pop_size": 20}),
        ("pso:PSO", {"w": 0.5, "adaptive": False}),
        ("cmaes:CMAES", {"sigma": 0.3, "popsize": 12}),
        ("nelder:NelderMead", {}),
        ("es:ES", {"n_offsprings": 35}),
        ("nrbo:NRBO", {"pop_size": 20, "max_iteration": 10}),
    ],
)
def test_a_pymoo_class_or_object_makes_pymoos_run(name, settings):
    kind = pymoo_class(name)
    theirs, built = pymoo_points(kind(**settings), 150), kind(**settings)
    assert len(theirs) == 150
    assert points_of(f"{PYMOO}.{name}", 150, **settings) == theirs
    for given in (built, partial(kind, **settings), cloudpickle.loads(cloudpickle.dumps(built))):
        assert points_of(given, 150) == theirs
    assert built.problem is None


def test_a_pymoo_object_takes_an_option_only_if_it_has_the_constructors_effect():
    ga, de = pymoo_class("ga:GA"), pymoo_class("de:DE")
    assert points_of(ga(pop_size=20), 100, pop_size=10) == pymoo_points(ga(pop_size=10), 100)
    with pytest.raises(InputError, match="already built cannot take `F`"):
        points_of(de(), 100, F=0.9)


def test_pymoos_termination_can_be_given():
    assert len(points_of(f"{PYMOO}.de:DE", 500, pop_size=10, termination=["n_gen", 3])) == 30


def test_a_pymoo_object_that_has_another_problem_is_refused():
    used = pymoo_class("ga:GA")().setup(import_module("pymoo.problems").get_problem("sphere"))
    with pytest.raises(InputError, match="already set up"):
        minimize(bowl, BOX, used, 100)


def test_they_run_in_a_study(home, warehouse):
    variants = {
        "de": {"algorithm": f"{PYMOO}.de:DE", "parameters": {"pop_size": 10, "CR": 0.9}},
        "ga": {"algorithm": pymoo_class("ga:GA")(pop_size=20)},
        "fmin": {"algorithm": "cma:fmin"},
        "ng": {"algorithm": "nevergrad.optimizers:TwoPointsDE"},
    }
    runs = study_runs(home, warehouse, variants)
    assert sorted(runs) == ["de", "fmin", "ga", "ng"]
    assert all(math.isfinite(a) and a != b for a, b in runs.values())
