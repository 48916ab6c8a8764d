"""The runs that a study's `[algorithms]` section stands for, and which of them are missing."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

from ....models.units import Key, fingerprint
from ....transforms.custom import CustomProblem
from ....transforms.optimizers.apart import Contender
from ....transforms.sampling import derive_seed
from ....transforms.usercode.names import short_name
from ...study.sections import Study, StudyProblem
from ...study.variants import Entry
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

    contender: Contender
    definition: tuple[object, ...]
    optimizer: Optimizer

    @classmethod
    def of(cls, study: Study, entry: Entry) -> Self:
        contender = study.contender(entry)
        described = contender.describe()
        # A label may be given to another optimiser of the same version.
        behind_label = [] if entry.label == entry.algorithm else [entry.algorithm]
        return cls(
            contender,
            (described.version, described.definition, *behind_label),
            Optimizer(short_name(entry.algorithm), described.version, described.changed_options),
        )


@dataclass(frozen=True)
class RunPlan:
    """One algorithm's runs on one problem.

    Attributes:
        conditions: The problem's version, the budget and the rule for stopping.
        method_definition: The `definition` of its `Method`.
    """

    contender: Contender
    problem: StudyProblem
    budget: int
    stop_when_solved: bool
    runs: int
    seed: int
    conditions: tuple[object, ...]
    method_definition: tuple[object, ...]
    optimizer: Optimizer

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
                plans[study.name, method.contender.label, problem.key] = cls(
                    method.contender,
                    problem,
                    budget,
                    stop,
                    section.runs,
                    study.seed,
                    conditions,
                    method.definition,
                    method.optimizer,
                )
        return plans

    @property
    def algorithm(self) -> str:
        return self.contender.label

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
        calls_python = self.contender.is_own or isinstance(self.problem, CustomProblem)
        evaluations = _PYTHON_EVALUATIONS_PER_TASK if calls_python else _EVALUATIONS_PER_TASK
        size = max(1, evaluations // self.budget)
        numbers = range(done + 1, self.runs + 1)
        starts = range(0, len(numbers), size)
        return [self._task(numbers[start : start + size], pooled) for start in starts]

    def _task(self, numbers: range, pooled: int) -> RunTask:
        unit = self.seed, "run", self.algorithm, self.problem.key
        seeds = {pooled + n: derive_seed(*unit, n) for n in numbers}
        return RunTask(self.contender, self.problem, self.budget, self.stop_when_solved, seeds)
