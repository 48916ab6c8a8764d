"""Making a benchmark's runs, after saying what they are."""

import polars as pl

from ....models.warehouse import Warehouse
from ....transforms.errors import InputError
from ....transforms.wording import counted, listing
from ...defs.graph import in_groups
from ...defs.launch import launch
from ...defs.rankings.assets import PROMPT
from ...defs.runs.assets import Runs
from ...defs.runs.estimate import estimate_runs
from ...defs.runs.ownership import require_own_name
from ...runtime.progress import announce, duration
from ...runtime.session import Session
from ...runtime.step import Step
from ..removing import keeps_stored_runs
from .request import Benchmark


def run_benchmark(session: Session, benchmark: Benchmark) -> list[str]:
    """Make the runs that the collection lacks, and return the notes on them."""
    settings = f"seed {benchmark.study.seed}, budget {benchmark.section.budget}"
    session.command = f"benchmark {listing(benchmark.own)} ({settings})"
    _require_no_other_study(session.warehouse, benchmark.study.name)
    require_own_name(session)
    runs = Runs(Step(session))
    _require_official_runs_kept(runs)
    _state_cost(runs, benchmark.rivals_to_run)
    launch(session, {*in_groups("catalog", "algorithms"), *PROMPT})
    # The collection's own ranks also cover earlier benchmarks, so their notes would mislead.
    notes = [note for note in session.notes if not note.startswith(f"{session.subject}: ")]
    if pooled := sum(runs.held.pooled.values()):
        notes.append(
            f"The collection keeps {counted(pooled, 'run')} with other seeds. They are left out "
            f"here, and `cecatlas compare {session.subject}` pools them with these."
        )
    return notes


def _require_no_other_study(warehouse: Warehouse, name: str) -> None:
    if keeps_stored_runs(warehouse, name) is False:
        raise InputError(
            f"{name!r} is a study of yours, and a benchmark would replace its settings. Name "
            "another collection with --collection."
        )


def _require_official_runs_kept(runs: Runs) -> None:
    """A collection holds one budget for each algorithm and problem."""
    query = "SELECT DISTINCT collection, algorithm, problem, budget FROM runs WHERE collection = ?"
    for *key, budget in runs.warehouse.read(query, [runs.scope]).sort(pl.all()).iter_rows():
        plan = runs.plans.get(tuple(key))
        if plan and plan.budget != budget == plan.problem.budget:
            raise InputError(
                f"The collection {runs.scope!r} holds runs of {plan.algorithm} with the official "
                "budget, and runs with another budget would replace them. Give those a collection "
                f"of their own, as with --collection {runs.scope}-short."
            )


def _state_cost(runs: Runs, rivals: list[str]) -> None:
    missing = [(plan, count) for plan, count in runs.missing() if plan.algorithm in rivals]
    if not missing:
        return
    names = listing(dict.fromkeys(plan.algorithm for plan, _ in missing), most=20)
    announce(f"No runs of {names} are shipped for these problems and this budget.")
    cost, workers = estimate_runs(missing), runs.step.session.workers.count
    announce(
        f"They are made here: {cost.work}, which take about {duration(cost.seconds / workers)} "
        f"with {counted(workers, 'worker')}. --against chooses other rivals."
    )
