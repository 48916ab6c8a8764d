"""One run of any optimiser on any function."""

import contextlib
import math
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import InputError
from ..objective import CompiledObjective, FloatArray
from .boxes import as_pairs
from .callback import interruptible, python_objective
from .counted import CountedObjective, RunEnded
from .jit import IntArray
from .record import Algorithm
from .registry import algorithm, option_table
from .rng import new_rng
from .run import Account
from .user import UserAlgorithm

if TYPE_CHECKING:
    from scipy.optimize import OptimizeResult

_LARGEST_COUNT = 2**53


@dataclass(frozen=True)
class Run:
    """All that decides a run, apart from the optimiser. See `minimize`.

    Attributes:
        checkpoints: Distinct and ascending.
        patience: Seconds after which the run is cut short, once it has passed a checkpoint. The
            result then has `is_cut`.
        clips: Whether a point outside the box is moved onto its side.
        name: How a message names the function.
    """

    f: Callable[[FloatArray], Any]
    lower: FloatArray
    upper: FloatArray
    budget: int
    seed: int
    checkpoints: IntArray
    target: float | None = None
    start: FloatArray | None = None
    patience: float | None = None
    clips: bool = True
    name: str = ""

    @classmethod
    def on(
        cls, f: Any, name: str, budget: int, seed: int, checkpoints: Iterable[int] = (), **rest: Any
    ) -> "Run":
        """Describe a run on a problem that has `bounds`."""
        lower, upper = np.array(f.bounds, np.float64).T.copy()
        marks = np.unique(np.asarray(checkpoints, np.int64))
        return cls(f, lower, upper, budget, seed, marks, name=name, **rest)


def minimize(
    f: Callable[[FloatArray], Any],
    bounds: Any,
    method: Any = "HARD-DE",
    budget: int | None = None,
    seed: int = 0,
    *,
    options: Mapping[str, Any] | None = None,
    checkpoints: Iterable[int] = (),
    target: float | None = None,
    x0: Any = None,
) -> "OptimizeResult":
    """Minimise a function over a box.

    Example:
        >>> result = minimize(lambda x: (x**2).sum(axis=1), [(-5, 5)] * 3, budget=10_000, seed=1)
        >>> result.fun < 1e-8
        True

    Args:
        f: Maps points (n, d) to values (n,). A function of one point is called point by point.
            NaN counts as worst, and what it raises reaches the caller. If its ``compiled()``
            method returns a `CompiledObjective`, that is called.
        bounds: One (low, high) per coordinate, or SciPy's `Bounds`. No point outside them is
            evaluated.
        method: A name in `ALGORITHMS`, ``module:function``, ``file.py:function``, ``file.m``,
            ``program:./file``, or your own function, class or object, such as
            ``mine(f, bounds, budget, rng, **options)``. Other signatures are read by their
            parameters' names.
        budget: The most points to evaluate; 10,000 d by default.
        seed: The same seed gives the same run.
        options: Values for the method's parameters.
        checkpoints: Numbers of evaluations at which to note the best value.
        target: The run ends with the batch in which a value is at or below this.
        x0: A point for `auto` to start from. Other methods take none.

    Returns:
        SciPy's result. `x` and `fun` are the best point evaluated (the first on a tie) and its
        value, and `nfev` is the number of points evaluated. `trace` has the best value after
        each checkpoint's number of evaluations, or `fun` if the run had ended by then.
        `solved_at` is the evaluation that first reached the target, or None. `success` is false
        only if every value was NaN. For your own optimiser, `reading` says how it was called,
        and `cautions` lists what looked wrong. For `auto`, `plan` and `stages` say what it ran.
    """
    if not callable(f):
        raise InputError(f"The function to minimise must be callable, not {f!r}.")
    record = algorithm(method)
    record.resolve(option_table(options))
    lower, upper = checked_box(bounds)
    budget = whole_number(
        "budget", 10_000 * len(lower) if budget is None else budget, 1, _LARGEST_COUNT
    )
    seed = whole_number("seed", seed, 0, 2**64 - 1)
    if not isinstance(checkpoints, Iterable):
        raise InputError(f"checkpoints must be a list of evaluation counts, not {checkpoints!r}.")
    marks = [whole_number("Each checkpoint", mark, 1, _LARGEST_COUNT) for mark in checkpoints]
    distinct, places = np.unique(np.array(marks, np.int64), return_inverse=True)
    if target is not None and (not isinstance(target, Real) or math.isnan(target)):
        raise InputError(f"target must be a number or None, not {target!r}.")

    if x0 is not None and not record.is_schedule:
        raise InputError(f"{record.name} takes no x0. Only auto starts from a given point.")
    start = None if x0 is None else checked_start(x0, lower, upper)

    run = Run(f, lower, upper, budget, seed, distinct, target, start)
    result = make_run(record, option_table(options), run)
    result.trace = result.trace[places]
    return result


