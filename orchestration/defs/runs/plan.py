"""The runs that a study's `[algorithms]` section stands for, and which of them are missing."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

from ....models.units import Key, fingerprint
from ....transforms.custom import CustomProblem
from ....transforms.optimizers import algorithm
from ....transforms.optimizers.user import UserAlgorithm
from ....transforms.sampling import derive_seed
from ...study.sections import Study, StudyProblem
from ...study.variants import Entry, method_name
from ..landscapes.plan import problem_version
from .work import RunTask

#: Raised whenever the same settings would give other seeds or checkpoints.
VERSION = 1
_EVALUATIONS_PER_TASK = 1_000_000
_PYTHON_EVALUATIONS_PER_TASK = 50_000


class Optimizer(NamedTuple):
    """What a label stands for. The names are those of the columns in `runs`."""

    method: str
    algorithm_version: int
    options: str


@dataclass(frozen=True)
class Method:
    """An entry's optimiser, with all that decides its runs on any problem."""

    entry: Entry
    reference: str
    definition: tuple[object, ...]
    optimizer: Optimizer
    calls_python: bool

    @classmethod
    def of(cls, study: Study, entry: Entry) -> Self:
        reference = study.locate(entry.algorithm)
        record = algorithm(reference)
        if isinstance(record, UserAlgorithm):
            options = record.described_options(entry.options)
        else:
            options = repr(sorted(record.resolve(entry.options).items()))
        # A label may be given to another optimiser of the same version.
        behind_label = [] if entry.label == entry.algorithm else [entry.algorithm]
        defaults = {name: repr(value) for name, value in record.parameters.items()}
        given = {k: value for k, value in entry.options.items() if repr(value) != defaults.get(k)}
        parameters = json.dumps(given, sort_keys=True, default=repr)
        return cls(
            entry,
            reference,
            (record.version, options, *behind_label),
            Optimizer(method_name(entry.algorithm), int(record.version), parameters),
            isinstance(record, UserAlgorithm),
        )


@dataclass(frozen=True)
class RunPlan:
    """One algorithm's runs on one problem.

    Attributes:
        conditions: The problem's version, the budget and the rule for stopping.
        method_definition: The `definition` of its `Method`.
        calls_python: Whether the optimiser or the function is the user's.
    """

    algorithm: str
    method: str
    options: dict[str, Any]
    problem: StudyProblem
    budget: int
    stop_when_solved: bool
    runs: int
    seed: int
    conditions: tuple[object, ...]
    method_definition: tuple[object, ...]
    optimizer: Optimizer
    calls_python: bool

    @classmethod
    def of(cls, study: Study) -> dict[Key, Self]:
        """Return the study's plans by (collection, algorithm, problem)."""
        section = study.algorithms
        if section is None:
            return {}
        methods = [Method.of(study, entry) for entry in section.entries()]
        plans = {}
        for problem in study.problems(section):
            budget, stop = section.budget_for(problem), section.stop_when_solved
            conditions = problem_version(problem), budget, stop
            for method in methods:
                plans[study.name, method.entry.label, problem.key] = cls(
                    method.entry.label,
                    method.reference,
                    method.entry.options,
                    problem,
                    budget,
                    stop,
                    section.runs,
                    study.seed,
                    conditions,
                    method.definition,
                    method.optimizer,
                    method.calls_python or isinstance(problem, CustomProblem),
                )
        return plans

    @cached_property
    def definition(self) -> str:
        """A hash of all that decides a single run. Raising the number of runs leaves it alone."""
        return self.definition_with(self.seed)

    def definition_with(self, seed: int) -> str:
        """The definition that it would have in a study with this seed."""
        return fingerprint((VERSION, seed, *self.conditions), *self.method_definition)

    @property
    def origin(self) -> dict[str, Any]:
        """The columns of `runs` that say what made them."""
        return {"source_hash": self.definition, "study_seed": self.seed} | self.optimizer._asdict()

    @property
    def fingerprint(self) -> str:
        return f"{self.definition}:{self.runs}"

    def stored_runs(self, stored: str | None) -> int:
        """Count the runs that a unit with the stored fingerprint holds under this definition."""
        definition, _, runs = (stored or "").partition(":")
        return int(runs) if definition == self.definition else 0

    def tasks(self, done: int, pooled: int = 0) -> list[RunTask]:
        """Split the runs after the first `done` into tasks. Their numbers follow the `pooled`."""
        evaluations = _PYTHON_EVALUATIONS_PER_TASK if self.calls_python else _EVALUATIONS_PER_TASK
        size = max(1, evaluations // self.budget)
        numbers = range(done + 1, self.runs + 1)
        starts = range(0, len(numbers), size)
        return [self._task(numbers[start : start + size], pooled) for start in starts]

    def _task(self, numbers: range, pooled: int) -> RunTask:
        unit = self.seed, "run", self.algorithm, self.problem.key
        seeds = {pooled + n: derive_seed(*unit, n) for n in numbers}
        return RunTask(
            self.method, self.options, self.problem, self.budget, self.stop_when_solved, seeds
        )
