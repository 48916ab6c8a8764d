"""The account of one run. Every evaluation of every optimiser passes through `_record`."""

import ctypes
import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from ..objective import CompiledObjective, FloatArray
from .jit import IntArray, doubles_at, inlined, intrinsic, kernel, operator
from .vectorise import positions, total, vectorised, where

#: What optimisers see in place of infinity. Differences and sums of such values stay finite.
HUGE = 1e300
#: What they see in place of NaN, and for a point that came after the run's end.
WORST = 2e300

#: A record of `_FIELDS`, which compiled code receives by reference.
Run = Any
_FIELDS = np.dtype(
    [
        ("budget", np.int64),
        ("evaluations", np.int64),
        ("stopped", np.int64),
        ("solved_at", np.int64),  # 0 until the target is reached
        ("target", np.float64),  # NaN for none
        ("best", np.float64),
        ("checkpoint_count", np.int64),
        ("checkpoints_passed", np.int64),
        ("lanes", np.int64),  # see `CompiledObjective`
        ("floor", np.float64),  # the highest lower bound
        ("ceiling", np.float64),  # the lowest upper bound
        # Addresses: one pointer is far cheaper to compile and to pass than a tuple of arrays.
        ("function", np.int64),
        ("data", np.int64),
        ("lower", np.int64),
        ("upper", np.int64),
        ("best_point", np.int64),
        ("checkpoints", np.int64),
        ("trace", np.int64),
    ]
)


class Account:
    """Owns a `Run` record and everything that it points to. `checkpoints` must be sorted."""

    FIELDS = _FIELDS

    def __init__(
        self,
        objective: CompiledObjective,
        lower: FloatArray,
        upper: FloatArray,
        budget: int,
        checkpoints: IntArray,
        target: float,
    ) -> None:
        self.objective = objective
        self.lower = lower
        self.upper = upper
        self.best_point = np.full(len(lower), np.nan)
        self.checkpoints = checkpoints.astype(np.float64)
        self.trace = np.empty(len(checkpoints))
        records = np.zeros(1, _FIELDS)
        self.run: Run = records[0]
        self.address = records.ctypes.data
        self.run["budget"] = budget
        self.run["target"] = target
        self.run["best"] = np.nan
        self.run["checkpoint_count"] = len(checkpoints)
        self.run["lanes"] = objective.lanes
        self.run["floor"], self.run["ceiling"] = lower.max(), upper.min()
        self.run["function"] = ctypes.cast(objective.function, ctypes.c_void_p).value
        self.run["data"] = objective.data
        for name in ("lower", "upper", "best_point", "checkpoints", "trace"):
            self.run[name] = getattr(self, name).ctypes.data


