"""mealpy's optimisers make mealpy's runs. `make test-mealpy` runs this in its own environment."""

import cloudpickle
import pytest
from mealpy import BFO, DE, EO, GA, PSO, FloatVar

from cecatlas.transforms.errors import InputError
from cecatlas.transforms.optimizers import minimize
from library_runs import BOX, LOWER, UPPER, Recorder, bowl, check_it_repeats, points_of, study_runs

CHANGES = {"selection": "random", "crossover": "arithmetic"}
# mealpy evaluates 20 points in each of 1 + 9 epochs.
SIZES, BUDGET = {"epoch": 9, "pop_size": 20}, 200


class Inertia(PSO.OriginalPSO):
    """It takes settings in each of the ways that `**kwargs` allows."""

    damping = 1.0

    def __init__(self, epoch=100, pop_size=50, **kwargs):
        super().__init__(epoch, pop_size, c2=1.5, **kwargs)
        self._pull = kwargs.get("pull", 1.0)

    def evolve(self, epoch):
        self.w, self.c1 = self.w * self.damping, self.c1 * self._pull
        super().evolve(epoch)


def solve(optimizer, function, lower=LOWER, upper=UPPER):
    task = {"obj_func": function, "bounds": FloatVar(lower, upper), "minmax": "min", "log_to": None}
    return optimizer.solve(task, seed=1)


def mealpy_points(optimizer):
    solve(optimizer, theirs := Recorder())
    return theirs.points[:BUDGET]


def test_it_finds_the_bowl_and_repeats():
    check_it_repeats("mealpy:GWO.OriginalGWO")


@pytest.mark.parametrize(("settings", "value"), [({}, 0.024568), (CHANGES, 0.813256)])
def test_a_ga_keeps_its_selection_and_crossover(settings, value):
    ga = GA.BaseGA(epoch=66, pop_size=30, **settings)
    ours = minimize(lambda x: ((x - 1) ** 2).sum(axis=1), [(-5, 5)] * 5, ga, 2000, 1)
    theirs = solve(ga, lambda x: ((x - 1) ** 2).sum(), [-5] * 5, [5] * 5)
    assert ours.fun == theirs.target.fitness == pytest.approx(value, abs=1e-6)


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        (GA.BaseGA, CHANGES),
        (GA.BaseGA, {"k_way": 0.5, "mutation_multipoints": False, "mutation": "inversion"}),
        (GA.EliteSingleGA, {"selection": "tournament", "elite_best": 0.2}),
        (Inertia, {"pull": 0.5, "damping": 0.7, "c1": 1.2}),
    ],
)
def test_settings_reach_it_as_options_and_in_an_object(kind, settings):
    used, built = kind(**SIZES, **settings), kind(**SIZES, **settings)
    theirs = mealpy_points(used)
    assert theirs != mealpy_points(kind(**SIZES))
    assert points_of(kind, BUDGET, **SIZES, **settings) == theirs
    for given in (built, used, cloudpickle.loads(cloudpickle.dumps(built))):
        assert points_of(given, BUDGET, epoch=9) == theirs


def test_an_attribute_that_is_assigned_afterwards_is_kept():
    optimizer = EO.OriginalEO(**SIZES)
    optimizer.GP = 0.1
    ours = points_of(optimizer, BUDGET, epoch=9)
    assert ours == mealpy_points(optimizer) != mealpy_points(EO.OriginalEO(**SIZES))


def test_an_option_replaces_the_setting_of_an_object():
    ours = points_of(GA.BaseGA(**SIZES, **CHANGES), BUDGET, selection="tournament")
    assert ours == mealpy_points(GA.BaseGA(**SIZES, **CHANGES | {"selection": "tournament"}))


@pytest.mark.parametrize("kind", [BFO.OriginalBFO, BFO.ABFO, DE.SAP_DE])
def test_an_object_that_changes_its_own_settings_runs_before_and_after_use(kind):
    optimizer = kind(epoch=2, pop_size=20)
    before = points_of(optimizer, BUDGET, epoch=2)
    assert before == mealpy_points(optimizer) == points_of(optimizer, BUDGET, epoch=2)


@pytest.mark.parametrize("option", ["selecton", "tournament", "sort_flag"])
def test_an_option_that_mealpy_would_ignore_is_refused(option):
    with pytest.raises(InputError, match=f"no option '{option}'"):
        minimize(bowl, BOX, "mealpy:GA.BaseGA", 100, options={option: "random"})


def test_it_runs_in_a_study(home, warehouse, tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(f"from mealpy import GA\nga = GA.BaseGA(pop_size=20, **{CHANGES})\n")
    variants = {
        "named": {"algorithm": "mealpy:GA.BaseGA", "parameters": {"pop_size": 20} | CHANGES},
        "built": {"algorithm": f"{file}:ga"},
    }
    assert sorted(study_runs(home, warehouse, variants)) == ["built", "named"]
