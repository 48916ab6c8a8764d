"""`solve`: a function and a budget in, the best point out."""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..references import import_scope, load_function, name_of, portable, reference_to
from .costly import CostlyFunction, Function, here, on_workers
from .evaluation_log import EvaluationLog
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
) -> "OptimizeResult":
    """Minimise a function over a box with `auto`, which chooses and chains our optimisers.

    If `f` raises an exception, or Ctrl-C is pressed, that exception goes on to the caller. Its
    attribute `result` has `x`, `fun` and `nfev` of the run so far.

    Args:
        f: Takes one point, as an array of D numbers, and returns a number. NaN counts as the
            worst value. It may be named as ``file.py:function``.
        bounds: One (low, high) for each coordinate.
        budget: The most evaluations to make. The default is 1,000 D.
        seed: The same seed gives the same run, with any `batch` and `workers`.
        x0: A point to start from. It is evaluated first.
        batch: Whether `f` takes points of shape (n, D), and returns n numbers.
        workers: How many processes evaluate `f`.
        log: A CSV file that gets each evaluation as it is made. The same call resumes from it.
        target: The run ends with the batch in which a value is at or below this.

    Returns:
        The result of `minimize`. `nfev` counts distinct points, since none is evaluated twice.
        `plan` names the plan, and `stages` lists each search: its `method`, `reason`,
        `evaluations` and `best` value.
    """
    function = load_function(f) if isinstance(f, str) else f
    if not callable(function):
        raise InputError(f"The function to minimise must be callable, not {f!r}.")
    if not isinstance(workers, int) or workers < 1:
        raise InputError(f"workers must be a whole number of at least 1, not {workers!r}.")
    dimension = len(checked_box(bounds)[0])
    budget = _DEFAULT_BUDGET_PER_COORDINATE * dimension if budget is None else budget
    batch = batch or hasattr(function, "compiled")  # the problems of our suites take batches
    evaluate = here(function, batch)
    if workers > 1:
        evaluate = on_workers(
            portable(f if isinstance(f, str) else reference_to(f)), batch, workers
        )
    with contextlib.ExitStack() as stack:
        file = EvaluationLog(Path(log).expanduser(), name_of(function), dimension) if log else None
        if file:
            stack.callback(file.close)
        if isinstance(f, str):
            stack.enter_context(import_scope(f))
        costly = CostlyFunction(evaluate, file)
        try:
            result = minimize(costly, bounds, "auto", budget, seed, target=target, x0=x0)
            costly.check_log_is_used()
        except BaseException as error:
            _attach_best(error, costly)
            raise
    result.nfev = len(costly.values)
    return result


def _attach_best(error: BaseException, costly: CostlyFunction) -> None:
    from scipy.optimize import OptimizeResult

    x, value = costly.best()
    message = f"The run was ended by {type(error).__name__}."
    vars(error)["result"] = OptimizeResult(
        x=x, fun=value, nfev=len(costly.values), success=False, message=message
    )
    if x is not None:
        error.add_note(f"The best value so far is {value!r}, at {x.tolist()}.")
