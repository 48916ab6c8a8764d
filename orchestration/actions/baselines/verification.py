"""Making a random sample of the shipped runs again, and comparing."""

import random
import secrets
from collections import defaultdict
from dataclasses import replace
from functools import cache

import polars as pl

from .... import data
from ....analytics.captioned import CaptionedTable
from ....models import reference
from ....models.memory import evaluate
from ....models.shards import read_origin, this_machine
from ....transforms.errors import InputError
from ....transforms.sampling import derive_seed
from ....transforms.suites import problem_info
from ....transforms.wording import counted
from ...defs.runs.plan import RunPlan
from ...defs.runs.work import compute_runs, run_cost
from ...result import Result
from ...runtime.step import Step
from ...study import load_study

#: The chance that a whole sample of sound cells fails the tests.
LEVEL = 0.01


# A cell is one optimiser's runs on one function in one dimension, on all its instances.
_CELL = ["collection", "algorithm", "cell"]


def verify(
    step: Step, suite: str | None, sample: int, seed: int | None, other_seeds: bool
) -> Result:
    """Compare `sample` cells with new runs. The frame `verification` has a row for each."""
    if sample < 1:
        raise InputError(f"The sample has {sample} cells; it must have at least 1.")
    seed = secrets.randbelow(10**6) if seed is None else seed
    units = reference.index().filter(pl.col("collection").is_in(reference.collections(suite)))
    if suite in set(units["suite"]):
        units = units.filter(suite=suite)
    pooled = {key: problem_info(key).pooled_key for key in units["problem"].unique()}
    units = units.with_columns(cell=pl.col("problem").replace(pooled))
    known = units.select(_CELL).unique(maintain_order=True).rows()
    cells = random.Random(seed).sample(known, min(sample, len(known)))
    units = units.join(pl.DataFrame(cells, _CELL, orient="row"), on=_CELL, maintain_order="left")
    plans_of, tasks, files = cache(lambda name: RunPlan.of(load_study(name))), defaultdict(list), {}
    for study, algorithm, name, problem, file in units[*_CELL, "problem", "file"].iter_rows():
        plan = plans_of(study)[study, algorithm, problem]
        if other_seeds:
            plan = replace(plan, seed=derive_seed(plan.seed, "verification", seed))
        tasks[study, algorithm, name] += plan.tasks(done=0)
        files[study, algorithm, name] = data.FOLDER / file
    made = dict(step.compute("Reference runs", compute_runs, tasks, run_cost))
    runs = reference.runs(units).with_columns(cell=pl.col("problem").replace(pooled))
    shipped = runs.partition_by(_CELL, as_dict=True)
    rows = pl.DataFrame(
        dict(zip(("collection", "algorithm", "problem"), cell, strict=True))
        | _compare(
            shipped[cell],
            pl.concat(part["runs"] for part in made[cell]),
            is_exact=not other_seeds and read_origin(files[cell]).machine == this_machine(),
            level=LEVEL / len(cells),
        )
        for cell in cells
    )
    remark = (
        "`exact`: the same seeds on the same kind of processor must give the same final values. "
        f"`test`: Mann-Whitney on the final errors, at {LEVEL:g} for the whole sample (Bonferroni)."
    )
    text = (
        f"{rows['agrees'].sum()} of {counted(len(cells), 'cell')} agree with new runs. The seed "
        f"{seed} drew them from {len(known):,}."
    )
    table = CaptionedTable("verification", "Shipped runs against new ones", rows, [remark])
    return Result(text, [table])


def _compare(
    shipped: pl.DataFrame, new: pl.DataFrame, is_exact: bool, level: float
) -> dict[str, object]:
    samples = [
        runs.select(pl.coalesce("error", "value"))["error"].to_list() for runs in (shipped, new)
    ]
    p = evaluate("SELECT rank_sum_p(?, ?)", samples).item()
    return {
        "runs": shipped.height,
        "check": "exact" if is_exact else "test",
        "p": p,
        "agrees": shipped["value"].equals(new["value"]) if is_exact else p > level,
    }
