"""The function that a user's optimiser receives."""

import math
import mmap
import os
import sys
import threading
import time
import zlib
from collections.abc import Callable
from contextvars import copy_context
from functools import cache, cached_property
from pickle import PicklingError
from types import SimpleNamespace
from typing import Any

import numpy as np
from greenlet import getcurrent, greenlet

from ...errors import InputError
from ...objective import FloatArray
from ...usercode.lines import calling_line
from ..callback import interruptible, python_objective
from ..counted import CountedObjective, RunEnded
from ..run import Account
from .single_point import ENDED, count_point

# An optimiser that catches the run's end, but does count its evaluations, ends within this many
# calls plus a budget.
_CALLS_AFTER_END = 10_000
_CUBE_HALF_WIDTH = 100.0
_ARRAY, _DOUBLE = np.ndarray, np.dtype(np.float64)
_OTHER_PROCESS = (
    "The optimiser calls f from another process, where evaluations cannot be counted. Give f the "
    "whole batch instead: runs are spread over the cores already."
)
# Collecting one of these would resume it.
_abandoned: list[greenlet] = []
# Asking the system at each call would take a tenth of its time.
_pid = os.getpid()
if sys.platform != "win32":
    os.register_at_fork(after_in_child=lambda: globals().update(_pid=os.getpid()))


class Bounds(np.ndarray):
    """(d, 2) pairs, which also have the `lb` and `ub` of SciPy's and IOHexperimenter's bounds."""

    lb = lower = property(lambda self: self.lows.copy())
    ub = upper = property(lambda self: self.highs.copy())
    lows = cached_property(lambda self: np.array(self[:, 0]))
    highs = cached_property(lambda self: np.array(self[:, 1]))


class _State:
    """IOHexperimenter's `state`. A run ends when it is solved, so it never sees the optimum."""

    optimum_found = final_target_found = False
    current_best = property(lambda self: self._best())

    def __init__(self, evaluations: int, best: Callable[[], object]) -> None:
        self.evaluations, self._best = evaluations, best