def make_run(record: Algorithm, options: Mapping[str, Any], run: Run) -> "OptimizeResult":
    """Do the work of `minimize`, on arguments that have been checked."""
    failures: list[BaseException] = []
    objective, seed = _objective(run.f, run.lower, failures), run.seed
    goal = math.nan if run.target is None else float(run.target)
    account = Account(objective, run.lower, run.upper, run.budget, run.checkpoints, goal)
    if not run.clips:
        account.run["floor"], account.run["ceiling"] = -math.inf, math.inf
    details, values = {}, {} if isinstance(record, UserAlgorithm) else record.resolve(options)
    ended, cut = threading.Event(), threading.Event()
    if run.patience:
        threading.Thread(target=_cut_short, args=(account, run.patience, ended, cut)).start()
    try:
        if isinstance(record, UserAlgorithm):
            details = record.run(account, failures, seed, options)
        elif record.is_schedule:
            details = record.search(account, seed, run.start, **values)
        elif record.implementation == "cecatlas":
            _search_compiled(record, account, seed, values)
        else:
            _search_in_python(record, account, seed, values, failures)
    finally:
        ended.set()
        if failures:  # the first cause, whatever the optimiser made of it
            raise failures[0]
    if cut.is_set():
        return _result(account, details | {"is_cut": True})
    _check_ending(record, account)
    return _result(account, details)


def _cut_short(
    account: Account, seconds: float, ended: threading.Event, cut: threading.Event
) -> None:
    while not ended.wait(seconds):
        if account.run["checkpoints_passed"] and not account.run["stopped"]:
            cut.set()
            account.run["stopped"] = 1


def whole_number(label: str, value: Any, low: int, high: int) -> int:
    whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if not whole or isinstance(value, bool) or not low <= int(value) <= high:
        raise InputError(f"{label} must be a whole number from {low} to {high:,}, not {value!r}.")
    return int(value)


def checked_box(bounds: Any) -> tuple[FloatArray, FloatArray]:
    box = as_pairs(bounds)
    return box[:, 0].copy(), box[:, 1].copy()


def checked_start(x0: Any, lower: FloatArray, upper: FloatArray) -> FloatArray:
    try:
        start = np.array(x0, np.float64).reshape(len(lower))
    except (TypeError, ValueError):
        raise InputError(f"x0 must be {len(lower)} numbers, not {x0!r}.") from None
    if len(outside := np.flatnonzero(~((lower <= start) & (start <= upper)))):
        j = outside[0]
        raise InputError(f"x0[{j}] is {start[j]}, outside its bounds ({lower[j]}, {upper[j]}).")
    return start


def _objective(f: Any, lower: FloatArray, failures: list[BaseException]) -> CompiledObjective:
    offer = getattr(f, "compiled", None)
    compiled = offer() if callable(offer) else None
    if isinstance(compiled, CompiledObjective):
        return interruptible(compiled, failures)
    return python_objective(f, len(lower), failures)


def _search_compiled(
    record: Algorithm, account: Account, seed: int, values: dict[str, Any]
) -> None:
    arguments = {
        name: record.settings[name].choices.index(value) if isinstance(value, str) else value
        for name, value in values.items()
    }
    record.search(account.run, new_rng(seed), account.lower, account.upper, **arguments)


def _search_in_python(
    record: Algorithm,
    account: Account,
    seed: int,
    values: dict[str, Any],
    failures: list[BaseException],
) -> None:
    bounds, budget = np.column_stack([account.lower, account.upper]), int(account.run["budget"])
    with contextlib.suppress(RunEnded):
        f = CountedObjective(account, failures)
        record.search(f, bounds, budget, np.random.default_rng(seed), **values)


def _check_ending(record: Algorithm, account: Account) -> None:
    run = account.run
    if run["stopped"] and not run["solved_at"] and run["evaluations"] < run["budget"]:
        raise InputError(
            f"The compiled function refused points of dimension {len(account.lower)}. "
            "Give one (low, high) for each of its coordinates."
        )
    if run["evaluations"] == 0:
        raise InputError(f"{record.name} evaluated no point. It must call the f that it is given.")
    run["stopped"] = 1  # an optimiser that kept f must not change the result


def _result(account: Account, details: dict[str, Any]) -> "OptimizeResult":
    from scipy.optimize import OptimizeResult

    run = account.run
    best, evaluations = float(run["best"]), int(run["evaluations"])
    account.trace[run["checkpoints_passed"] :] = best
    if math.isnan(best):
        message = "The function returned NaN at every point."
    elif run["solved_at"]:
        message = "The target was reached."
    elif evaluations == run["budget"]:
        message = "The budget was spent."
    else:
        message = "The optimiser stopped before the budget was spent."
    return OptimizeResult(
        x=account.best_point,
        fun=best,
        nfev=evaluations,
        trace=account.trace,
        solved_at=int(run["solved_at"]) or None,
        success=not math.isnan(best),
        message=message,
        **details,
    )
