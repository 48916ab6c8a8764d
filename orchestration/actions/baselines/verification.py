"""Making a random sample of the shipped runs again, and comparing."""

import random
import secrets
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache

import polars as pl

from ....analytics.captioned import CaptionedTable
from ....analytics.performance.rank_tests import mann_whitney
from ....analytics.performance.results import apply_threshold
from ....analytics.performance.settings import OFFICIAL_THRESHOLD
from ....transforms.errors import InputError
from ....transforms.objective import FloatArray
from ....transforms.sampling import derive_seed
from ....transforms.suites import problem_info
from ....transforms.wording import counted
from ...defs.runs.plan import RunPlan
from ...defs.runs.work import compute_runs, run_cost
from ...result import Result
from ...runtime.step import Step
from ...study import load_study
from .shards import this_machine
from .shipped import Shard, all_shards, outdated_lines, shipped_studies, suite_of

#: The chance that a whole sample of sound cells fails the tests.
LEVEL = 0.01


@dataclass(frozen=True)
class Cell:
    """One optimiser's shipped runs on one function in one dimension, on all its instances."""

    shard: Shard
    name: str
    problems: tuple[str, ...]


def verify(
    step: Step, suite: str | None, sample: int, seed: int | None, other_seeds: bool
) -> Result:
    """Compare `sample` cells with new runs. The frame `verification` has a row for each."""
    if sample < 1:
        raise InputError(f"The sample has {sample} cells; it must have at least 1.")
    seed = secrets.randbelow(10**6) if seed is None else seed
    studies = shipped_studies(suite)
    known = [
        cell
        for shard in all_shards()
        if shard.study in studies and suite in (None, shard.suite, suite_of(shard.study))
        for cell in _cells(shard)
    ]
    cells = random.Random(seed).sample(known, min(sample, len(known)))
    plans_of = cache(lambda name: RunPlan.of(load_study(studies[name])))
    tasks = defaultdict(list)
    for cell in cells:
        study = cell.shard.study
        for problem in cell.problems:
            plan = plans_of(study)[study, cell.shard.algorithm, problem]
            if other_seeds:
                plan = replace(plan, seed=derive_seed(plan.seed, "verification", seed))
            tasks[cell] += plan.tasks(done=0)
    made = dict(step.compute("Reference runs", compute_runs, tasks, run_cost))
    rows = pl.DataFrame(
        _compare(cell, pl.concat(part["runs"] for part in made[cell]), other_seeds, len(cells))
        for cell in cells
    )
    remark = (
        "`exact`: the same seeds on the same kind of processor must give the same final values. "
        f"`test`: Mann-Whitney on the final errors, at {LEVEL:g} for the whole sample (Bonferroni)."
    )
    lines = [
        f"{rows['agrees'].sum()} of {counted(len(cells), 'cell')} agree with new runs. The seed "
        f"{seed} drew them from {len(known):,}.",
        *outdated_lines([cell.shard for cell in cells]),
    ]
    table = CaptionedTable("verification", "Shipped runs against new ones", rows, [remark])
    return Result("\n".join(lines), [table])


def _cells(shard: Shard) -> list[Cell]:
    instances = defaultdict(list)
    for problem in shard.origin.definitions:
        instances[problem_info(problem).pooled_key].append(problem)
    return [Cell(shard, name, tuple(problems)) for name, problems in instances.items()]


def _compare(cell: Cell, new: pl.DataFrame, other_seeds: bool, tests: int) -> dict[str, object]:
    shard = cell.shard
    shipped = shard.runs().filter(pl.col("problem").is_in(cell.problems))
    is_exact = not other_seeds and shard.origin.machine == this_machine()
    p = float(mann_whitney([_errors(shipped), _errors(new)])[1][0, 1])
    return {
        "collection": shard.study,
        "algorithm": shard.algorithm,
        "problem": cell.name,
        "runs": shipped.height,
        "check": "exact" if is_exact else "test",
        "p": p,
        "agrees": shipped["value"].equals(new["value"]) if is_exact else p > LEVEL / tests,
    }


def _errors(runs: pl.DataFrame) -> FloatArray:
    """Runs that end in the same local optimum differ in their last digits, by processor."""
    errors = runs["error"] if runs["error"].count() else runs["value"]
    rounded = pl.select(apply_threshold(pl.lit(errors), OFFICIAL_THRESHOLD).round(8))
    return rounded.to_series().to_numpy()
