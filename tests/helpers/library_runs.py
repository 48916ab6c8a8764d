"""A problem on which a run through cecatlas is compared with a library's own run."""

import numpy as np

from cecatlas.transforms.optimizers import minimize

BOX = [(10, 30), (-5, 5), (100, 200)]
LOWER, UPPER = np.array(BOX, float).T
CENTRE = np.array([13, 4, 120])


def bowl(x):
    return (((x - CENTRE) / (UPPER - LOWER)) ** 2).sum(axis=-1)


class Recorder:
    """The bowl, for one point or a batch. It keeps the points."""

    def __init__(self):
        self.points = []

    def __call__(self, x):
        self.points += np.atleast_2d(x).tolist()
        return bowl(np.asarray(x))

    def __deepcopy__(self, _):
        return self


def points_of(method, budget, **options):
    """The points that `minimize` evaluates with the seed 1."""
    minimize(recorder := Recorder(), BOX, method, budget, 1, options=options)
    return recorder.points


def check_it_repeats(method):
    # Some libraries take a seed of 0 from the clock.
    first, again, other = (minimize(bowl, BOX, method, 400, seed) for seed in (0, 0, 1))
    assert first.points_hash == again.points_hash != other.points_hash
    # Within a tenth of the box's width.
    assert other.fun < 0.01, other.fun


def study_runs(home, warehouse, variants):
    """Make two runs of each variant in a study. They must spend the budget. Return their errors."""
    from cecatlas.models.upsert import upsert
    from cecatlas.orchestration.defs.graph import all_assets
    from cecatlas.orchestration.runtime.refresh import refresh
    from cecatlas.orchestration.runtime.session import Session
    from cecatlas.orchestration.runtime.step import Step
    from cecatlas.orchestration.runtime.workers import Workers
    from cecatlas.orchestration.study import load_study
    from cecatlas.transforms.suites import problem_info, problem_row

    problem = "cec2022_f1_d10"
    warehouse.write(upsert(warehouse, "problems", [problem_row(problem_info(problem))]))
    section = {
        "problems": [problem],
        "budget": 100,
        "runs": 2,
        "algorithms": [],
        "variants": variants,
    }
    study = load_study({"name": "s", "algorithms": section}, home)
    refresh(all_assets()["runs"](Step(Session(home, study.name, study, Workers(1)))))
    assert warehouse.read("SELECT DISTINCT evaluations FROM runs").item() == 100
    return dict(warehouse.read("SELECT algorithm, list(error) FROM runs GROUP BY ALL").rows())
