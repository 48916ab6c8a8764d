"""Finds what a signature does not say, by short runs on a cheap stand-in function.

The user's own function is never called for this, so none of the budget is lost.
"""

import bisect
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...objective import FloatArray
from ...usercode.runner import watch
from ..callback import python_objective
from ..run import Account
from .calling import BOUNDS_FORMS, SIDE_FORMS, Adapter
from .libraries import MEALPY_MOST_EPOCHS
from .objective import UserObjective
from .readings import Reading
from .roles import Role
from .surroundings import silenced

# In two dimensions, pairs and (lower, upper) have one shape. No usual population has seven members.
_TRIAL_BOX = np.array([(-100.0, 100.0)] * 7)
_TRIAL_BUDGET = 1000
# Some optimisers refuse few iterations, or divide by a tenth of their number.
_TRIAL_ITERATIONS = ((10, 20, 30), (100, 200, 300))
# Where iterations differ in cost, a run that is cut short is better than an unspent budget.
_MARGIN = 1.05


@dataclass(frozen=True)
class Outcome:
    """How a trial went. See `UserObjective`."""

    evaluations: int
    failed: bool
    only_squares: bool


@dataclass(frozen=True)
class StandIn:
    """A cheap, rugged function on a (d, 2) box."""

    bounds: FloatArray

    def __call__(self, points: FloatArray) -> FloatArray:
        lower, upper = self.bounds.T
        offset = (points - lower) / np.where(upper > lower, upper - lower, 1) - 0.37
        return (100 * offset**2 + 2 - np.cos(40 * offset)).sum(axis=1)


class Fit(NamedTuple):
    """What trials find out.

    Attributes:
        reading: The reading's place in its list.
        form: That of `Adapter`, and so is `iterations`.
        matlab_layouts: Whether a MATLAB function's batches had their points as rows or columns.
    """

    reading: int
    form: str
    iterations: int = Adapter.iterations
    matlab_layouts: frozenset[str] = frozenset()


#: Makes a trial with a fit, a box and a budget.
Attempt = Callable[[Fit, FloatArray, int], Outcome]


def certain_fit(readings: Sequence[Reading]) -> Fit | None:
    """Return the only way to call an optimiser, if that needs no trial."""
    fits = _possible_fits(readings)
    return fits[0] if len(fits) == 1 and not readings[0].has(Role.ITERATIONS) else None


def find_fit(
    attempt: Attempt, readings: Sequence[Reading], box: FloatArray, budget: int, is_matlab: bool
) -> Fit:
    """Choose the reading, the form of the bounds and the number of iterations."""
    fits = _possible_fits(readings)
    # Such code is mostly tested with numbers alone, and may take a row for a column in silence.
    if is_matlab and (box == box[0]).all():
        fits.sort(key=lambda fit: fit.form != "a number")
    fit = fits[0] if len(fits) == 1 else _first_that_works(attempt, fits, box, budget)
    reading = readings[fit.reading]
    if not reading.has(Role.ITERATIONS):
        return fit
    iterations = _iterations(lambda n: attempt(fit._replace(iterations=n), box, budget), budget)
    if reading.has(Role.MEALPY_PROBLEM):
        iterations = min(iterations, MEALPY_MOST_EPOCHS)
    return fit._replace(iterations=iterations)


def _possible_fits(readings: Sequence[Reading]) -> list[Fit]:
    return [Fit(place, form) for place, each in enumerate(readings) for form in _forms(each)]


def _forms(reading: Reading) -> list[str]:
    if reading.has(Role.LOWER, Role.UPPER):
        return list(SIDE_FORMS)
    forms = list(BOUNDS_FORMS)
    return forms if reading.has(Role.BOUNDS) and not reading.by_position else forms[:1]


def _first_that_works(attempt: Attempt, fits: Sequence[Fit], box: FloatArray, budget: int) -> Fit:
    """If none works, return the one that got furthest: its error is the one to show."""
    tried = []
    for trial_box in (_TRIAL_BOX, box):  # It may be written for one dimension.
        for fit in fits:
            outcome = attempt(fit, trial_box, min(max(budget, 100), _TRIAL_BUDGET))
            if not outcome.failed and not outcome.only_squares:
                return fit
            tried.append((not outcome.failed, outcome.evaluations, fit))
        if any(worked for worked, _, _ in tried):
            break
    return max(tried, key=lambda each: each[:2])[2]


def _iterations(run: Callable[[int], Outcome], budget: int) -> int:
    """Return the least number of iterations that spends the budget."""
    for sizes in _TRIAL_ITERATIONS:
        counts = []
        for size in sizes:
            outcome = run(size)
            if outcome.failed:
                break
            if outcome.evaluations == budget:
                fewer = range(1, size)
                return 1 + bisect.bisect_left(fewer, budget, key=lambda n: run(n).evaluations)
            counts.append(outcome.evaluations)
        else:
            first, second, last = counts
            if last <= first:
                break
            further = (budget - last) * (sizes[2] - sizes[0]) / (last - first)
            is_regular = last - second == second - first
            return sizes[2] + math.ceil(further if is_regular else _MARGIN * further)
    return budget  # No iteration makes less than one evaluation.


def try_on_stand_in(adapter: Adapter, box: FloatArray, budget: int) -> Outcome:
    """Make one trial."""
    lower, upper = box.T.copy()
    failures: list[BaseException] = []
    objective = python_objective(StandIn(box), len(box), failures)
    account = Account(objective, lower, upper, budget, np.empty(0, np.int64), math.nan)
    f = UserObjective(account, failures)
    watch(f.progress)
    try:
        with silenced(adapter.target, errors_too=True):
            adapter.run(f, seed=0)
    except Exception as error:
        failures.append(error)
    account.run["stopped"] = 1
    if interrupts := [each for each in failures if not isinstance(each, Exception)]:
        raise interrupts[0]
    return Outcome(f.evaluations, bool(failures) or not f.evaluations, f.only_squares)
