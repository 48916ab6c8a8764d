"""Runs on the same functions with the optimum at the centre of the box, and moved away from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from ....models.units import Key
from ....transforms.optimizers.minimization import Run
from ....transforms.sampling import derive_seed
from ....transforms.suites import problem_from_key, problem_info, problem_version
from ....transforms.suites.optimum import SOLVED
from ...runtime.asset import Frames, RunsAsset, Work
from .entries import compute_entries
from .plan import Method

#: Elliptic, bent cigar, discus, Rosenbrock, Ackley, Weierstrass, Griewank and Rastrigin.
PROBLEMS = [f"cec2014_f{function}_d10" for function in (1, 2, 3, 4, 5, 6, 7, 9)]
RUNS = 5
LARGEST_BUDGET = 10_000
#: How far the optimum moves along each axis, as a share of the box's side (arXiv:2301.01984).
MOVE = 0.1


@dataclass(frozen=True)
class CentreTask:
    method: Method
    problem: str
    budget: int
    seed: int


class CentreBias(RunsAsset):
    """Pairs of runs that show a pull towards the centre. One row per algorithm, problem and run."""

    name = "centre_bias"
    group = "algorithms"
    deps = ("runs",)
    tables = ("centre_bias_runs",)
    keys = ("collection", "algorithm")

    @cached_property
    def tasks(self) -> dict[Key, list[CentreTask]]:
        study, section = self.study, self.study.algorithms
        if section is None or not section.centre_bias:
            return {}
        budget = min(LARGEST_BUDGET, *map(section.budget_for, study.problems(section)))
        return {
            (study.name, entry.label): [
                CentreTask(Method.of(study, entry), problem, budget, study.seed)
                for problem in PROBLEMS
            ]
            for entry in section.entries()
            if entry.label in section.centre_bias
        }

    def units(self) -> dict[Key, object]:
        version = problem_version(problem_info(PROBLEMS[0]))
        return {
            key: (first.method.definition, first.budget, first.seed, version)
            for key, (first, *_) in self.tasks.items()
        }

    def plan(self) -> Work:
        work, study = super().plan(), self.step.session.study
        return replace(work, unwanted=()) if study and study.keeps_stored_runs else work

    def compute(self, keys: Sequence[Key]) -> Iterator[tuple[Key, Frames]]:
        tasks = {key: self.tasks[key] for key in keys}
        own = {key[1] for key in keys if tasks[key][0].method.contender.is_own}
        for key, parts in compute_entries(self.step, "Centre bias", run_pairs, tasks, own):
            yield key, {"centre_bias_runs": pl.concat(parts)}


def run_pairs(task: CentreTask) -> pl.DataFrame:
    """Make each run twice with the same seed. The direction of the move differs from run to run."""
    from ....transforms.instances.moved import MovedProblem

    problem, contender = problem_from_key(task.problem), task.method.contender
    lowest, dimension = problem.optimum_value, problem.info.dimension
    assert lowest is not None

    runs, name = [], f"a moved {task.problem}"
    for run in range(1, RUNS + 1):
        seed = derive_seed(task.seed, "centre bias", contender.label, task.problem, run)
        signs = np.random.default_rng([seed, 1]).choice([-1, 1], dimension)
        moved = MOVE * signs * (problem.upper - problem.lower)
        for optimum in (0 * moved, moved):
            f = MovedProblem(problem, optimum, np.eye(dimension))
            runs.append(Run.on(f, name, task.budget, seed, target=lowest + SOLVED))
    errors = np.reshape([result.fun - lowest for result in contender.on_trial().run(runs)], (-1, 2))
    rows = [(task.problem, run, task.budget, *pair) for run, pair in enumerate(errors.tolist(), 1)]
    columns = ["problem", "run", "budget", "centred_error", "moved_error"]
    return pl.DataFrame(rows, columns, orient="row").fill_nan(np.inf)
