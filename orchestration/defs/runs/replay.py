"""Making a stored run again, to see whether the user's code still does what it did.

That shows an edited data file, a rebuilt program and an upgraded library, which no hash of a
source does.
"""

import math
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial

import numpy as np

from ....models.units import Key
from ....models.warehouse import Warehouse
from ....transforms.custom import CustomProblem
from ....transforms.objective import FloatArray
from ....transforms.optimizers.apart import Contender, OptimizerFailure
from ....transforms.optimizers.minimization import Run
from ....transforms.suites import find_problem
from ...runtime.step import Step
from .plan import RunPlan
from .work import RunTask

#: A run that takes longer is compared as far as it has come.
PATIENCE_SECONDS = 3.0
# A suite such as CEC 2011 has as many dimensions as problems.
_MOST_DIMENSIONS = 4
# No run gives this record. The real runs will report the failure.
_FAILED = [-math.inf]

_STORED_RUN = """
SELECT problem, run, seed, budget, fe_term IS NOT NULL AS stops, points_hash
FROM runs LEFT JOIN run_diagnostics USING (collection, algorithm, problem, run)
WHERE collection = ? AND algorithm = ? AND list_contains(?, problem)
ORDER BY evaluations DESC, problem, run LIMIT 1
"""
_TRACE = """
SELECT min(value) FROM checkpoints
WHERE collection = ? AND algorithm = ? AND problem = ? AND run = ?
GROUP BY evaluations ORDER BY evaluations
"""


class Verdict(Enum):
    """What a comparison with stored values has shown."""

    SAME = auto()
    CHANGED = auto()
    #: The code does not agree with itself, so the comparison shows nothing.
    RANDOM = auto()


def agree(a: list[float], b: list[float]) -> bool:
    """Whether two records agree as far as both go, apart from rounding."""
    size = min(len(a), len(b))
    return np.allclose(a[:size], b[:size], rtol=1e-12, atol=0, equal_nan=True)


def judge(stored: list[float], now: list[float], again: Callable[[], list[float]]) -> Verdict:
    """Compare two records. If they differ, `again()` must repeat the second."""
    if agree(stored, now):
        return Verdict.SAME
    return Verdict.CHANGED if now is _FAILED or agree(now, again()) else Verdict.RANDOM


def record_of(contender: Contender, run: Run) -> list[float]:
    """Make a run for a few seconds. Give its best values, and its points' hash if it has ended."""
    try:
        (result,) = contender.on_trial().run([replace(run, patience=PATIENCE_SECONDS)])
    except OptimizerFailure:
        return _FAILED
    trace = np.fmin(result.trace, math.inf).tolist()
    if result.get("is_cut"):
        return trace[: np.searchsorted(run.checkpoints, result.nfev, side="right")]
    return [*trace, result.points_hash] if contender.is_own else trace


def changed_optimizers(
    step: Step, plans: Iterable[RunPlan], standing: Collection[Key]
) -> list[str]:
    """Replay a run of each of the user's optimisers in each dimension, and name those that differ.

    The user's own functions may be costly, so runs on them are left to `probes`.
    """
    warehouse, collection = step.session.warehouse, str(step.session.subject)
    own = {plan.algorithm: plan for plan in plans if plan.contender.is_own}
    problems: dict[str, dict[int, list[str]]] = {label: {} for label in own}
    for _, label, key in standing:
        if label in own and (info := find_problem(key)):
            problems[label].setdefault(info.dimension, []).append(key)
    tasks = {
        (label, dimension): [_stored_run(warehouse, collection, own[label], keys)]
        for label, by_dimension in problems.items()
        for dimension, keys in sorted(by_dimension.items())[:_MOST_DIMENSIONS]
    }
    verdicts: dict[str, set[Verdict]] = {}
    for (label, _), (verdict,) in step.compute("Checking stored runs", _replay, tasks, waits=bool):
        verdicts.setdefault(label, set()).add(verdict)
    changed = []
    for label, found in sorted(verdicts.items()):
        if Verdict.RANDOM in found:
            step.note(unchecked(f"{label} does not repeat a run with the same seed"))
        elif Verdict.CHANGED in found:
            step.note(changed_note(f"{label} no longer repeats a stored run"))
            changed.append(label)
    return changed


def has_same_first_values(warehouse: Warehouse, collection: str, plan: RunPlan) -> bool:
    """Replay a run on the user's function up to its first checkpoint, and compare."""
    task, stored = _stored_run(warehouse, collection, plan, [plan.problem.key])
    (run,) = task.runs()
    assert isinstance(plan.problem, CustomProblem)
    f = _FirstPoints(plan.problem, int(run.checkpoints[0]))
    return agree(stored[:1], record_of(plan.contender, replace(run, f=f, target=-math.inf)))


def unchecked(reason: str) -> str:
    return f"{reason}, so its stored results are reused unchecked. --force makes them again."


def changed_note(sign: str) -> str:
    return (
        f"{sign}, though its source is the same. A data file, a program or a library may have "
        "changed, so its results are made again."
    )


@dataclass
class _FirstPoints:
    """A function that pays for its first points only, and then ends the run by its value."""

    problem: CustomProblem
    left: int

    def __call__(self, points: FloatArray) -> FloatArray:
        values, paid = np.full(len(points), -math.inf), points[: self.left]
        if len(paid):
            values[: len(paid)] = self.problem(paid)
        self.left -= len(paid)
        return values


def _stored_run(
    warehouse: Warehouse, collection: str, plan: RunPlan, problems: list[str]
) -> tuple[RunTask, list[float]]:
    """Return the longest stored run of a plan's optimiser on some problems, with its record."""
    unit = [collection, plan.algorithm]
    with warehouse.reading():
        key, run, seed, budget, stops, points = warehouse.read(_STORED_RUN, [*unit, problems]).row(
            0
        )
        trace = warehouse.read(_TRACE, [*unit, key, run]).to_series().to_list()
    task = RunTask(plan.contender, find_problem(key) or plan.problem, budget, stops, {run: seed})
    return task, trace if points is None else [*trace, points]


def _replay(stored: tuple[RunTask, list[float]]) -> Verdict:
    task, record = stored
    again = partial(record_of, task.contender, *task.runs())
    return judge(record, again(), again)