class UserObjective:
    """Maps one point to a float, and points (n, d) to values (n,), as `CountedObjective` does.

    It describes the problem under the attribute names of IOHexperimenter and COCO. No attribute
    leads to the function or its optimum.

    Attributes:
        nan_points: How many of the evaluated points held NaN.
        points_hash: A checksum of the points. Two runs with the same one are the same run.
        bounds_read: Whether the optimiser was given the bounds, or has looked at them.
        ended: Whether the optimiser has been told that the run is over.
        only_squares: Whether every call so far had d points, as happens when an optimiser
            builds one point from bounds that it takes for numbers.
    """

    def __init__(self, account: Account, failures: list[BaseException]) -> None:
        self.__name__ = self.name = "f"
        self.dimension = self.dim = self.n_var = self.n_dims = d = len(account.lower)
        self.budget = int(account.run["budget"])
        self.meta_data = SimpleNamespace(n_variables=d)
        self.nan_points = self.points_hash = 0
        self.bounds_read = self.ended = self.final_target_hit = False
        self.only_squares = True
        self._box = np.column_stack([account.lower, account.upper])
        self._true_box: FloatArray | None = None
        self._late_calls, self._search = 0, getcurrent()
        self._failures, self._lock = failures, threading.RLock()
        self._pid, self._was_forked = _pid, mmap.mmap(-1, 1)
        self._is_busy = self._was_pickled = False

        counted, run = CountedObjective(account, failures), account.run
        self._count_batch = lambda batch: counted(batch)
        self._read = lambda name: int(run[name])
        self._read_best = lambda: (account.best_point.copy(), float(np.fmin(run["best"], math.inf)))
        self._stop = lambda: run.__setitem__("stopped", 1)
        self._buffer = np.empty(d + 1)
        self._point, self._shape = self._buffer[:d], (d,) if d > 1 else None
        self._bytes = self._point.data
        self._addresses = account.address, self._buffer.ctypes.data, d

    @property
    def evaluations(self) -> int:
        """How many points have been evaluated."""
        return self._read("evaluations")

    @cached_property
    def bounds(self) -> Bounds:
        self.bounds_read = True
        return self._box.copy().view(Bounds)

    lb = lower = lower_bounds = xl = property(lambda self: self.bounds.lb)
    ub = upper = upper_bounds = xu = property(lambda self: self.bounds.ub)

    @property
    def state(self) -> "_State":
        return _State(self.evaluations, self._best)

    def progress(self) -> object:
        """Return a value that changes for as long as the optimiser is not stuck."""
        return time.monotonic() if self._is_busy else (id(self), self.evaluations)

    def show_as_cube(self) -> None:
        """If the box's sides differ, let the optimiser search a cube that is mapped onto it."""
        if (self._box != self._box[0]).any():
            self._true_box, self._shape = self._box.copy(), None
            self._box[:] = -_CUBE_HALF_WIDTH, _CUBE_HALF_WIDTH
            vars(self).pop("bounds", None)

    def give_to(self, search: Callable[[], None]) -> None:
        """Run a search as a coroutine, which is left suspended if it catches every exception."""
        self._search = greenlet(search)
        self._search.gr_context = copy_context()
        try:
            self._search.switch()
        except PicklingError:  # joblib puts this in place of the refusal.
            self._was_forked[0] |= self._was_pickled
            raise
        finally:
            if self._was_forked[0]:
                self._failures.append(InputError(_OTHER_PROCESS))

    def __call__(self, points: Any) -> Any:
        if _pid != self._pid:
            self._was_forked[0] = 1
            raise InputError(_OTHER_PROCESS)
        with self._lock:
            try:
                self._is_busy = True
                is_array = type(points) is _ARRAY
                if not (is_array and points.shape == self._shape and points.dtype is _DOUBLE):
                    return self._evaluate_any(points)
                self._point[...] = points
                checksum = zlib.crc32(self._bytes, self.points_hash)
                if (status := count_point(*self._addresses)) != ENDED:
                    self.points_hash = checksum
                    self.nan_points += status
                    self.only_squares = False
                    return self._buffer[-1]
            except RunEnded:
                pass
            except BaseException as error:
                self._failures.append(error)
                self._stop()
            finally:
                self._is_busy = False
        self._note_late_call()
        raise RunEnded

    evaluate = __call__

    def __deepcopy__(self, _: object) -> "UserObjective":
        return self  # An optimiser may copy the members of its population, which may hold f.

    def __copy__(self) -> "UserObjective":
        return self

    def __reduce__(self) -> Any:
        self._was_pickled = True
        raise InputError(_OTHER_PROCESS)

    def _best(self) -> SimpleNamespace:
        x, y = self._read_best()
        if self._true_box is not None:
            lower, upper = self._true_box.T
            x = ((x - lower) / (upper - lower) - 0.5) * 2 * _CUBE_HALF_WIDTH
        return SimpleNamespace(x=x, y=y)

    def _evaluate_any(self, points: Any) -> Any:
        if self._read("stopped"):
            raise RunEnded
        batch, is_single = self._as_rows(points)
        counted = batch[: self.budget - self.evaluations]
        self.only_squares &= len(batch) == self.dimension
        self.points_hash = zlib.crc32(counted.data, self.points_hash)
        if math.isnan(np.vdot(counted, counted)):  # Quicker than looking at each number.
            self.nan_points += int(np.isnan(counted).any(axis=1).sum())
        if self._true_box is not None:
            lower, upper = self._true_box.T
            batch = lower + (batch / (2 * _CUBE_HALF_WIDTH) + 0.5) * (upper - lower)
        values = self._count_batch(batch)
        return values[0] if is_single else values

    def _as_rows(self, points: Any) -> tuple[FloatArray, bool]:
        """Return the points, and whether they were given as one point."""
        d = self.dimension
        try:
            array = np.array(points, np.float64, order="C")
        except (TypeError, ValueError) as error:
            found = f"something else ({error})"
        else:
            is_single = array.shape == (d,) or array.shape == ((d, 1) if d > 1 else ())
            if is_single or array.shape[1:] == (d,) or array.shape == (0,):
                return array.reshape(-1, d), is_single
            found = f"shape {array.shape}"
        raise InputError(
            f"The optimiser must call f with one point of {d} numbers, or with points of shape "
            f"(n, {d}). It gave {found}{calling_line()}."
        )

    def _note_late_call(self) -> None:
        self.ended = True
        self._late_calls += 1
        if not self._failures and self._late_calls > self.budget + _CALLS_AFTER_END:
            self._failures.append(
                InputError(
                    f"The optimiser still called f {self._late_calls - 1:,} times after the run "
                    f"had ended{calling_line()}. A bare `except:` hides the end from it. Write "
                    "`except Exception:` there."
                )
            )
        parent = self._search.parent
        if self._failures and self._late_calls > 1 and getcurrent() is self._search and parent:
            _abandoned.append(self._search)
            parent.switch()


@cache
def load_kernels() -> None:
    """Compile or load all that calls of `f` need, so that no time limit has to cover that."""
    side = np.ones(2)
    objective = interruptible(python_objective(lambda points: points[:, 0], 2, []), [])
    f = UserObjective(Account(objective, -side, side, 9, np.empty(0, np.int64), math.nan), [])
    f(side)
    f([side])
