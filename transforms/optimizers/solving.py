"""`solve`: a function and a budget in, the best point out."""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..usercode.names import name_of
from ..usercode.processes import WaitingThreads, release_children
from ..usercode.references import freeze, freeze_object, load_function, renew
from .costly import CostlyFunction
from .evaluation_log import EvaluationLog
from .evaluators import Function, InChildren, in_this_process
from .minimization import checked_box, minimize

if TYPE_CHECKING:
    from scipy.optimize import OptimizeResult

_DEFAULT_BUDGET_PER_COORDINATE = 1000


def solve(
    f: Function | str,
    bounds: Any,
    budget: int | None = None,
    seed: int = 0,
    *,
    x0: Any = None,
    batch: bool = False,
    workers: int = 1,
    log: str | Path | None = None,
    target: float | None = None,
    noisy: bool = False,
) -> "OptimizeResult":
    """Minimise a function over a box with `auto`, which chooses and chains our optimisers.

    If `f` raises an exception, or Ctrl-C is pressed, that exception goes on to the caller. Its
    attribute `result` has `x`, `fun` and `nfev` of the run so far.

    Args:
        f: Takes one point, as an array of D numbers, and returns a number. NaN counts as the
            worst value. It may be named as ``file.py:function``. A parameter `evaluation` gets
            the number of the evaluation, from 1.
        bounds: One (low, high) for each coordinate.
        budget: The most evaluations to make. The default is 1,000 D.
        seed: The same seed gives the same run, with any `batch` and `workers`.
        x0: A point to start from. It is evaluated first.
        batch: Whether `f` takes points of shape (n, D), and returns n numbers.
        workers: How many processes evaluate `f`. One that keeps state between calls is refused.
        log: A CSV file that gets each evaluation as it is made. The same call resumes from it,
            once `f` has repeated its best value.
        target: The run ends with the batch in which a value is at or below this.
        noisy: Whether `f` may give another value at the same point. A log is then resumed
            unchecked, and workers may draw noise from the global generators.

    Returns:
        The result of `minimize`. `nfev` counts distinct points, since none is evaluated twice,
        and `from_log` those of them whose values came from the log.
        `plan` names the plan, and `stages` lists each search: its `method`, `reason`,
        `evaluations` and `best` value.
    """
    if isinstance(f, str):
        renew()
    function, modules = load_function(f) if isinstance(f, str) else (f, contextlib.nullcontext())
    if not callable(function):
        raise InputError(f"The function to minimise must be callable, not {f!r}.")
    if not isinstance(workers, int) or workers < 1:
        raise InputError(f"workers must be a whole number of at least 1, not {workers!r}.")
    dimension = len(checked_box(bounds)[0])
    budget = _DEFAULT_BUDGET_PER_COORDINATE * dimension if budget is None else budget
    batch = batch or hasattr(function, "compiled")  # the problems of our suites take batches
    with contextlib.ExitStack() as stack:
        file = (
            EvaluationLog(Path(log).expanduser().absolute(), name_of(function), dimension)
            if log
            else None
        )
        if file:
            stack.callback(file.close)
        if workers > 1:
            frozen = freeze(f) if isinstance(f, str) else freeze_object(f)
            stack.callback(release_children)
            threads = stack.enter_context(WaitingThreads(workers))
            evaluate = InChildren(frozen, batch, workers, noisy, threads)
        else:
            evaluate = in_this_process(function, batch)
        stack.enter_context(modules)
        costly = CostlyFunction(evaluate, file, noisy)
        try:
            result = minimize(costly, bounds, "auto", budget, seed, target=target, x0=x0)
            costly.check_log()
        except BaseException as error:
            _attach_best(error, costly)
            raise
    result.nfev, result.from_log = len(costly.values), costly.from_log
    return result


def _attach_best(error: BaseException, costly: CostlyFunction) -> None:
    from scipy.optimize import OptimizeResult

    x, value = costly.best()
    message = f"The run was ended by {type(error).__name__}."
    vars(error)["result"] = OptimizeResult(
        x=x,
        fun=value,
        nfev=len(costly.values),
        from_log=costly.from_log,
        success=False,
        message=message,
    )
    if x is not None:
        error.add_note(f"The best value so far is {value!r}, at {x.tolist()}.")
