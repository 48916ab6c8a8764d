"""Making a benchmark's runs, after saying what they are."""

from typing import NamedTuple

import polars as pl

from ....models.units import forcing
from ....models.warehouse import Warehouse
from ....transforms.errors import InputError
from ....transforms.wording import counted, listing
from ...defs.graph import in_groups
from ...defs.launch import launch
from ...defs.rankings.assets import PROMPT
from ...defs.runs.assets import Runs
from ...defs.runs.entries import EntriesFailed
from ...defs.runs.estimate import estimate_runs
from ...defs.runs.ownership import require_own_name
from ...defs.runs.plan import RunPlan
from ...runtime.progress import announce, duration
from ...runtime.session import Session
from ...runtime.step import Step
from ..removing import keeps_stored_runs
from .request import Benchmark


class Outcome(NamedTuple):
    """The benchmark less the optimisers that failed, the notes on its runs, and the failures."""

    benchmark: Benchmark
    notes: list[str]
    failures: list[str]


def run_benchmark(session: Session, benchmark: Benchmark, force: bool) -> Outcome:
    """Make the runs that the collection lacks, or with `force` all that are asked for."""
    settings = f"seed {benchmark.study.seed}, budget {benchmark.section.budget}"
    session.command = f"benchmark {listing(benchmark.own)} ({settings})"
    _require_no_other_study(session.warehouse, benchmark.study.name)
    require_own_name(session)
    _require_official_runs_kept(Runs(Step(session)))
    if force:
        _force(session, benchmark)
    runs = Runs(Step(session))
    _state_cost(runs, benchmark.rivals_to_run)
    benchmark, failures = _launch_until_none_fails(session, benchmark)
    # The collection's own ranks also cover earlier benchmarks, so their notes would mislead.
    notes = [note for note in session.notes if not note.startswith(f"{session.subject}: ")]
    if pooled := sum(runs.held.pooled.values()):
        notes.append(
            f"The collection keeps {counted(pooled, 'run')} with other seeds. They are left out "
            f"here, and `cecatlas compare {session.subject}` pools them with these."
        )
    # Each launch has counted its runs, and the last one's count covers them all.
    counts = [note for note in notes if note.startswith("Runs: ")]
    return Outcome(benchmark, [note for note in notes if note not in counts[:-1]], failures)


def _launch_until_none_fails(session: Session, benchmark: Benchmark) -> tuple[Benchmark, list[str]]:
    failures = []
    while True:
        try:
            launch(session, {*in_groups("catalog", "algorithms"), *PROMPT})
            return benchmark, failures
        except EntriesFailed as error:
            failures += error.messages.values()
            benchmark = benchmark.without(error.messages)
            if not benchmark.own:
                raise InputError("\n".join(failures)) from None
            session.study = session.given_study = benchmark.study
            session.started = session.forced = False


def _force(session: Session, benchmark: Benchmark) -> None:
    """The collection's other entries and problems are left alone."""
    asked = RunPlan.of(benchmark.study).keys()
    units = {"runs": asked, "centre_bias": {key[:2] for key in asked}}
    session.forced, warehouse = True, session.warehouse
    warehouse.write(
        forcing(warehouse, [benchmark.study.name], lambda stage, key: key in units.get(stage, ()))
    )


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
