"""The search for a problem's safe instances, and optimisers' runs on transformed instances."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from ....analytics.instances.freedom import measure_freedom
from ....analytics.instances.search import find_instances
from ....analytics.instances.settings import RankShiftSettings, SearchSettings
from ....transforms.instances import Instance, instantiate
from ....transforms.instances.grid import RECENTRED
from ....transforms.optimizers.apart import Contender
from ....transforms.optimizers.minimization import Run
from ....transforms.sampling import derive_seed
from ....transforms.suites import ProblemInfo, problem_from_key


@dataclass(frozen=True)
class SearchTask:
    problem: ProblemInfo
    settings: SearchSettings
    seed: int


def search(task: SearchTask) -> dict[str, pl.DataFrame]:
    """Return a problem's rows of the three tables of a search."""
    arguments = problem_from_key(task.problem.key), task.settings, task.seed
    return find_instances(*arguments) | {"instance_freedom": measure_freedom(*arguments)}


@dataclass(frozen=True)
class InstanceRunTask:
    """One set of seeds on one instance."""

    problem: ProblemInfo
    instance: Instance
    seed_set: int
    contenders: Sequence[Contender]
    settings: RankShiftSettings
    seed: int


def run_on_instance(task: InstanceRunTask) -> pl.DataFrame:
    """Return the rows of `instance_runs`, less the study and the problem."""
    problem = problem_from_key(task.problem.key)
    function = instantiate(problem, task.instance)
    # Taking the error from the recentred function keeps the rounding of a changed y out of it.
    changes_y = task.instance.transformation.startswith("y_")
    judge = instantiate(problem, RECENTRED) if changes_y else function
    assert judge.optimum_value is not None
    rows, key, budget = [], task.problem.key, task.settings.budget
    for contender in task.contenders:
        unit = task.seed, "instance run", contender.label, key, task.seed_set
        seeds = [derive_seed(*unit, run) for run in range(1, task.settings.runs + 1)]
        results = contender.run([Run.on(function, key, budget, seed) for seed in seeds])
        for run, result in enumerate(results, start=1):
            error = judge([result.x]).item() - judge.optimum_value
            rows.append((task.instance.name, contender.label, task.seed_set, run, error))
    return pl.DataFrame(rows, ["instance", "algorithm", "seed_set", "run", "error"], orient="row")
