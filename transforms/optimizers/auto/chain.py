"""One run made of stages. Each stage has a budget of its own, by which its optimiser plans."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...objective import FloatArray
from ..cube import HALF_SIDE
from ..run import Account, Run


@dataclass
class Stage:
    """What one optimiser did within a run.

    Attributes:
        reason: Why it was chosen.
        best: The lowest value that it found; infinite if there was none.
    """

    method: str
    reason: str
    evaluations: int = 0
    best: float = math.inf


class Chain:
    """Runs stages, and adds what they find to the whole run's account."""

    def __init__(self, account: Account) -> None:
        self.account, self.stages = account, list[Stage]()
        lower, upper = account.lower, account.upper
        self.free = np.flatnonzero(lower < upper) if (lower < upper).any() else np.array([0])
        self.centre, self.half = (lower + upper)[self.free] / 2, (upper - lower)[self.free] / 2
        self.dimension, self.budget = len(self.free), int(account.run["budget"])

    @property
    def left(self) -> int:
        """The evaluations that remain; none once the run has ended."""
        run = self.account.run
        return 0 if run["stopped"] else self.budget - int(run["evaluations"])

    @property
    def best_in_cube(self) -> FloatArray:
        return self.in_cube(self.account.best_point)

    def in_cube(self, point: FloatArray) -> FloatArray:
        """A point of the box, with each side that has a width scaled to ±`HALF_SIDE`."""
        with np.errstate(invalid="ignore", divide="ignore"):
            shares = np.nan_to_num((point[self.free] - self.centre) / self.half)
        return HALF_SIDE * shares.clip(-1, 1)

    def begin(self, method: str, reason: str) -> Stage:
        self.stages.append(Stage(method, reason))
        return self.stages[-1]

    def spend(self, most: float, search: Callable[[Run], object]) -> Account:
        """Let a search make at most so many evaluations, as part of the present stage."""
        whole, run = self.account, self.account.run
        spent, passed = int(run["evaluations"]), int(run["checkpoints_passed"])
        marks, budget = (
            np.subtract(whole.checkpoints[passed:], spent),
            min(self.left, max(1, int(most))),
        )
        part = Account(whole.objective, whole.lower, whole.upper, budget, marks, run["target"])
        if budget:
            search(part.run)
            self._add(part, budget)
        return part

    def _add(self, part: Account, budget: int) -> None:
        whole, run, own = self.account, self.account.run, part.run
        passed, count = int(run["checkpoints_passed"]), int(own["checkpoints_passed"])
        whole.trace[passed : passed + count] = np.fmin(part.trace[:count], run["best"])
        run["checkpoints_passed"] += count
        if own["evaluations"] and (own["best"] < run["best"] or math.isnan(run["best"])):
            run["best"], whole.best_point[:] = own["best"], part.best_point
        run["solved_at"] = own["solved_at"] and run["evaluations"] + own["solved_at"]
        run["evaluations"] += own["evaluations"]
        has_failed = own["stopped"] and own["evaluations"] < budget
        run["stopped"] = has_failed or own["solved_at"] > 0 or run["evaluations"] == self.budget
        stage = self.stages[-1]
        stage.evaluations += int(own["evaluations"])
        stage.best = float(np.fmin(stage.best, own["best"]))