@intrinsic
def call_address(_context: Any, address: Any, arguments: Any) -> Any:
    """Call the C function at `address` with a tuple of word-sized arguments, for an integer."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        words = [builder.extract_value(values[1], k) for k in range(len(arguments))]
        prototype = ir.FunctionType(ir.IntType(64), [word.type for word in words])
        return builder.call(builder.inttoptr(values[0], prototype.as_pointer()), words)

    return types.int64(address, arguments), generate


@operator
def running(run: Run) -> bool:
    """False once the budget is spent, the target is reached or the function has failed."""
    return run.stopped == 0


@operator
def progress(run: Run) -> float:
    """The share of the budget that is spent."""
    return run.evaluations / run.budget


@vectorised
def _clip(x: FloatArray, lower: FloatArray, upper: FloatArray) -> None:
    raised = where(x >= lower, x, lower)  # NaN too
    x[:] = where(raised <= upper, raised, upper)


@vectorised
def count_beyond(points: FloatArray, n: int, floor: float, ceiling: float) -> int:
    """How many of the first n coordinates, row after row, are not from `floor` to `ceiling`.

    Most boxes are cubes, and then one such pass spares a look at each row.
    """
    return total(where((points >= floor) & (points <= ceiling), 0, 1))


@operator
def compute(run: Run, points: FloatArray, values: FloatArray, n: int) -> int:
    """Call the function on as many of the first n rows as the run allows, and return how many.

    The rows are first clipped to the box in place, so that no rounding error leaves it. Nothing
    is counted yet: only `count`, `evaluate` and `accept_row` give values that may be used.
    """
    if n > run.budget - run.evaluations:
        n = run.budget - run.evaluations
    if run.stopped or n == 0:
        return 0
    lower, upper = doubles_at(run.lower), doubles_at(run.upper)
    for i in range(n if count_beyond(points, n * points.shape[1], run.floor, run.ceiling) else 0):
        _clip(points[i], lower, upper)
    arguments = (points.ctypes.data, n, points.shape[1], values.ctypes.data, run.data)
    if call_address(run.function, arguments) != 0:
        run.stopped = 1
        return 0
    return n


@vectorised
def _keep(point: FloatArray, best_point: FloatArray) -> None:
    best_point[:] = point


@operator
def _record(run: Run, points: FloatArray, values: FloatArray, first: int, end: int) -> None:
    """Count the computed rows from `first` up to `end`."""
    checkpoints, trace = doubles_at(run.checkpoints), doubles_at(run.trace)
    best, before = run.best, run.evaluations - first
    while first < end:
        k, stop = run.checkpoints_passed, end
        passing = k < run.checkpoint_count and checkpoints[k] <= before + end
        if passing:
            stop = int(checkpoints[k]) - before
        for i in range(np.uint64(first), np.uint64(stop)):
            if not values[i] >= best and (values[i] < best or math.isnan(best)):
                best = values[i]
                _keep(points[i], doubles_at(run.best_point))
                if best <= run.target and run.solved_at == 0:
                    run.solved_at = before + np.int64(i) + 1
        if passing:
            trace[k], run.checkpoints_passed = best, k + 1
        first = stop
    run.best, run.evaluations = best, before + end
    if run.evaluations == run.budget or run.solved_at:
        run.stopped = 1


@inlined
def count(run: Run, points: FloatArray, values: FloatArray, n: int) -> int:
    """Evaluate and record as many of the first n rows as the run allows, and return how many."""
    n = compute(run, points, values, n)
    _record(run, points, values, 0, n)
    return n


@vectorised
def _make_finite(values: FloatArray, n: int, done: int) -> None:
    limited = where(values > HUGE, HUGE, where(values < -HUGE, -HUGE, values))
    values[:] = where((positions(values) < done) & (values == values), limited, WORST)


@operator
def evaluate(run: Run, points: FloatArray, values: FloatArray, n: int) -> None:
    """Set ``values[:n]`` to finite values for ``points[:n]``; see `HUGE` and `WORST`.

    Both arrays must be C-contiguous.
    """
    _make_finite(values, n, count(run, points, values, n))


@inlined
def accept_row(run: Run, points: FloatArray, values: FloatArray, i: int) -> float:
    """Count row i of what `compute` gave, as if it were evaluated now, and return its value.

    An optimiser that updates after each point can so compute up to ``run.lanes`` points together,
    and discard those that an update has made wrong. The run is the same for any number of lanes.
    """
    if run.stopped:
        values[i] = WORST
        return WORST
    _record(run, points, values, i, i + 1)
    if not abs(values[i]) <= HUGE:
        values[i] = WORST if math.isnan(values[i]) else math.copysign(HUGE, values[i])
    return values[i]


@inlined
def evaluate_row(run: Run, points: FloatArray, values: FloatArray, i: int) -> float:
    """Evaluate ``points[i]`` alone, store its value in ``values[i]`` and return it."""
    evaluate(run, points[i:], values[i:], 1)
    return values[i]


@kernel
def count_batch(run: Run, points: FloatArray, values: FloatArray) -> int:
    """`count` for callers in Python."""
    return count(run, points, values, len(points))
