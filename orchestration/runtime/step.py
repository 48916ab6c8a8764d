"""What an asset is given to work with: its settings, the workers and a log."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from .progress import progress_bar
from .session import Session

Task = TypeVar("Task")
Result = TypeVar("Result")
Unit = TypeVar("Unit", bound=Hashable)


@dataclass
class Step:
    """One asset's turn in a run.

    Attributes:
        config: The values that the launch gave for the asset's `Config`.
        log: Dagster's log of the step.
    """

    session: Session
    config: Mapping[str, Any] = field(default_factory=dict)
    log: logging.Logger = field(default_factory=lambda: logging.getLogger("cecatlas"))
    notes: list[str] = field(default_factory=list)

    def note(self, *lines: str) -> None:
        """Tell the user something, in Dagster's log and on the command line."""
        for line in lines:
            self.log.info(line)
        self.notes += lines
        self.session.notes += lines

    def compute(
        self,
        description: str,
        function: Callable[[Task], Result],
        units: Mapping[Unit, Sequence[Task]],
        cost: Callable[[Task], float] = lambda _: 1,
        waits: Callable[[Unit], bool] = lambda _: False,
    ) -> Iterator[tuple[Unit, list[Result]]]:
        """Run each unit's tasks on the workers, and yield its results, in order, once all are in.

        Args:
            description: The progress bar's label.
            function: A pure, module-level function.
            units: The tasks of each unit, which must be picklable.
            cost: A task's share of the work, for the estimate of the time left.
            waits: Whether a unit's tasks only wait for child processes, as those of a user's
                optimiser do. These go first.
        """
        yield from ((unit, []) for unit, tasks in units.items() if not tasks)
        owners = [unit for unit, tasks in units.items() for _ in tasks]
        tasks = [task for unit_tasks in units.values() for task in unit_tasks]
        if not tasks:
            return
        missing, finished = Counter(owners), defaultdict(dict)
        with progress_bar(description, sum(map(cost, tasks)), self.log.info) as advance:
            for index, result in self._map(function, tasks, list(map(waits, owners))):
                unit = owners[index]
                advance(cost(tasks[index]))
                finished[unit][index] = result
                missing[unit] -= 1
                if not missing[unit]:
                    yield unit, [result for _, result in sorted(finished.pop(unit).items())]

    def _map(
        self, function: Callable[[Task], Result], tasks: Sequence[Task], waits: Sequence[bool]
    ) -> Iterator[tuple[int, Result]]:
        for kind in sorted(set(waits), reverse=True):
            indices = [index for index, each in enumerate(waits) if each == kind]
            chosen = (tasks[index] for index in indices)
            for place, result in self.session.workers.map(function, chosen, waits=kind):
                yield indices[place], result
